package eksreconciler.run;

import eksreconciler.plan.Action;
import eksreconciler.plan.Plan;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code forget} reports. The records are the only trace of unfinished work, so it is named before they go. */
final class Forgetting {
    private static final String UNFINISHED = "UNFINISHED";

    private Forgetting() {}

    /** Measured against the stored spec. Drift is not listed, as nobody has asked for it to be undone. */
    static List<Finding> unfinished(Ports ports, String cluster) {
        List<Finding> findings = new ArrayList<>();
        Ledger ledger = ports.load(cluster);
        ledger.get(Slot.CLUSTER)
                .flatMap(any -> new Inspector(ports).look(ledger, false, () -> {}))
                .ifPresent(look -> {
                    findings.addAll(replacements(look.world()));
                    findings.addAll(failedMidway(look.world()));
                    findings.addAll(pendingSteps(look.world(), look.plan()));
                });
        return findings;
    }

    /** {@code findings} are those of the run that released the resources. */
    static Result done(String cluster, List<Finding> findings) {
        List<Finding> unfinished = findings.stream()
                .filter(finding -> finding.code().equals(UNFINISHED))
                .toList();
        List<ResourceId> resources = unfinished.stream()
                .map(Finding::resource)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        return Result.of(
                Outcome.CONVERGED,
                cluster,
                "Forgotten. Its records and owner tags are gone, and nothing was deleted in EKS."
                        + (resources.isEmpty() ? "" : " Left unfinished: " + Text.some(resources, 3) + "."),
                unfinished);
    }

    /** Erasing the records would erase a pause too, so a forget waits for it as any other step does. */
    static Result unlessPaused(Result result, Ledger ledger) {
        Optional<Finding> pause = Observer.halt(ledger, false);
        if (pause.isEmpty()
                || result.outcome().bad()
                || !ledger.get(Slot.CLUSTER).orElseThrow().forgetting()) {
            return result;
        }
        return new Result(
                Outcome.WAITING,
                result.cluster(),
                result.generation(),
                result.planId(),
                "Not forgotten yet, as the cluster was paused meanwhile. Resuming it finishes the forget.",
                result.steps(),
                Stream.concat(result.findings().stream(), pause.stream()).toList(),
                result.resources(),
                result.truncated(),
                null);
    }

    private static List<Finding> replacements(World world) {
        Map<ResourceId, List<String>> groups = world.owned(ResourceKind.NODEGROUP).stream()
                .sorted(Comparator.comparing(Live::createdAt))
                .collect(Collectors.groupingBy(
                        world::nameOf, TreeMap::new, Collectors.mapping(Forgetting::describe, Collectors.toList())));
        return groups.entrySet().stream()
                .filter(entry -> entry.getValue().size() > 1)
                .map(
                        entry -> Finding.warning(
                                UNFINISHED,
                                entry.getKey(),
                                "Its replacement is unfinished. These groups, oldest first, all stay in EKS: "
                                        + String.join(", ", entry.getValue()) + ".",
                                "Finish the replacement before you forget the cluster, or afterwards drain and delete by hand the group that you do not want."))
                .toList();
    }

    private static String describe(Live group) {
        return group.id().name() + " (" + group.status() + ", "
                + Text.count(group.fields().number(Field.DESIRED_SIZE), "node") + ")";
    }

    private static List<Finding> failedMidway(World world) {
        return world.live().resources().values().stream()
                .filter(live ->
                        world.owns(live) && world.record(live.id()).attempts().partial())
                .map(live -> Finding.warning(
                        UNFINISHED,
                        world.nameOf(live),
                        "The last update of " + live.id().name()
                                + " failed midway, so it may run a mix of the old and the new, whatever EKS shows.",
                        "Get an update of it to succeed, before you forget the cluster or afterwards."))
                .toList();
    }

    private static List<Finding> pendingSteps(World world, Plan plan) {
        return plan.decisions().stream()
                .filter(decision -> !StepViews.drift(decision, world))
                .map(Plan.Decision::step)
                // A retirement is listed with its replacement, and a release is what forget does.
                .filter(step -> step.action() != Action.RETIRE && step.action() != Action.RELEASE)
                .map(Forgetting::pending)
                .toList();
    }

    private static Finding pending(Step step) {
        return Finding.warning(
                UNFINISHED,
                step.id(),
                "The " + step.action() + " was asked for and is not done"
                        + (step.changes().isEmpty() ? "" : " (" + Text.some(step.changes(), 3) + ")")
                        + ". Nothing does it once the cluster is forgotten.",
                "Let it finish before you forget the cluster, or afterwards make the change another way.");
    }
}
