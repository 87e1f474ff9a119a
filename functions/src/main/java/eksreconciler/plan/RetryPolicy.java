package eksreconciler.plan;

import eksreconciler.plan.live.Problem;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Decides whether a step that failed before may be tried again. */
final class RetryPolicy {
    private static final Duration SLOW_RETRY = Duration.ofHours(1);
    private static final int SLOW_DELETE_RETRIES = 24;

    private RetryPolicy() {}

    /** The failure that is reported until this step succeeds or a person asks again. */
    static Optional<Finding> unresolvedFailure(Step step, World world) {
        return current(step, world)
                .filter(setback -> setback.retryAt() == null)
                .map(setback -> failure(setback, step, world));
    }

    static Optional<Verdict> verdict(Step step, World world) {
        return current(step, world)
                .flatMap(setback -> after(setback, step, world))
                .or(() -> Optional.ofNullable(
                                world.record(step.target()).attempts().deferral())
                        .filter(deferral -> world.stance().request().isEmpty())
                        .filter(deferral -> deferral.action() == step.action()
                                && deferral.until().isAfter(world.now()))
                        .map(deferral ->
                                new Verdict.Later(deferral.until(), "EKS asked to wait: " + deferral.problem())));
    }

    private static Optional<Setback> current(Step step, World world) {
        return world.record(step.target())
                .attempts()
                .setback(step.action())
                .filter(setback -> world.stance().request().isEmpty()
                        && setback.round().equals(world.consent().round(step.target(), step.action())));
    }

    private static Optional<Verdict> after(Setback setback, Step step, World world) {
        Instant retryAt = setback.retryAt();
        if (retryAt != null) {
            return retryAt.isAfter(world.now())
                    ? Optional.of(
                            new Verdict.Later(retryAt, "will try again after " + Problem.describe(setback.problems())))
                    : Optional.empty();
        }
        boolean retriesUsedUp = retriesUsedUp(setback, world);
        boolean due = world.stance().run().automatic()
                && !setback.at().plus(SLOW_RETRY).isAfter(world.now());
        if (due && setback.slowlyRetried() && !retriesUsedUp) {
            return Optional.empty();
        }
        List<Finding> findings = new ArrayList<>(List.of(failure(setback, step, world)));
        if (retriesUsedUp && setback.slowRetries() > 0) {
            findings.add(Finding.error(
                    Plan.RETRIES_SPENT,
                    step.id(),
                    "It was tried again " + Text.count(setback.slowRetries(), "time")
                            + ", an hour apart. It is not retried again.",
                    "Remove the cause, then run: eksr reconcile " + world.cluster()));
        }
        return Optional.of(new Verdict.Blocked(findings));
    }

    private static boolean retriesUsedUp(Setback setback, World world) {
        return setback.slowRetries()
                >= (setback.action().removes()
                        ? SLOW_DELETE_RETRIES
                        : world.spec().policy().retryLimit());
    }

    private static Finding failure(Setback setback, Step step, World world) {
        String subject =
                step.target().equals(step.id()) ? "" : " of " + step.target().name();
        String next = setback.slowlyRetried() && !retriesUsedUp(setback, world)
                ? " The sweep tries again after "
                        + setback.at().plus(SLOW_RETRY).truncatedTo(ChronoUnit.SECONDS) + ". To try sooner,"
                : " Then";
        Finding finding = Finding.error(
                setback.action().lineage().name() + "_FAILED",
                step.id(),
                "The " + setback.action() + subject + " failed. " + Problem.describe(setback.problems()),
                setback.fix() + next + " apply again, or run: eksr reconcile " + world.cluster());
        boolean budget =
                setback.problems().stream().anyMatch(problem -> problem.code().equals("PodEvictionFailure"));
        return world.live()
                .find(step.target())
                .filter(live -> budget)
                .map(live -> finding.settledBy(world.consent().approval(Need.force(step.id(), live, step.changes()))))
                .orElse(finding);
    }
}
