package eksreconciler.run.state;

import eksreconciler.run.result.Result;
import java.time.Instant;

/**
 * How the latest run ended.
 *
 *
 * @param trouble the alerts that are firing, as digests; empty if there are none
 */
public record LastRun(String execution, Instant endedAt, Result result, String trouble) {}
