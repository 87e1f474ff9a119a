package eksreconciler.plan;

import eksreconciler.plan.live.Problem;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The last failure of one kind of action on a resource.
 *
 * @param round the {@link Consent#round} that it counts against
 * @param attempts quick tries in a row
 * @param retryAt when the next quick try is due; null if there is none
 * @param slowRetries how often automatic runs have tried again in this round
 * @param slowlyRetried whether automatic runs may try again at all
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
