package eksreconciler.kind.nodegroup;

import eksreconciler.plan.Action;
import eksreconciler.plan.Ownership;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.Finding;
import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.List;
import java.util.function.Consumer;

/** Finds the unowned groups in EKS that belong to a name in the spec: the one with that name, and its successors. */
final class Adoption {
    private Adoption() {}

    static List<Step> steps(World world, NodegroupSpec group, boolean haveOne) {
        ResourceId id = group.id();
        boolean adopting = !haveOne
                || world.assumed().stream()
                        .anyMatch(step ->
                                step.action() == Action.ADOPT && step.id().equals(id));
        return world.live().all(ResourceKind.NODEGROUP).stream()
                .filter(live -> (live.id().equals(id) || isSuccessorOf(world, live, id)) && !world.owns(live))
                .map(live -> Ownership.adopt(world, id, live)
                        .checking(findings -> warnOfFailedRoll(world, id, live, findings)))
                // If we own a group of this name already, another is adopted only in the same run, as after a forget in
                // mid-replacement.
                .filter(step -> adopting
                        || (world.stance().request().isEmpty()
                                && world.approved(step.need().orElseThrow())))
                .toList();
    }

    /** A successor that an earlier release made has only the owner tag. */
    private static boolean isSuccessorOf(World world, Live live, ResourceId id) {
        Fields fields = live.fields();
        return Replacement.namesSuccessor(live.id().name(), id.name())
                && (fields.has(Field.SPEC_NAME)
                        ? fields.text(Field.SPEC_NAME).equals(id.name())
                        : fields.has(Field.OWNER))
                && !live.is(Live.DELETING)
                && world.spec().nodegroup(live.id().name()).isEmpty();
    }

    private static void warnOfFailedRoll(World world, ResourceId id, Live live, Consumer<Finding> findings) {
        if (world.record(live.id()).attempts().partial()) {
            findings.accept(Finding.warning(
                    "LAST_ROLL_FAILED",
                    id,
                    "Its last roll failed, so some nodes may not run what EKS shows. Adopting it does not roll it again.",
                    "Once it is adopted, roll it with: eksr reconcile " + world.cluster()));
        }
    }
}
