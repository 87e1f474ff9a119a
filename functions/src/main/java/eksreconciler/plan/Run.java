package eksreconciler.plan;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One apply, reconcile or repair of a cluster, which may span executions.
 *
 *
 * @param id the name of its first execution
 *
 * @param by who or what asked
 *
 * @param source the caller's note, such as a commit
 */
public record Run(
        String id, boolean automatic, String by, @Nullable String source, Instant startedAt) {}
