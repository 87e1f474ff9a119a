package eksreconciler.run.notify;

import eksreconciler.plan.Operation;
import eksreconciler.plan.Plan;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.Run;
import eksreconciler.plan.World;
import eksreconciler.run.port.Notifier;
import eksreconciler.run.port.Telemetry;
import eksreconciler.run.report.HealthFindings;
import eksreconciler.run.report.StepViews;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.result.StepView;
import eksreconciler.run.state.LastRun;
import eksreconciler.run.state.Lease;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Managed;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.Text;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides when people are notified: once for each change of state. Unless a method says otherwise, the caller commits the ledger. */
@Internal
public record Notifications(Notifier notifier, Telemetry telemetry, InstantSource clock, Ledger ledger) {

    /** Good news goes first, so that the last message says how things stand. */
    public void runEnded(Managed managed, Lease lease, LastRun last) {
        Result result = last.result();
        Run run = lease.run();

        List<StepView> repairs = ledger.history(run.startedAt()).stream()
                .filter(entry -> entry.repair() && entry.succeeded())
                .map(StepViews::ended)
                .toList();
        if (!repairs.isEmpty()) {
            send(new Notification("drift repaired", result, run, List.of(), repairs));
        }
        AlertState before = AlertState.parse(managed.told());
        AlertState now = AlertState.parse(last.trouble());
        if (now.recoveredFrom(before) || (lease.crashed() && !now.failing())) {
            send(new Notification(
                    "recovered",
                    result,
                    run,
                    List.of(),
                    steps(result, step -> step.state() == StepView.State.SUCCEEDED)));
        }
        for (AlertState.Type type : List.of(AlertState.Type.DRIFT, AlertState.Type.FAILED, AlertState.Type.STALLED)) {
            if (now.addsTo(before, type)) {
                send(about(type, result, run));
            }
        }
    }

    private static Notification about(AlertState.Type type, Result result, Run run) {
        List<Finding> own = result.findings().stream()
                .filter(finding -> AlertState.Type.of(finding).equals(Optional.of(type)))
                .toList();
        Set<ResourceId> resources =
                own.stream().map(Finding::resource).filter(Objects::nonNull).collect(Collectors.toSet());
        // When retries have stopped, the message also needs the failure that was being retried.
        Stream<Finding> causes = result.findings().stream()
                .filter(finding ->
                        type == AlertState.Type.STALLED && finding.blocks() && resources.contains(finding.resource()));
        return new Notification(
                type.event,
                result,
                run,
                Stream.concat(causes, own.stream()).toList(),
                steps(result, step -> resources.contains(step.resource()) && step.state() != StepView.State.SUCCEEDED));
    }

    private static List<StepView> steps(Result result, Predicate<StepView> shown) {
        return result.steps().stream().filter(shown).toList();
    }

    /** Marks each slow operation, so that its alert is not repeated. */
    public void slowOperations(Instant now) {
        Map<ResourceRecord, Operation> slow = new LinkedHashMap<>();
        for (ResourceRecord record : ledger.withOperation()) {
            Operation open = record.operation();
            if (open != null && !open.slow() && open.overdue(now)) {
                slow.put(record, open);
            }
        }
        if (slow.isEmpty()) {
            return;
        }
        List<Finding> findings = new ArrayList<>();
        slow.forEach((record, open) -> findings.add(HealthFindings.stillRunning(record.declaredAs(), open, now)));
        Result result = Result.of(
                Outcome.WAITING,
                ledger.cluster(),
                "Taking long: " + Text.count(slow.size(), "operation") + ".",
                findings);
        send(new Notification(
                "slow", result, slow.values().iterator().next().origin().run(), findings, List.of()));
        slow.forEach((record, open) -> {
            telemetry.count(Telemetry.Metric.SlowOperations);
            ledger.put(record.with(open.markedSlow()));
            ledger.commitIfFull();
        });
    }

    /** The same for updates that someone else started. */
    public void slowForeignUpdates(World world, Plan plan) {
        List<Finding> findings = ForeignUpdates.track(ledger, world, plan).stream()
                .map(id -> Finding.warning(
                        "SLOW_OPERATION",
                        id,
                        "A change that someone else started has run for over " + ForeignUpdates.SLOW.toHours()
                                + " hours, and the run is waiting for it.",
                        "Look at the resource's updates in the EKS console."))
                .toList();
        if (!findings.isEmpty()) {
            send(new Notification(
                    "slow",
                    Result.of(Outcome.WAITING, ledger.cluster(), "Waiting for someone else.", findings),
                    world.stance().run(),
                    findings,
                    List.of()));
            findings.forEach(any -> telemetry.count(Telemetry.Metric.SlowOperations));
        }
    }

    public void crashed(String execution, Run run, String consequence) {
        List<Finding> findings = List.of(Finding.error(
                "EXECUTION_CRASHED",
                ledger.clusterId(),
                "The execution " + execution + " crashed or timed out. " + consequence,
                "Read its last error in the Step Functions console."));
        send(new Notification(
                "crashed",
                Result.of(Outcome.FAILED, ledger.cluster(), "An execution did not finish.", findings),
                run,
                findings,
                List.of()));
        new RunMetrics(telemetry, ledger.cluster()).crashed(execution);
    }

    /** Publishes what SNS did not take earlier, and commits. */
    public void flush() {
        outbox().flush();
    }

    /** The same. A message that is still stuck counts as a failed run, so that the alarm shows what the topic cannot. */
    public void flushOrAlarm() {
        if (!outbox().flush()) {
            telemetry.count(Telemetry.Metric.FailedRuns);
        }
    }

    /** The run has ended, so it no longer waits for anyone else's update. */
    public void forgetForeignUpdates() {
        ForeignUpdates.clear(ledger);
    }

    private void send(Notification notification) {
        outbox().send(notification);
    }

    private Outbox outbox() {
        return new Outbox(notifier, telemetry, clock, ledger);
    }
}
