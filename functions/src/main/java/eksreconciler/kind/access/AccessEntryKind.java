package eksreconciler.kind.access;

import eksreconciler.plan.Kind;
import eksreconciler.plan.Ownership;
import eksreconciler.plan.Proposals;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.AccessEntrySpec;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.eks.model.DeleteAccessEntryRequest;

/** Access entries. Only a person's request changes who may do what. */
public final class AccessEntryKind implements Kind {
    @Override
    public void propose(World world, Proposals out) {
        String mode = world.spec().authenticationMode();
        if (!world.live().hasAccessEntries() && (mode == null || mode.equals("CONFIG_MAP"))) {
            world.spec().accessEntries().stream()
                    .limit(1)
                    .forEach(entry -> out.add(Finding.error(
                            "ACCESS_ENTRIES_DISABLED",
                            entry.id(),
                            "The cluster's authentication mode is CONFIG_MAP, which has no access entries.",
                            "Set authenticationMode to API_AND_CONFIG_MAP or API.")));
            return;
        }
        CreatorEntry migration = new CreatorEntry(world);
        for (AccessEntrySpec entry : world.spec().accessEntries()) {
            Optional<Live> live = world.live().find(entry.id());
            boolean nodeRole = !groupsUsing(world, entry.id()).isEmpty();
            if (live.isEmpty() && !(nodeRole && migration.eksIsAboutToMakeEntries())) {
                out.add(migration.allowingForCreator(entry, EntrySteps.create(world, entry)));
            } else if (live.filter(world::owns).isPresent()) {
                EntrySteps.update(world, out, entry, live.get());
            } else if (live.isEmpty()
                    || nodeRole
                    || live.get().fields().text(Field.TYPE).equals("FARGATE_LINUX")) {
                out.add(live.flatMap(made -> EntrySteps.typeMismatch(world, entry, made))
                        .orElseGet(() -> Finding.warning(
                                "ENTRY_MADE_BY_EKS",
                                entry.id(),
                                "EKS makes the entry for a node role and looks after it, so it is left alone.",
                                "Remove it from the spec.")));
            } else {
                out.add(migration.adopt(live.get()));
            }
        }
        Ownership.drop(
                world,
                out,
                ResourceKind.ACCESS,
                live -> DeleteAccessEntryRequest.builder()
                        .clusterName(world.cluster())
                        .principalArn(live.id().name())
                        .build(),
                (live, step) -> heldWhileNodesUseIt(world, live, LastAdmin.guard(world, live, Fields.NONE, step)));
    }

    private static Step heldWhileNodesUseIt(World world, Live entry, Step delete) {
        List<Live> groups = groupsUsing(world, entry.id());
        if (groups.stream()
                .allMatch(group -> world.owns(group)
                        && world.spec().nodegroup(world.nameOf(group).name()).isEmpty())) {
            return delete.heldBy(groups.stream()
                    .findFirst()
                    .map(group -> "waits for " + world.nameOf(group))
                    .or(delete::notYet));
        }
        return delete.checking(findings -> findings.accept(Finding.error(
                "ENTRY_IN_USE",
                entry.id(),
                "A node group's nodes join the cluster through this entry.",
                "Release it instead, or delete the node group first.")));
    }

    static List<Live> groupsUsing(World world, ResourceId entry) {
        return world.live().all(ResourceKind.NODEGROUP).stream()
                .filter(group -> group.fields().text(Field.NODE_ROLE).equals(entry.name()))
                .toList();
    }
}
