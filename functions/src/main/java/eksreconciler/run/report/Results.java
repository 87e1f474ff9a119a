package eksreconciler.run.report;

import eksreconciler.plan.Generation;
import eksreconciler.plan.Operation;
import eksreconciler.plan.Plan;
import eksreconciler.plan.World;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.RequestView;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.HistoryEntry;
import eksreconciler.run.state.Lease;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Managed;
import eksreconciler.run.state.Mark;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Turns what the planner said into a result. */
@Internal
public final class Results {
    private Results() {}

    /** {@code done} is what the run did, and {@code updates} are the newer values that the spec's aliases have. */
    public static Result ofRun(
            World world, Plan plan, Managed managed, List<HistoryEntry> done, List<Finding> updates) {
        return result(
                Outcomes.ofRun(plan),
                world,
                plan,
                managed,
                done,
                Stream.concat(managed.advice().stream(), updates.stream()).toList());
    }

    public static Result ofStatus(World world, Plan plan, Ledger ledger, List<Finding> updates) {
        List<Finding> more = new ArrayList<>(updates);
        world.stance().halt().ifPresent(more::add);
        ledger.get(Slot.LEASE)
                .map(Lease::holder)
                .ifPresent(holder -> more.add(Finding.note(
                        "RUN_OPEN",
                        world.spec().id(),
                        "The execution " + holder + " has the cluster.",
                        "Nothing. If it has died, the next sweep takes over.")));
        Managed managed = ledger.get(Slot.CLUSTER)
                .orElseThrow()
                .hearing(ledger.get(Slot.MARK).orElse(Mark.ANONYMOUS));
        return result(Outcomes.ofStatus(world, plan), world, plan, managed, List.of(), more)
                .withRequests(world.consent().pending().stream()
                        .map(request -> RequestView.of(request, world.consent()))
                        .toList());
    }

    public static Result ofPause(Result status) {
        return new Result(
                Outcomes.ofPause(status),
                status.cluster(),
                status.generation(),
                status.planId(),
                "Paused. "
                        + (status.outcome() == Outcome.REJECTED ? "The cluster could not be read." : status.summary()),
                status.steps(),
                status.findings(),
                status.resources(),
                status.truncated(),
                null,
                status.requests());
    }

    public static Result ofDeletedCluster(Ledger ledger) {
        String who = ledger.get(Slot.CLUSTER)
                .map(managed -> managed.actors().get(ledger.clusterId()))
                .map(actor -> " Its name was last used by " + actor + ".")
                .orElse("");
        return new Result(
                Outcome.FAILED,
                ledger.cluster(),
                ledger.get(Slot.SPEC).map(Generation::number).orElse(null),
                null,
                "The cluster has been deleted." + who,
                List.of(),
                List.of(ClusterFindings.deleted(ledger.clusterId())),
                List.of(),
                false,
                null);
    }

    private static Result result(
            Outcome outcome, World world, Plan plan, Managed managed, List<HistoryEntry> done, List<Finding> more) {
        List<Finding> findings = new ArrayList<>(plan.findings());
        findings.addAll(HealthFindings.findings(world));
        findings.addAll(more);
        done.stream()
                .filter(entry -> Operation.overdue(entry.action(), entry.startedAt(), entry.endedAt()))
                .forEach(entry -> findings.add(HealthFindings.slow(
                        entry.resource(),
                        entry.action(),
                        Duration.between(entry.startedAt(), entry.endedAt()),
                        "took")));
        return new Result(
                outcome,
                world.cluster(),
                world.generation().number(),
                managed.planId(),
                summary(outcome, plan, done),
                StepViews.of(world, plan, done, managed.actors()),
                ReconcileFix.completed(findings, world, plan),
                ResourceViews.of(world, plan),
                false,
                null);
    }

    private static String summary(Outcome outcome, Plan plan, List<HistoryEntry> done) {
        long succeeded = done.stream().filter(HistoryEntry::succeeded).count();
        String work = succeeded == 0 ? "" : " " + Text.count(succeeded, "step") + " done.";
        List<ResourceId> failed = plan.findings().stream()
                .filter(Finding::blocks)
                .map(Finding::resource)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        List<ResourceId> unfinished = Stream.concat(
                        Stream.concat(plan.moving().stream(), plan.stuckBehind().stream()),
                        plan.decisions().stream()
                                .map(decision -> decision.step().id()))
                .distinct()
                .toList();
        if (outcome == Outcome.FAILED) {
            return "Needs a person: " + Text.some(failed, 3) + "." + work;
        }
        if (outcome == Outcome.CONVERGED) {
            return "EKS matches the spec." + work;
        }
        return (outcome == Outcome.DRIFTED ? "EKS differs from the spec: " : "Work remains: ")
                + Text.some(unfinished, 3) + "." + work;
    }
}
