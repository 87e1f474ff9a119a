package eksreconciler.run.report;

import eksreconciler.plan.Action;
import eksreconciler.plan.Plan;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.run.lease.Halts;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Managed;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code forget} reports. The records are the only trace of unfinished work, so it is named before they go. */
@Internal
public final class ForgetResults {
    private static final String UNFINISHED = "UNFINISHED";

    private ForgetResults() {}

    /** Why the cluster cannot be forgotten now. */
    public static Optional<Finding> refusal(Ledger ledger) {
        if (!ledger.operations().isEmpty()) {
            return Optional.of(Finding.error(
                    "OPERATION_OPEN",
                    ledger.clusterId(),
                    "An operation is still under way.",
                    "Wait until eksr status " + ledger.cluster() + " shows none, then try again."));
        }
        return ledger.get(Slot.PAUSE)
                .map(pause -> Finding.error(
                        "PAUSED",
                        ledger.clusterId(),
                        "The cluster is paused, so its owner tags cannot be removed. Resuming it starts all pending work, rolls included.",
                        "First run: eksr resume " + ledger.cluster()));
    }

    /** Measured against the stored spec. Drift is not listed, as nobody has asked for it to be undone. */
    public static List<Finding> unfinished(World world, Plan plan) {
        return Stream.of(replacements(world), failedMidway(world), pendingSteps(world, plan))
                .flatMap(List::stream)
                .toList();
    }

    /** Whether a run that ends with this result erases the cluster's records. */
    public static boolean erases(Managed managed, Result result) {
        return managed.forgetting() && result.outcome() == Outcome.CONVERGED;
    }

    /** {@code findings} are those of the run that released the resources. */
    public static Result done(String cluster, List<Finding> findings) {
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
    public static Result unlessPaused(Result result, Ledger ledger) {
        Optional<Finding> pause = Halts.paused(ledger);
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
                        world::nameOf, TreeMap::new, Collectors.mapping(ForgetResults::describe, Collectors.toList())));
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
                .map(ForgetResults::pending)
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
