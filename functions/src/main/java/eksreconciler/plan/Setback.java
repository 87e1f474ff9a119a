package eksreconciler.plan;

import eksreconciler.plan.live.Problem;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The last failure of one action on a resource, and the state of its retries.
 *
 *
 * @param round the {@link Consent#round} that it counts against
 *
 * @param attempts failed tries in a row, the first included
 *
 * @param retryAt when the next quick retry is due; null if there is none
 *
 * @param slowRetries how often automatic runs have retried it since the last manual run
 *
 * @param slowlyRetried whether automatic runs may retry it at all
 */
public record Setback(
        Action action,
        List<Problem> problems,
        String fix,
        Instant at,
        String round,
        int attempts,
        @Nullable Instant retryAt,
        int slowRetries,
        boolean slowlyRetried) {}
