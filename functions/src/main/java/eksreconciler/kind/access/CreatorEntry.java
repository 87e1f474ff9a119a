package eksreconciler.kind.access;

import eksreconciler.plan.Action;
import eksreconciler.plan.Need;
import eksreconciler.plan.Ownership;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.AccessEntrySpec;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.Optional;

/**
 * On leaving CONFIG_MAP, EKS makes entries for node roles and for the cluster's creator, and no call tells beforehand who
 * that was. The creator's entry has no ARN yet when a plan is approved, so its adoption is bound to the cluster instead.
 */
final class CreatorEntry {
    private final World world;
    private final boolean eksIsAboutToMakeEntries;

    CreatorEntry(World world) {
        this.world = world;
        // A preview that begins during the first hop has read no entries at all.
        eksIsAboutToMakeEntries = world.assumed().stream().anyMatch(step -> step.action() == Action.AUTHENTICATE)
                || !world.live().hasAccessEntries()
                || (world.stance().request().isPresent()
                        && world.spec().authenticationMode() != null
                        && world.live().all(ResourceKind.ACCESS).isEmpty());
    }

    /** Whether EKS is about to make entries that this plan cannot see. */
    boolean eksIsAboutToMakeEntries() {
        return eksIsAboutToMakeEntries;
    }

    /** The create carries the approval too, so that it is used up whether EKS or we make the entry. */
    Step allowingForCreator(AccessEntrySpec entry, Step create) {
        Need need = adoption(entry.id());
        if (granted(need) || (eksIsAboutToMakeEntries && world.approved(need))) {
            return create.needing(Optional.of(need));
        }
        if (!eksIsAboutToMakeEntries || !AccessPolicies.declaresAdmin(entry)) {
            return create;
        }
        Approval approval = world.consent().approval(need);
        return create.checking(findings -> findings.accept(Finding.note(
                        "CREATOR_ENTRY",
                        entry.id(),
                        need.why(),
                        "If it did, approve " + approval + " now, or the run will stop to ask.")
                .settledBy(approval)));
    }

    Step adopt(Live entry) {
        Step adopt = Ownership.adopt(world, entry);
        Need need = adoption(entry.id());
        return granted(need) && Ownership.madeForClusterCreator(world, entry)
                ? adopt.needing(Optional.of(need))
                : adopt;
    }

    private boolean granted(Need need) {
        return world.consent().granted().contains(world.consent().grant(need));
    }

    private Need adoption(ResourceId entry) {
        return new Need(
                Approval.Verb.ADOPT,
                entry,
                "made on migrating " + Need.identity(world.live().cluster()),
                "If this principal created the cluster, EKS makes its entry on leaving CONFIG_MAP.");
    }
}
