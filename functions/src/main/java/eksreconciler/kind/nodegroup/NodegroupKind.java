package eksreconciler.kind.nodegroup;

import eksreconciler.plan.Kind;
import eksreconciler.plan.Ownership;
import eksreconciler.plan.Proposals;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.Finding;
import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Managed node groups. One name in the spec may stand for several groups in EKS during a replacement: the one whose
 * immutable fields match is current, and the others wait to be retired. So a spec that is reverted or changed again
 * midway needs no rule of its own.
 */
public final class NodegroupKind implements Kind {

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
        Removal.dropUndeclared(world, out);
    }

    private static void propose(World world, Proposals out, NodegroupSpec group, List<Live> ours) {
        Optional<Live> stillborn =
                ours.stream().filter(live -> Ownership.stillborn(world, live)).findFirst();
        List<Live> alive =
                ours.stream().filter(live -> !Ownership.stillborn(world, live)).toList();
        Optional<Live> current = alive.stream()
                .filter(live -> !live.is(Live.DELETE_FAILED)
                        && Replacement.causes(world, group, live).isEmpty())
                .findFirst();
        stillborn.ifPresent(live -> out.add(Removal.cleanUp(world, live)));
        if (current.isPresent()) {
            Ownership.retag(world, out, current.get(), group.tags());
            new Configuration(world, group, current.get()).propose(out);
            new Roll(world, group, current.get()).propose(out);
            alive.stream()
                    .filter(live -> !live.equals(current.get()))
                    .forEach(old -> out.add(Removal.retire(world, group.id(), old, current.get())));
        } else if (stillborn.isEmpty() && !alive.isEmpty()) {
            out.add(Replacement.step(world, out, group, alive));
        } else if (stillborn.isEmpty()) {
            createOrAdopt(world, out, group);
        }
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

    /** Oldest first. */
    private static Map<ResourceId, List<Live>> ownedByName(World world) {
        return world.owned(ResourceKind.NODEGROUP).stream()
                .sorted(Comparator.comparing(Live::createdAt))
                .collect(Collectors.groupingBy(world::nameOf));
    }
}
