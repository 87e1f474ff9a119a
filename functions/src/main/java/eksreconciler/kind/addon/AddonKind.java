package eksreconciler.kind.addon;

import eksreconciler.plan.Attempts;
import eksreconciler.plan.Kind;
import eksreconciler.plan.Ownership;
import eksreconciler.plan.Proposals;
import eksreconciler.plan.Risk;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Problem;
import eksreconciler.spec.AddonSpec;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceKind;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import software.amazon.awssdk.services.eks.model.DeleteAddonRequest;

/** Add-ons: what each one needs next. */
public final class AddonKind implements Kind {

    @Override
    public Map<String, String> resolve(World world) {
        Map<String, String> pins = new TreeMap<>();
        world.spec().addons().forEach(addon -> pins.putAll(new AddonVersions(world, addon).resolve()));
        return pins;
    }

    @Override
    public void propose(World world, Proposals out) {
        for (AddonSpec addon : world.spec().addons()) {
            Optional<Live> live = world.live().find(addon.id());
            if (live.isEmpty()) {
                new AddonSteps(world, addon, out).create();
            } else if (world.owns(live.get())) {
                proposeForInstalled(world, out, addon, live.get());
            } else {
                out.add(Ownership.adopt(world, live.get()).checking(findings -> warnOfGuardDuty(live.get(), findings)));
            }
        }
        Ownership.drop(
                world,
                out,
                ResourceKind.ADDON,
                live -> delete(world, live),
                (live, step) -> step.with(preserves(world, live) ? Risk.GUARDED : Risk.DISRUPTIVE)
                        .checking(findings -> findings.accept(
                                preserves(world, live)
                                        ? Finding.note(
                                                "ADDON_PRESERVED",
                                                live.id(),
                                                "EKS stops managing it, and its software keeps running in the cluster.",
                                                "To remove the software too, first apply it with preserve: false.")
                                        : Finding.warning(
                                                "ADDON_REMOVED",
                                                live.id(),
                                                "Its software and its pod identity associations are removed from the cluster.",
                                                "To keep them, first apply it with preserve: true."))));
    }

    private static void warnOfGuardDuty(Live live, Consumer<Finding> findings) {
        if ("true".equals(live.fields().get(Field.GUARD_DUTY_TAG))) {
            findings.accept(
                    Finding.warning(
                            "MANAGED_BY_GUARDDUTY",
                            live.id(),
                            "GuardDuty updates and deletes this add-on itself, so the two would undo each other's changes.",
                            "Remove it from the spec, or turn off GuardDuty's automated agent configuration for this cluster."));
        }
    }

    private static void proposeForInstalled(World world, Proposals out, AddonSpec addon, Live live) {
        out.remember(live, LastSeenAddon.memo(addon, live));
        Attempts.Deferral refusal = world.record(live.id()).attempts().deferral();
        boolean unrepairable = (refusal != null && refusal.problem().code().equals(Attempts.Deferral.NOT_REPAIRABLE))
                || live.is(Live.DELETE_FAILED);
        boolean moved = addon.namespaceConfig() != null
                && live.fields().has(Field.NAMESPACE)
                && !addon.namespaceConfig().namespace().equals(live.fields().get(Field.NAMESPACE));
        if (Ownership.stillborn(world, live) && (unrepairable || moved)) {
            out.add(Ownership.cleanUp(world, live, delete(world, live)));
            return;
        }
        String redo = "Take the add-on out of the spec and approve its delete, then add it again.";
        if (live.is(Live.DELETE_FAILED)) {
            out.add(Finding.error(
                    "HALF_DELETED",
                    live.id(),
                    "A delete of it failed midway. " + Problem.describe(live.issues()),
                    redo));
            return;
        }
        if (moved) {
            out.add(Finding.error("IMMUTABLE_FIELD", live.id(), "EKS cannot move an add-on to another namespace.", redo)
                    .at(Field.NAMESPACE));
        }
        if (!live.is(Live.CREATE_FAILED)) {
            Ownership.retag(world, out, live, addon.tags());
        }
        new AddonSteps(world, addon, out).update(live);
    }

    private static DeleteAddonRequest delete(World world, Live live) {
        return DeleteAddonRequest.builder()
                .clusterName(world.cluster())
                .addonName(live.id().name())
                .preserve(preserves(world, live))
                .build();
    }

    /** Deleting a failed create could remove the self-managed copy that the cluster runs on. */
    private static boolean preserves(World world, Live live) {
        return Ownership.stillborn(world, live)
                || LastSeenAddon.preserved(world.record(live.id()).memo());
    }
}
