package eksreconciler.run;

import eksreconciler.plan.Operation;
import eksreconciler.plan.Plan;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.Run;
import eksreconciler.plan.World;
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
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.Text;
import java.time.Instant;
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

/** What people are told, and when: one notification for each change of state. The caller commits the ledger. */
final class Telling {
    private final Ports ports;
    private final Ledger ledger;
    private final String cluster;

    Telling(Ports ports, Ledger ledger) {
        this.ports = ports;
        this.ledger = ledger;
        cluster = ledger.cluster();
    }

    /** Good news goes first, so that the last message says how things stand. */
    void report(Managed managed, Lease lease, LastRun last) {
        Result result = last.result();
        Run run = lease.run();
        ports.telemetry()
                .log(
                        result.outcome() + ": " + result.summary(),
                        Map.of("cluster", cluster, "execution", last.execution()));
        if (result.outcome() == Outcome.FAILED) {
            ports.telemetry().count(Telemetry.Metric.FailedRuns);
        } else if (result.outcome() == Outcome.DRIFTED) {
            ports.telemetry().count(Telemetry.Metric.DriftedRuns);
        }
        List<StepView> repairs = ledger.history(run.startedAt()).stream()
                .filter(entry -> entry.repair() && entry.succeeded())
                .map(StepViews::ended)
                .toList();
        if (!repairs.isEmpty()) {
            tell(new Notice("drift repaired", result, run, List.of(), repairs));
        }
        Trouble before = Trouble.parse(managed.told());
        Trouble now = Trouble.parse(last.trouble());
        if (now.recoveredFrom(before) || (lease.crashed() && !now.failing())) {
            tell(new Notice(
                    "recovered",
                    result,
                    run,
                    List.of(),
                    steps(result, step -> step.state() == StepView.State.SUCCEEDED)));
        }
        for (Trouble.Sort sort : List.of(Trouble.Sort.DRIFT, Trouble.Sort.FAILED, Trouble.Sort.STALLED)) {
            if (now.addsTo(before, sort)) {
                tell(about(sort, result, run));
            }
        }
    }

    private static Notice about(Trouble.Sort sort, Result result, Run run) {
        List<Finding> own = result.findings().stream()
                .filter(finding -> Trouble.Sort.of(finding).equals(Optional.of(sort)))
                .toList();
        Set<ResourceId> resources =
                own.stream().map(Finding::resource).filter(Objects::nonNull).collect(Collectors.toSet());
        // That tries have stopped says little without the failure that they were for.
        Stream<Finding> causes = result.findings().stream()
                .filter(finding ->
                        sort == Trouble.Sort.STALLED && finding.blocks() && resources.contains(finding.resource()));
        return new Notice(
                sort.event,
                result,
                run,
                Stream.concat(causes, own.stream()).toList(),
                steps(result, step -> resources.contains(step.resource()) && step.state() != StepView.State.SUCCEEDED));
    }

    private static List<StepView> steps(Result result, Predicate<StepView> shown) {
        return result.steps().stream().filter(shown).toList();
    }

    /** Stages the mark that keeps each alert from being repeated. */
    void slowOperations(Instant now) {
        Map<ResourceRecord, Operation> slow = new LinkedHashMap<>();
        for (ResourceRecord record : ledger.records().values()) {
            Operation open = record.operation();
            if (open != null && !open.slow() && open.overdue(now)) {
                slow.put(record, open);
            }
        }
        if (slow.isEmpty()) {
            return;
        }
        List<Finding> findings = new ArrayList<>();
        slow.forEach((record, open) -> findings.add(Health.stillRunning(record.declaredAs(), open, now)));
        Result result = Result.of(
                Outcome.WAITING, cluster, "Taking long: " + Text.count(slow.size(), "operation") + ".", findings);
        tell(new Notice("slow", result, slow.values().iterator().next().origin().run(), findings, List.of()));
        slow.forEach((record, open) -> {
            ports.telemetry().count(Telemetry.Metric.SlowOperations);
            ledger.put(record.with(open.markedSlow()));
            ledger.commitIfFull();
        });
    }

    /** The same for updates that someone else started. */
    void slowStrangers(World world, Plan plan) {
        List<Finding> findings = ForeignUpdates.track(ledger, world, plan).stream()
                .map(id -> Finding.warning(
                        "SLOW_OPERATION",
                        id,
                        "A change that someone else started has run for over " + ForeignUpdates.SLOW.toHours()
                                + " hours, and the run is waiting for it.",
                        "Look at the resource's updates in the EKS console."))
                .toList();
        if (!findings.isEmpty()) {
            tell(new Notice(
                    "slow",
                    Result.of(Outcome.WAITING, cluster, "Waiting for someone else.", findings),
                    world.stance().run(),
                    findings,
                    List.of()));
            findings.forEach(any -> ports.telemetry().count(Telemetry.Metric.SlowOperations));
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
        List<Finding> findings = List.of(Finding.error(
                "EXECUTION_CRASHED",
                new ResourceId(ResourceKind.CLUSTER, cluster),
                "The execution " + execution + " crashed or timed out. " + consequence,
                "Read its last error in the Step Functions console."));
        tell(new Notice(
                "crashed",
                Result.of(Outcome.FAILED, cluster, "An execution did not finish.", findings),
                run,
                findings,
                List.of()));
        countCrash(execution);
    }

    /** Every crash counts, told or not, so the alarm stays on while they go on. */
    void countCrash(String execution) {
        ports.telemetry()
                .warn("The execution crashed or timed out", Map.of("cluster", cluster, "execution", execution));
        ports.telemetry().count(Telemetry.Metric.FailedRuns);
    }

    void couldNotTell(String news, RuntimeException why) {
        ports.telemetry().warn("Could not notify of " + news + ": " + why, Map.of("cluster", cluster));
    }

    private void tell(Notice notice) {
        new Outbox(ports, ledger).send(notice);
    }
}
