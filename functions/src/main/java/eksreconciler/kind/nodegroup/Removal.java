package eksreconciler.kind.nodegroup;

import eksreconciler.plan.Action;
import eksreconciler.plan.Need;
import eksreconciler.plan.Ownership;
import eksreconciler.plan.Proposals;
import eksreconciler.plan.Risk;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import software.amazon.awssdk.services.eks.model.DeleteNodegroupRequest;

/** The three ways in which a node group goes: dropped from the spec, retired, or cleaned up after a failed create. */
final class Removal {
    private Removal() {}

    static void dropUndeclared(World world, Proposals out) {
        Ownership.drop(
                world,
                out,
                ResourceKind.NODEGROUP,
                live -> delete(world, live),
                (live, step) -> removal(world, live, step).heldBy(unhealthyNewcomer(world, live)));
    }

    static Step cleanUp(World world, Live live) {
        return Step.of(world.nameOf(live), live.id(), Action.CLEAN_UP, delete(world, live), List.of());
    }

    static Step retire(World world, ResourceId id, Live old, Live current) {
        String why = current.id().name() + " takes the place of " + old.id().name()
                + ", which stays until it is retired. Drain it first if you can.";
        return removal(world, old, Step.of(id, old.id(), Action.RETIRE, delete(world, old), List.of()))
                .with(Risk.DISRUPTIVE)
                .needing(Optional.of(new Need(Approval.Verb.RETIRE, id, old.arn(), why)))
                .heldBy(Optional.of(current).filter(live -> !live.healthy()).map(Removal::untilHealthy));
    }

    private static Step removal(World world, Live live, Step step) {
        int nodes = live.fields().number(Field.DESIRED_SIZE);
        return step.affecting(nodes, nodes).checking(findings -> warn(world, step.id(), live, findings));
    }

    /** A group that was made after this one may be where its workloads are meant to go. */
    private static Optional<String> unhealthyNewcomer(World world, Live leaving) {
        return world.owned(ResourceKind.NODEGROUP).stream()
                .filter(live -> live.createdAt().isAfter(leaving.createdAt()) && !live.healthy())
                .filter(live ->
                        world.spec().nodegroup(world.nameOf(live).name()).isPresent())
                .findFirst()
                .map(Removal::untilHealthy);
    }

    private static String untilHealthy(Live live) {
        return "waits for " + live.id() + " to be healthy";
    }

    private static DeleteNodegroupRequest delete(World world, Live live) {
        return DeleteNodegroupRequest.builder()
                .clusterName(world.cluster())
                .nodegroupName(live.id().name())
                .build();
    }

    private static void warn(World world, ResourceId id, Live live, Consumer<Finding> findings) {
        findings.accept(Finding.warning(
                "DELETE_IGNORES_BUDGETS",
                id,
                "Deleting " + live.id().name()
                        + " ends all its nodes within minutes. It ignores disruption budgets and cannot be stopped.",
                "Drain its nodes first if that matters."));
        String role = live.fields().text(Field.NODE_ROLE);
        boolean roleStays = world.live().all(ResourceKind.NODEGROUP).stream()
                .anyMatch(other -> !other.equals(live)
                        && other.fields().text(Field.NODE_ROLE).equals(role)
                        && (!world.owns(other)
                                || world.spec()
                                        .nodegroup(world.nameOf(other).name())
                                        .isPresent()));
        if (!roleStays && !world.live().authenticationMode().equals("API")) {
            findings.accept(
                    Finding.warning(
                            "ROLE_LEAVES_AWS_AUTH",
                            id,
                            "No other managed group uses " + role
                                    + ", so EKS takes it out of aws-auth, and any other nodes with that role lose access.",
                            "If self-managed or Karpenter nodes use the role, give it an access entry or put it back afterwards."));
        }
    }
}
