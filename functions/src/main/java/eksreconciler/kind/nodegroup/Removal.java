package eksreconciler.kind.nodegroup;

import eksreconciler.plan.Action;
import eksreconciler.plan.Need;
import eksreconciler.plan.Ownership;
import eksreconciler.plan.Proposals;
import eksreconciler.plan.RequestedChange;
import eksreconciler.plan.Risk;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import software.amazon.awssdk.services.eks.model.DeleteNodegroupRequest;

/** The three ways in which a node group goes: dropped from the spec, retired, or cleaned up after a failed create. */
final class Removal {
    private static final Set<Action> CREATES = Set.of(Action.CREATE, Action.REPLACE);

    private Removal() {}

    static void dropUndeclared(World world, Proposals out) {
        Ownership.drop(
                world,
                out,
                ResourceKind.NODEGROUP,
                live -> delete(world, live),
                (live, step) -> afterNewGroups(world, live, removal(world, live, step)));
    }

    static Step cleanUp(World world, Live live) {
        Step step = Ownership.cleanUp(world, live, delete(world, live));
        // Some nodes of a group that we adopted may have joined and be in use.
        return step.need().isEmpty() ? step : removal(world, live, step).implying(LastSeenGroup.settings(live));
    }

    /** Deletes an old group once its successor is healthy and as large, which may take growing that first. */
    static void retire(World world, Proposals out, NodegroupSpec group, Live old, Live current) {
        String why = current.id().name() + " takes the place of " + old.id().name()
                + ", which stays until it is retired. Drain it first if you can.";
        Need need = new Need(Approval.Verb.RETIRE, group.id(), old.arn(), why);
        Optional<String> hold =
                Optional.of(current).filter(live -> !live.healthy()).map(Removal::untilHealthy);
        int needed = nodesNeeded(world, group, old, current);
        // Growing it any earlier would only be undone by the autoscaler.
        if (hold.isEmpty()
                && world.approved(need)
                && world.mayDisrupt()
                && current.fields().number(Field.DESIRED_SIZE) < needed) {
            new Configuration(world, group, current).growTo(needed).ifPresent(out::add);
            hold = Optional.of("waits for " + current.id() + " to have " + Text.count(needed, "node"));
        }
        out.add(removal(world, old, Step.of(group.id(), old.id(), Action.RETIRE, delete(world, old), List.of()))
                .needing(Optional.of(need))
                .heldBy(hold));
    }

    /** The old group's size, up to the largest that the spec allows the successor. A group whose delete failed has no nodes left. */
    private static int nodesNeeded(World world, NodegroupSpec group, Live old, Live current) {
        Fields declared = DeclaredFields.sizes(group);
        String limit = Boolean.TRUE.equals(group.manageDesiredSize()) && declared.has(Field.DESIRED_SIZE)
                ? Field.DESIRED_SIZE
                : Field.MAX_SIZE;
        return old.is(Live.DELETE_FAILED)
                ? 0
                : Math.min(
                        Surge.without(world, group, old).number(Field.DESIRED_SIZE),
                        (declared.has(limit) ? declared : current.fields()).number(limit));
    }

    /** A delete waits for the groups that were planned with it, however much later it starts, as its workloads may move to them. */
    private static Step afterNewGroups(World world, Live leaving, Step delete) {
        List<ResourceId> created = Stream.of(
                        world.consent().pending(leaving.id()).stream().flatMap(request -> request.dependsOn().stream()),
                        // A create that is already running is not a step of the new plan, but that plan relies on it.
                        world.consent().pending().stream()
                                .filter(request -> CREATES.contains(request.action()))
                                .map(RequestedChange::resource),
                        world.assumed().stream()
                                .filter(step -> CREATES.contains(step.action()))
                                .map(Step::id))
                .flatMap(Function.identity())
                .filter(id -> id.is(ResourceKind.NODEGROUP)
                        && world.spec().nodegroup(id.name()).isPresent())
                .distinct()
                .toList();
        return delete.dependingOn(created)
                .heldBy(created.stream()
                        .flatMap(id -> cannotTakeOver(world, id).stream())
                        .findFirst()
                        .or(() -> unhealthyNewerGroup(world, leaving)));
    }

    private static Optional<String> cannotTakeOver(World world, ResourceId id) {
        NodegroupSpec group = world.spec().nodegroup(id.name()).orElseThrow();
        Optional<Live> newest = world.owned(ResourceKind.NODEGROUP).stream()
                .filter(live -> world.nameOf(live).equals(id)
                        && Replacement.causes(world, group, live).isEmpty())
                .max(Comparator.comparing(Live::createdAt));
        if (newest.isEmpty()) {
            return Optional.of("waits for " + id + ", which was to take over from it and does not exist as declared");
        }
        Fields declared = DeclaredFields.sizes(group);
        boolean meantToBeEmpty =
                "0".equals(declared.get(declared.has(Field.DESIRED_SIZE) ? Field.DESIRED_SIZE : Field.MIN_SIZE));
        if (newest.get().fields().number(Field.DESIRED_SIZE) == 0 && !meantToBeEmpty) {
            return Optional.of("waits for " + id + " to have nodes, or to be declared with a desiredSize of 0");
        }
        return newest.filter(live -> !live.healthy()).map(Removal::untilHealthy);
    }

    private static Step removal(World world, Live live, Step step) {
        int nodes = live.fields().number(Field.DESIRED_SIZE);
        return step.with(Risk.DISRUPTIVE)
                .affecting(nodes, nodes)
                .checking(findings -> warn(world, step.id(), live, findings));
    }

    /** A group that was made after this one may be where its workloads are meant to go. */
    private static Optional<String> unhealthyNewerGroup(World world, Live leaving) {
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
