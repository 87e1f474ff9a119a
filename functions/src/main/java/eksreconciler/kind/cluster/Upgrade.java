package eksreconciler.kind.cluster;

import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Need;
import eksreconciler.plan.Proposals;
import eksreconciler.plan.Risk;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Catalog;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Lookup;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.Text;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import software.amazon.awssdk.services.eks.model.UpdateClusterVersionRequest;

/** The control plane's next minor version. Groups and add-ons follow each hop by their own rules. */
final class Upgrade {
    private static final int ADDRESSES_NEEDED = 5;

    private final World world;
    private final ResourceId id;
    private final KubernetesVersion from;
    private final KubernetesVersion to;

    private Upgrade(World world) {
        this.world = world;
        id = world.spec().id();
        from = world.live().version();
        to = from.next();
    }

    static void propose(World world, Proposals out) {
        KubernetesVersion declared = world.spec().version();
        KubernetesVersion live = world.live().version();
        if (declared == null || declared.equals(live)) {
            return;
        }
        if (live.after(declared)) {
            out.add(Finding.warning(
                            "CLUSTER_AHEAD",
                            world.spec().id(),
                            "The cluster runs " + live + ", ahead of the spec's " + declared
                                    + ". It is never rolled back.",
                            "Set version to \"" + live + "\".")
                    .at(Field.VERSION));
        } else if (new Upgrade(world).offered(declared, out)) {
            out.add(new Upgrade(world).step());
        }
    }

    private boolean offered(KubernetesVersion declared, Proposals out) {
        Finding unknown = Finding.error(
                        "VERSION_NOT_OFFERED",
                        id,
                        "EKS does not offer Kubernetes " + declared + ".",
                        "Choose a version that it offers.")
                .at(Field.VERSION);
        Lookup<Set<KubernetesVersion>> lookup = world.catalog().clusterVersions();
        Optional<Set<KubernetesVersion>> versions = lookup.orReport(out::add, unknown);
        if (declared.major() == from.major()
                && versions.map(all -> all.containsAll(to.through(declared))).orElse(!lookup.missing())) {
            return true;
        }
        List<KubernetesVersion> choices = versions.orElse(Set.of()).stream()
                .filter(each -> !from.after(each))
                .sorted()
                .toList();
        out.add(Finding.error(
                        unknown.code(),
                        id,
                        "EKS offers no way from Kubernetes " + from + " to " + declared + ".",
                        "Choose one of " + Text.some(choices, 10) + ".")
                .at(Field.VERSION));
        return false;
    }

    private Step step() {
        Optional<Need> force =
                Optional.of(Need.force(id, world.live().cluster())).filter(world::approved);
        UpdateClusterVersionRequest request = UpdateClusterVersionRequest.builder()
                .name(id.name())
                .version(to.toString())
                .force(force.isPresent() ? true : null)
                .build();
        return Step.of(
                        id,
                        id,
                        Action.UPGRADE,
                        request,
                        List.of(new Change(Field.VERSION, from.toString(), to.toString(), Risk.GUARDED)))
                .needing(force)
                .checking(this::checkGroups)
                .checking(this::checkAddons)
                .checking(this::checkAddresses)
                .checking(findings -> checkInsights(force.isPresent(), findings));
    }

    /** By now every group that the spec brings along has been rolled, so one that still lags will stay so. */
    private void checkGroups(Consumer<Finding> findings) {
        for (Live group : world.live().all(ResourceKind.NODEGROUP)) {
            ResourceId name = world.nameOf(group);
            if (group.version().filter(from::after).isPresent()) {
                String fix = !world.owns(group)
                        ? "Declare and adopt it, or update it yourself first."
                        : group.customAmi()
                                ? "Upgrade one minor at a time, each with a launch template version that has a matching AMI."
                                : "Raise or remove the group's own version.";
                findings.accept(Finding.error(
                                "NODEGROUP_LAGS",
                                name,
                                "It would be on " + group.version().orElseThrow() + " when the cluster leaves " + from
                                        + ", and EKS upgrades a cluster only if its node groups match it.",
                                fix)
                        .at(Field.VERSION));
            } else if (group.customAmi()) {
                findings.accept(Finding.warning(
                        "CUSTOM_AMI",
                        name,
                        "It has a custom AMI, which EKS cannot move to " + to + " by itself.",
                        "Declare a launch template version with an AMI for " + to
                                + "; it is rolled after the control plane."));
            }
        }
    }

    private void checkAddons(Consumer<Finding> findings) {
        for (Live addon : world.live().all(ResourceKind.ADDON)) {
            String installed = addon.fields().text(Field.VERSION);
            boolean breaks = !world.owns(addon)
                    && world.catalog().addonReleases(addon.id().name()).value().stream()
                            .flatMap(List::stream)
                            .anyMatch(release -> release.version().equals(installed)
                                    && !release.suits().contains(to));
            if (breaks) {
                findings.accept(Finding.warning(
                        "ADDON_INCOMPATIBLE",
                        addon.id(),
                        "It is not managed here, and its version " + installed + " does not support Kubernetes " + to
                                + ".",
                        "Declare and adopt it with a version, or update it yourself."));
            }
        }
    }

    private void checkAddresses(Consumer<Finding> findings) {
        List<String> ids = world.live().cluster().fields().list(Field.SUBNETS);
        List<Catalog.Subnet> subnets = ids.stream()
                .flatMap(subnet -> world
                        .catalog()
                        .subnet(subnet)
                        .orReport(
                                findings,
                                Finding.warning(
                                                "SUBNET_NOT_FOUND",
                                                id,
                                                "EC2 does not show the cluster's subnet " + subnet
                                                        + ", and an upgrade can fail without it.",
                                                "Check the cluster's subnets before you upgrade.")
                                        .at(Field.SUBNETS))
                        .stream())
                .toList();
        int free = subnets.stream().mapToInt(Catalog.Subnet::freeAddresses).sum();
        if (!ids.isEmpty() && subnets.size() == ids.size() && free < ADDRESSES_NEEDED) {
            findings.accept(Finding.error(
                            "NO_FREE_ADDRESSES",
                            id,
                            "The cluster's subnets have " + free + " free addresses, and an upgrade takes up to "
                                    + ADDRESSES_NEEDED + ".",
                            "Free some addresses, or add a subnet to the cluster.")
                    .at(Field.VERSION));
        }
    }

    private void checkInsights(boolean forced, Consumer<Finding> findings) {
        Finding unread = Finding.warning(
                        "NOT_CHECKED", id, "EKS gave no upgrade insights.", "Check the cluster's readiness yourself.")
                .at("upgrade insights");
        // An add-on update earlier in this plan may be the cure. The insight is read again before the hop.
        boolean mayClear = world.assumed().stream()
                .anyMatch(step -> step.id().is(ResourceKind.ADDON) && step.action() == Action.UPDATE);
        for (Catalog.Insight insight : world.catalog()
                .upgradeInsights(id.name(), to)
                .orReport(findings, unread)
                .orElse(List.of())) {
            String message = "The upgrade insight \"" + insight.name() + "\" is " + insight.status() + " for " + to
                    + ". " + insight.reason();
            if (insight.status().equals("ERROR") && !forced) {
                Approval force =
                        world.consent().approval(Need.force(id, world.live().cluster()));
                String fix =
                        "Fix the cause and refresh the insights in EKS, or approve " + force + " to upgrade anyway.";
                findings.accept((mayClear
                                ? Finding.warning(
                                        "INSIGHT_FAILING",
                                        id,
                                        message,
                                        "The add-on updates go first, and the upgrade starts only if that clears it. "
                                                + fix)
                                : Finding.error("INSIGHT_FAILING", id, message, fix))
                        .settledBy(force)
                        .at(Field.VERSION));
            } else if (!insight.status().equals("PASSING")) {
                findings.accept(Finding.warning(
                                "INSIGHT_WARNING", id, message, "Read it in the EKS console before you upgrade.")
                        .at(Field.VERSION));
            }
        }
    }
}
