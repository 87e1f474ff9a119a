package eksreconciler.kind.nodegroup;

import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Kind;
import eksreconciler.plan.Need;
import eksreconciler.plan.Ownership;
import eksreconciler.plan.Proposals;
import eksreconciler.plan.Risk;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Digest;
import eksreconciler.spec.Finding;
import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import software.amazon.awssdk.services.eks.model.DeleteNodegroupRequest;

/**
 * Managed node groups. One name in the spec may stand for several groups in EKS during a replacement: the one whose
 * immutable fields match is current, and the others wait to be retired. So a spec that is reverted or changed again
 * midway needs no rule of its own.
 */
public final class NodegroupKind implements Kind {
    private static final int LONGEST_NAME = 63;
    private static final int SUFFIX = 6;

    @Override
    public Map<String, String> resolve(World world) {
        Map<String, String> pins = new TreeMap<>();
        Map<ResourceId, List<Live>> owned = ownedByName(world);
        for (NodegroupSpec group : world.spec().nodegroups()) {
            Optional<Live> live = owned.getOrDefault(group.id(), List.of()).stream()
                    .findFirst()
                    .or(() -> world.live().find(group.id()));
            pins.putAll(new Images(world, group).resolve(live));
        }
        return pins;
    }

    @Override
    public void propose(World world, Proposals out) {
        Map<ResourceId, List<Live>> owned = ownedByName(world);
        for (NodegroupSpec group : world.spec().nodegroups()) {
            propose(world, out, group, owned.getOrDefault(group.id(), List.of()));
        }
        Ownership.drop(
                world,
                out,
                ResourceKind.NODEGROUP,
                live -> delete(world, live),
                (live, step) -> removal(world, live, step).heldBy(unhealthyNewcomer(world, live)));
    }

    private static void propose(World world, Proposals out, NodegroupSpec group, List<Live> ours) {
        Optional<Live> stillborn =
                ours.stream().filter(live -> Ownership.stillborn(world, live)).findFirst();
        List<Live> alive =
                ours.stream().filter(live -> !Ownership.stillborn(world, live)).toList();
        Optional<Live> current = alive.stream()
                .filter(live -> !live.is(Live.DELETE_FAILED)
                        && mismatches(world, group, live).isEmpty())
                .findFirst();
        stillborn.ifPresent(
                live -> out.add(Step.of(group.id(), live.id(), Action.CLEAN_UP, delete(world, live), List.of())));
        if (current.isPresent()) {
            Ownership.retag(world, out, current.get(), group.tags());
            new Configuration(world, group, current.get()).propose(out);
            new Roll(world, group, current.get()).propose(out);
            alive.stream()
                    .filter(live -> !live.equals(current.get()))
                    .forEach(old -> out.add(retire(world, group.id(), old, current.get())));
        } else if (stillborn.isEmpty() && !alive.isEmpty()) {
            out.add(replace(world, out, group, alive.get(alive.size() - 1)));
        } else if (stillborn.isEmpty()) {
            createOrAdopt(world, out, group);
        }
    }

    /** A group may get its instance type from its launch template, and EKS then describes none. */
    private static List<Change> mismatches(World world, NodegroupSpec group, Live live) {
        Fields.Builder actual = live.fields().toBuilder();
        if (group.instanceTypes() != null && !live.fields().has(Field.INSTANCE_TYPES)) {
            Shapes.template(live.fields())
                    .flatMap(
                            template -> world.catalog().launchTemplate(template).value())
                    .ifPresent(template -> actual.put(Field.INSTANCE_TYPES, template.instanceType()));
        }
        return Change.toward(Declared.immutable(group), actual.build());
    }

    private static void createOrAdopt(World world, Proposals out, NodegroupSpec group) {
        Optional<Live> namesake = world.live().find(group.id());
        if (namesake.isEmpty()) {
            out.add(new Creation(world, group, out).step(group.id(), Optional.empty()));
        } else if (world.owns(namesake.get())) {
            out.add(Finding.error(
                    "NAME_TAKEN",
                    group.id(),
                    "That is the name in EKS of " + world.nameOf(namesake.get()) + ".",
                    "Keep calling it " + world.nameOf(namesake.get()).name()
                            + " in the spec, or choose another name."));
        } else {
            out.add(Ownership.adopt(world, namesake.get()));
        }
    }

    private static Step replace(World world, Proposals out, NodegroupSpec group, Live old) {
        Fields immutable = Declared.immutable(group);
        String subject = old.arn() + " " + immutable.values();
        String stem = group.name().substring(0, Math.min(group.name().length(), LONGEST_NAME - SUFFIX - 1));
        ResourceId successor = IntStream.iterate(0, round -> round + 1)
                .mapToObj(round -> new ResourceId(
                        ResourceKind.NODEGROUP,
                        stem + "-" + Digest.of(subject, round).substring(0, SUFFIX)))
                .filter(name -> world.live().find(name).isEmpty())
                .findFirst()
                .orElseThrow();
        List<Change> cause = mismatches(world, group, old);
        String why = (cause.isEmpty()
                        ? old.id().name() + " is half deleted."
                        : "EKS cannot change this in place: " + Text.some(cause, 5) + ".")
                + " A successor, " + successor.name() + ", would be created beside "
                + old.id().name() + " at its live size.";
        Need need = new Need(Approval.Verb.REPLACE, group.id(), subject, why);
        // A successor that failed was approved once, and making it again takes nothing away.
        boolean again =
                world.record(successor).attempts().setback(Action.CREATE).isPresent() && !world.approved(need);
        return new Creation(world, group, out)
                .step(successor, Optional.of(old))
                .with(Risk.GUARDED)
                .needing(again ? Optional.empty() : Optional.of(need));
    }

    private static Step retire(World world, ResourceId id, Live old, Live current) {
        String why = current.id().name() + " takes the place of " + old.id().name()
                + ", which stays until it is retired. Drain it first if you can.";
        return removal(world, old, Step.of(id, old.id(), Action.RETIRE, delete(world, old), List.of()))
                .with(Risk.DISRUPTIVE)
                .needing(Optional.of(new Need(Approval.Verb.RETIRE, id, old.arn(), why)))
                .heldBy(Optional.of(current).filter(live -> !live.healthy()).map(NodegroupKind::untilHealthy));
    }

    private static Step removal(World world, Live live, Step step) {
        int nodes = live.fields().number(Field.DESIRED_SIZE);
        return step.affecting(nodes, nodes).checking(findings -> Preflight.removal(world, step.id(), live, findings));
    }

    /** A group that was made after this one may be where its workloads are meant to go. */
    private static Optional<String> unhealthyNewcomer(World world, Live leaving) {
        return world.owned(ResourceKind.NODEGROUP).stream()
                .filter(live -> live.createdAt().isAfter(leaving.createdAt()) && !live.healthy())
                .filter(live ->
                        world.spec().nodegroup(world.nameOf(live).name()).isPresent())
                .findFirst()
                .map(NodegroupKind::untilHealthy);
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

    /** Oldest first. */
    private static Map<ResourceId, List<Live>> ownedByName(World world) {
        return world.owned(ResourceKind.NODEGROUP).stream()
                .sorted(Comparator.comparing(Live::createdAt))
                .collect(Collectors.groupingBy(world::nameOf));
    }
}
