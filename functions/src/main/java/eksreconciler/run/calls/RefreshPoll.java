package eksreconciler.run.calls;

import eksreconciler.plan.Operation;
import eksreconciler.plan.live.Problem;
import eksreconciler.run.port.Eks;
import eksreconciler.run.port.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** One poll of a refresh of the upgrade insights. A refresh has no token and no id, so any that is running, or that ended after our operation was stored, counts as ours. */
record RefreshPoll(Target target, Operation open, Instant now) {
    /** The upgrade waits no longer than this for its insights. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    PollResult result() {
        Operation.Refusal refusal = open.progress().refusal();
        Instant deadline = open.progress().deadline();
        if (open.inDoubt() && refusal == null && deadline != null && now.isBefore(deadline)) {
            return new PollResult.Open(open);
        }
        if (deadline == null && open.sends() == 1) {
            return new PollResult.NeverArrived();
        }
        Optional<Eks.Refresh> refresh;
        try {
            refresh = target.eks()
                    .insightsRefresh(target.name())
                    .filter(found -> found.endedAt() == null || found.endedAt().isAfter(open.intendedAt()));
        } catch (Eks.ReadDenied e) {
            return failed(open, "AccessDenied", String.valueOf(e.getMessage()));
        }
        if (refresh.isPresent() || !open.inDoubt()) {
            return follow(Objects.requireNonNullElse(open.start(), new Operation.Start(now, null, null)), refresh);
        }
        if (refusal != null) {
            return new PollResult.Failed(
                    open, EksErrors.ofRefusal(open.intent(), refusal, Optional.empty()), Optional.empty());
        }
        return open.sends() < EksPoll.MOST_SENDS
                ? new PollResult.NeverArrived()
                : new PollResult.Failed(open, EksErrors.unanswered(open.sends()), Optional.empty());
    }

    private PollResult follow(Operation.Start start, Optional<Eks.Refresh> refresh) {
        Operation started = open.started(start);
        String status = refresh.map(Eks.Refresh::status).orElse("");
        if (status.equals("FAILED")) {
            return failed(started, "RefreshFailed", refresh.orElseThrow().message());
        }
        if (!status.equals("COMPLETED")) {
            return now.isAfter(start.at().plus(LONGEST_WAIT))
                    ? failed(
                            started,
                            "RefreshTimedOut",
                            "EKS did not finish it within " + LONGEST_WAIT.toMinutes() + " minutes.")
                    : new PollResult.Open(started);
        }
        if (refresh.orElseThrow().listed()) {
            return new PollResult.Succeeded(
                    started, Objects.requireNonNull(open.intent().arn()));
        }
        Instant doneAt = Objects.requireNonNullElse(start.doneAt(), now);
        return now.isAfter(doneAt.plus(EksPoll.CONFIRM_WITHIN))
                ? failed(started, "NoInsights", "EKS finished it, but lists no insight from it.")
                : new PollResult.Open(open.started(new Operation.Start(start.at(), null, doneAt)));
    }

    private static PollResult failed(Operation operation, String code, String message) {
        List<Problem> problems = List.of(new Problem(code, message, List.of()));
        return new PollResult.Failed(operation, new Diagnosis(Diagnosis.Remedy.PERSON, problems, ""), Optional.empty());
    }
}
