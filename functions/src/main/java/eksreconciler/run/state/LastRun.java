package eksreconciler.run.state;

import eksreconciler.run.result.Result;
import java.time.Instant;

/**
 * How the latest run ended.
 *
 * @param trouble a digest of what it found wrong; empty if nothing
 */
public record LastRun(String execution, Instant endedAt, Result result, String trouble) {}
