package eksreconciler.kind.nodegroup;

import eksreconciler.plan.Change;
import eksreconciler.plan.Kind;
import eksreconciler.plan.Ownership;
import eksreconciler.plan.Proposals;
import eksreconciler.plan.RequestedChange;
import eksreconciler.plan.Risk;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Internal;
import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Managed node groups. One name in the spec may stand for several groups in EKS during a replacement: the one whose
 * immutable fields match is current, and the others wait to be retired. So a spec that is reverted or changed again
 * midway needs no rule of its own.
 */
public final class NodegroupKind implements Kind {

    /** The name that a successor has in the spec, going by its tag alone. Any other resource has its own. */
    @Internal
    public static ResourceId specName(Live live) {
        String tagged = live.fields().get(Field.SPEC_NAME);
        return tagged != null
                        && live.id().is(ResourceKind.NODEGROUP)
                        && Replacement.namesSuccessor(live.id().name(), tagged)
                ? new ResourceId(ResourceKind.NODEGROUP, tagged)
                : live.id();
    }

    @Override
    public Map<String, String> resolve(World world) {
        Map<String, String> pins = new TreeMap<>();
        Map<ResourceId, List<Live>> owned = ownedByName(world);
        for (NodegroupSpec group : world.spec().nodegroups()) {
            Optional<Live> live = owned.getOrDefault(group.id(), List.of()).stream()
                    .findFirst()
                    .or(() -> Adoption.steps(world, group, false).stream()
                            .findFirst()
                            .flatMap(step -> world.live().find(step.target())))
                    .or(() -> LastSeenGroup.of(world, group.id()));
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
        Removal.dropUndeclared(world, out);
    }

    @Override
    public boolean approvalHolds(RequestedChange request, World world) {
        return Configuration.shrinkHolds(request, world);
    }

    private static void propose(World world, Proposals out, NodegroupSpec group, List<Live> ours) {
        List<Step> adoptions = Adoption.steps(world, group, !ours.isEmpty());
        if (!adoptions.isEmpty()) {
            adoptions.forEach(out::add);
            return;
        }
        Optional<Live> failedCreate =
                ours.stream().filter(live -> Ownership.stillborn(world, live)).findFirst();
        List<Live> alive =
                ours.stream().filter(live -> !Ownership.stillborn(world, live)).toList();
        Optional<Live> current = alive.stream()
                .filter(live -> !live.is(Live.DELETE_FAILED)
                        && Replacement.causes(world, group, live).isEmpty())
                .findFirst();
        failedCreate.ifPresent(live -> out.add(Removal.cleanUp(world, live)));
        if (current.isPresent()) {
            out.remember(current.get(), LastSeenGroup.settings(current.get()).values());
            Ownership.retag(world, out, current.get(), group.tags());
            new Configuration(world, group, current.get()).propose(out);
            new Roll(world, group, current.get()).propose(out);
            alive.stream()
                    .filter(live -> !live.equals(current.get()))
                    .forEach(old -> Removal.retire(world, out, group, old, current.get()));
        } else if (failedCreate.isEmpty() && !alive.isEmpty()) {
            if (alive.size() == 1 && !alive.get(0).failed()) {
                repairUntilReplaced(world, out, group, alive.get(0));
            }
            out.add(Replacement.step(world, out, group, alive));
        } else if (failedCreate.isEmpty()) {
            create(world, out, group);
        }
    }

    /** The spec's new values are for the successor. On the old group, drift is repaired only where the spec still has the old value. */
    private static void repairUntilReplaced(World world, Proposals out, NodegroupSpec group, Live old) {
        Map<String, String> had = world.record(old.id()).memo();
        if (had.isEmpty()) {
            out.remember(old, LastSeenGroup.settings(old).values());
        }
        Predicate<Change> restores = change ->
                change.risk() == Risk.NONE && change.to() != null && change.to().equals(had.get(change.field()));
        Ownership.retag(world, out, old, group.tags(), restores);
        new Configuration(world, group, old).repair(out, restores);
    }

    private static void create(World world, Proposals out, NodegroupSpec group) {
        Optional<Live> sameName = world.live().find(group.id());
        if (sameName.isEmpty()) {
            out.add(new Creation(world, group, out).create());
        } else {
            out.add(Finding.error(
                    "NAME_TAKEN",
                    group.id(),
                    "That is the name in EKS of " + world.nameOf(sameName.get()) + ".",
                    "Keep calling it " + world.nameOf(sameName.get()).name()
                            + " in the spec, or choose another name."));
        }
    }

    /** Oldest first. */
    private static Map<ResourceId, List<Live>> ownedByName(World world) {
        return world.owned(ResourceKind.NODEGROUP).stream()
                .sorted(Comparator.comparing(Live::createdAt))
                .collect(Collectors.groupingBy(world::nameOf));
    }
}
