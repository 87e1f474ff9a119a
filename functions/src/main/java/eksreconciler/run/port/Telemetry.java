package eksreconciler.run.port;

import java.util.Map;

/** Logs and metrics. */
public interface Telemetry {
    enum Metric {
        FailedRuns,
        DriftedRuns,
        Operations,
        FailedOperations,
        SlowOperations,
        Repairs,
        Sweeps,
        Looks
    }

    /** The context holds whichever of cluster, execution and resource are known. */
    void log(String message, Map<String, String> context);

    void warn(String message, Map<String, String> context);

    void count(Metric metric);
}
