package eksreconciler.run;

import eksreconciler.plan.Action;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What passes between the workflow's states. A running execution may hand this to newer code, so fields are only ever
 * added.
 *
 * @param summary one line, for whoever reads the execution in the console
 * @param events about how many events the execution's history has
 * @param wokeAt when operations were last polled; null asks for a full read
 * @param planAt when to plan again even if no operation ends
 */
public record Flow(
        Next next,
        @Nullable String cluster,
        String summary,
        int events,
        long waitSeconds,
        @Nullable Instant wokeAt,
        @Nullable Instant planAt,
        List<Send> sends,
        @Nullable Result result,
        @Nullable String cause) {
    public enum Next {
        PLAN,
        APPLY,
        WAIT,
        HAND_OVER,
        REPORT,
        SUCCEED,
        FAIL
    }

    /** The key of one stored call. {@code kind} picks the Apply state, so that the console shows what is being changed. */
    public record Send(String cluster, ResourceKind kind, ResourceId resource, Action action, String token) {}

    static Flow to(Next next, String cluster, String summary, int events) {
        return new Flow(next, cluster, summary, events, 0, null, null, List.of(), null, null);
    }

    static Flow end(Result result) {
        return result.outcome().bad() ? end(Next.FAIL, result, result.text()) : answer(result);
    }

    /** Ends in the Succeed state whatever the outcome: a status request has been answered even if the cluster has failed. */
    static Flow answer(Result result) {
        return result.outcome() == Outcome.REJECTED ? end(result) : end(Next.SUCCEED, result, null);
    }

    static Flow superseded(String cluster) {
        return end(Result.of(
                Outcome.SUPERSEDED,
                cluster,
                "A newer run has the work, and rejoins whatever is under way.",
                List.of()));
    }

    Flow with(Result answer) {
        return new Flow(next, cluster, summary, events, waitSeconds, wokeAt, planAt, sends, answer, cause);
    }

    String clusterName() {
        return Objects.requireNonNull(cluster);
    }

    private static Flow end(Next next, Result result, @Nullable String cause) {
        return new Flow(next, result.cluster(), result.summary(), 0, 0, null, null, List.of(), result.fitted(), cause);
    }
}
