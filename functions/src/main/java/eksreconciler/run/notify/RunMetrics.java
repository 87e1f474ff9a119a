package eksreconciler.run.notify;

import eksreconciler.plan.live.Problem;
import eksreconciler.run.port.Telemetry;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.HistoryEntry;
import eksreconciler.run.state.LastRun;
import eksreconciler.spec.Internal;
import java.util.HashMap;
import java.util.Map;

/** The metrics and log lines for how runs and operations end. */
@Internal
public record RunMetrics(Telemetry telemetry, String cluster) {
    public void runEnded(LastRun last) {
        Result result = last.result();
        telemetry.log(result.outcome() + ": " + result.summary(), context(last.execution()));
        if (result.outcome() == Outcome.FAILED) {
            telemetry.count(Telemetry.Metric.FailedRuns);
        } else if (result.outcome() == Outcome.DRIFTED) {
            telemetry.count(Telemetry.Metric.DriftedRuns);
        }
    }

    public void operationEnded(HistoryEntry entry, String execution) {
        Map<String, String> context = new HashMap<>(context(execution));
        context.put("resource", entry.resource().toString());
        telemetry.count(Telemetry.Metric.Operations);
        if (entry.succeeded()) {
            telemetry.log(entry.action() + " succeeded", context);
            if (entry.repair()) {
                telemetry.count(Telemetry.Metric.Repairs);
            }
        } else {
            telemetry.warn(entry.action() + " failed: " + Problem.describe(entry.problems()), context);
            telemetry.count(Telemetry.Metric.FailedOperations);
        }
    }

    /** Every crash counts, whether or not it is notified, so that the alarm stays on while crashes go on. */
    public void crashed(String execution) {
        telemetry.warn("The execution crashed or timed out", context(execution));
        telemetry.count(Telemetry.Metric.FailedRuns);
    }

    private Map<String, String> context(String execution) {
        return Map.of("cluster", cluster, "execution", execution);
    }
}
