package eksreconciler.kind.access;

import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Admins;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceKind;
import java.util.Optional;

/** Keeps at least one entry that can administer the cluster. */
final class LastAdmin {
    private LastAdmin() {}

    /** A step that would leave {@code entry} as {@code after}, with no admin left, waits for another admin to be added. It is refused if the plan adds none. */
    static Step guard(World world, Live entry, Fields after, Step step) {
        if (!Admins.includes(entry)
                || Admins.includes(after)
                || world.live().all(ResourceKind.ACCESS).stream()
                        .anyMatch(other -> !other.equals(entry) && stays(world, other))) {
            return step;
        }
        Optional<String> heir = world.spec().accessEntries().stream()
                .filter(AccessPolicies::declaresAdmin)
                .findFirst()
                .map(next -> "waits for " + next.id() + " to be an admin");
        return step.heldBy(heir)
                .checking(
                        findings -> findings.accept(
                                Finding.error(
                                        "LAST_ADMIN",
                                        entry.id(),
                                        "This would leave the cluster without an admin entry.",
                                        "Give another entry AmazonEKSClusterAdminPolicy with the scope cluster; it is granted first.")));
    }

    /** If two admins are removed at the same time, neither may count as the one that remains. */
    private static boolean stays(World world, Live entry) {
        return Admins.includes(entry)
                && (!world.owns(entry)
                        || world.spec().accessEntries().stream()
                                .anyMatch(declared -> declared.id().equals(entry.id())
                                        && Admins.includes(AccessPolicies.outcome(world, declared, entry))))
                && !world.principalGone(entry.id());
    }
}
