package eksreconciler.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.plan.Operation;
import eksreconciler.plan.Plan;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.Restraint;
import eksreconciler.plan.Run;
import eksreconciler.plan.live.Problem;
import eksreconciler.run.port.Telemetry;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.result.StepView;
import eksreconciler.run.state.HistoryEntry;
import eksreconciler.run.state.LastRun;
import eksreconciler.run.state.Lease;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Managed;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** What people are told, and when: one notification for each change of state. */
final class Telling {
    private final Ports ports;
    private final Ledger ledger;
    private final String cluster;

    Telling(Ports ports, Ledger ledger) {
        this.ports = ports;
        this.ledger = ledger;
        cluster = ledger.cluster();
    }

    void report(Managed managed, Lease lease, LastRun last) {
        Result result = last.result();
        ports.telemetry()
                .log(
                        result.outcome() + ": " + result.summary(),
                        Map.of("cluster", cluster, "execution", last.execution()));
        if (result.outcome() == Outcome.FAILED || result.outcome() == Outcome.DRIFTED) {
            ports.telemetry()
                    .count(
                            result.outcome() == Outcome.FAILED
                                    ? Telemetry.Metric.FailedRuns
                                    : Telemetry.Metric.DriftedRuns);
        }
        boolean repaired = lease.run().automatic()
                && ledger.history(lease.run().startedAt()).stream()
                        .anyMatch(entry -> entry.repair() && entry.succeeded());
        boolean changed = !last.trouble().equals(managed.told());
        if (changed && !last.trouble().isEmpty()) {
            boolean stalled = result.findings().stream()
                    .map(Finding::code)
                    .anyMatch(Set.of(Plan.RETRIES_SPENT, Restraint.REPAIR_LIMIT)::contains);
            tell(
                    stalled ? "stalled" : result.outcome() == Outcome.FAILED ? "failed" : "drift left",
                    result,
                    lease.run());
        } else if (changed || (lease.crashed() && result.outcome() == Outcome.CONVERGED)) {
            tell("recovered", result, lease.run());
        } else if (repaired) {
            tell("drift repaired", result, lease.run());
        }
    }

    /** Stages the mark that keeps each alert from being repeated. */
    void slowOperations(Instant now) {
        for (ResourceRecord record : ledger.records().values()) {
            Operation open = record.operation();
            if (open != null && !open.slow() && open.overdue(now)) {
                Finding finding = Views.slow(
                        record.declaredAs(),
                        open.intent().action(),
                        Duration.between(open.intendedAt(), now),
                        "has run for");
                tell(
                        "slow",
                        Result.of(Outcome.WAITING, cluster, "An operation is taking long.", List.of(finding)),
                        open.origin().run());
                ports.telemetry().count(Telemetry.Metric.SlowOperations);
                ledger.put(record.with(open.markedSlow()));
                ledger.commitIfFull();
            }
        }
    }

    void ended(List<HistoryEntry> entries, String execution) {
        for (HistoryEntry entry : entries) {
            Map<String, String> context = Map.of(
                    "cluster",
                    cluster,
                    "execution",
                    execution,
                    "resource",
                    entry.resource().toString());
            ports.telemetry().count(Telemetry.Metric.Operations);
            if (!entry.succeeded()) {
                ports.telemetry().warn(entry.action() + " failed: " + Problem.describe(entry.problems()), context);
                ports.telemetry().count(Telemetry.Metric.FailedOperations);
                continue;
            }
            ports.telemetry().log(entry.action() + " succeeded", context);
            if (entry.repair()) {
                ports.telemetry().count(Telemetry.Metric.Repairs);
            }
        }
    }

    void crashed(String execution, Run run, String consequence) {
        Finding finding = Finding.error(
                "EXECUTION_CRASHED",
                new ResourceId(ResourceKind.CLUSTER, cluster),
                "The execution " + execution + " crashed or timed out. " + consequence,
                "Read its last error in the Step Functions console.");
        ports.telemetry().count(Telemetry.Metric.FailedRuns);
        tell("crashed", Result.of(Outcome.FAILED, cluster, "An execution did not finish.", List.of(finding)), run);
    }

    private void tell(String state, Result result, Run run) {
        StringBuilder text = new StringBuilder(result.text()).append('\n');
        result.steps().stream()
                .limit(20)
                .forEach(step -> text.append('\n').append(Text.cut(Text.plain(line(step)), 400)));
        text.append("\n\nAsked by: ")
                .append(Text.plain(run.by() + (run.source() == null ? "" : " (" + run.source() + ")")));
        text.append("\nNext: eksr ")
                .append(result.outcome() == Outcome.CONVERGED ? "history " : "status ")
                .append(cluster);
        ObjectNode json = Json.MAPPER.valueToTree(result);
        json.put("event", state).put("by", run.by()).put("text", text.toString());
        ports.notifier()
                .tell("eks-reconciler: " + Text.cut(cluster, 60) + " " + state, text.toString(), json.toString());
    }

    private static String line(StepView step) {
        return step.state().name().toLowerCase(Locale.ROOT) + ": " + step.action() + " " + step.resource()
                + (step.changedBy() == null ? "" : ", changed by " + step.changedBy())
                + (step.changes().isEmpty() ? "" : " (" + Text.some(step.changes(), 3) + ")");
    }
}
