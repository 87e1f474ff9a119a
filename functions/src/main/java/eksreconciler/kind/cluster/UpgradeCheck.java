package eksreconciler.kind.cluster;

import eksreconciler.plan.Kind;
import eksreconciler.plan.Need;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Catalog;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Whether the cluster can take its next minor version. */
final class UpgradeCheck {
    private static final int ADDRESSES_NEEDED = 5;
    private static final int MOST_SKEW = 3;

    private final World world;
    private final ResourceId id;
    private final KubernetesVersion from;
    private final KubernetesVersion to;
    private final Need override;
    private final UpgradeInsights insights;

    UpgradeCheck(World world) {
        this.world = world;
        id = world.spec().id();
        from = world.live().version();
        to = from.next();
        insights = new UpgradeInsights(world);
        override = new Need(
                Approval.Verb.FORCE,
                id,
                Need.identity(world.live().cluster()) + " " + to,
                "The upgrade to " + to + " would ignore failing insights.");
    }

    /** A force covers one hop, so it is not used on a hop whose insights are known to pass. */
    Optional<Need> force() {
        return Optional.of(override).filter(world::approved).filter(need -> insights.mayFail());
    }

    void check(Consumer<Finding> findings) {
        checkAllButInsights(findings);
        insights.check(
                force().isPresent()
                        ? Optional.empty()
                        : Optional.of(world.consent().approval(override)),
                findings);
    }

    void checkAllButInsights(Consumer<Finding> findings) {
        checkGroups(findings);
        checkAddons(findings);
        checkAddresses(findings);
    }

    /** By now every group that follows the spec's version has been rolled, so one that still lags will stay behind. */
    private void checkGroups(Consumer<Finding> findings) {
        for (Live group : world.live().all(ResourceKind.NODEGROUP)) {
            ResourceId name = world.nameOf(group);
            KubernetesVersion version = group.version().orElse(from);
            boolean lastHop = !world.finalVersion().after(to);
            int skew = to.minor() - version.minor();
            String lag = "It would be on " + version + " under a control plane on " + to
                    + ", and nodes may trail by at most " + MOST_SKEW + " minor versions.";
            if (skew > MOST_SKEW) {
                findings.accept(Finding.error("NODEGROUP_LAGS", name, lag, fixForLag(group))
                        .at(Field.VERSION));
            } else if (group.customAmi() && !lastHop && getsNewTemplate(group)) {
                findings.accept(Finding.error(
                                "CUSTOM_AMI",
                                name,
                                "It has a custom AMI, and its new launch template version would be rolled out before the control plane is on "
                                        + world.finalVersion() + ". Nodes must not be newer than the control plane.",
                                "Upgrade one minor at a time, each with a launch template version that has a matching AMI.")
                        .at(Field.VERSION));
            } else if (lastHop && skew > 1) {
                findings.accept(Finding.warning("NODEGROUP_LAGS", name, lag, fixForLag(group))
                        .at(Field.VERSION));
            } else if (lastHop && group.customAmi()) {
                findings.accept(Finding.warning(
                        "CUSTOM_AMI",
                        name,
                        "It has a custom AMI, which EKS cannot move to " + to + " by itself.",
                        "Declare a launch template version with an AMI for " + to
                                + "; it is rolled after the control plane."));
            }
        }
    }

    private String fixForLag(Live group) {
        if (!world.owns(group)) {
            return "Declare and adopt it, or update it yourself.";
        }
        return group.customAmi()
                ? "Upgrade one minor at a time, each with a launch template version that has a matching AMI."
                : "Raise or remove the group's own version.";
    }

    private boolean getsNewTemplate(Live group) {
        ResourceId name = world.nameOf(group);
        return world.owns(group)
                && world.pin(Kind.pinKey(name, Field.TEMPLATE_VERSION))
                        .or(() -> world.spec()
                                .nodegroup(name.name())
                                .map(NodegroupSpec::launchTemplate)
                                .map(NodegroupSpec.Template::version))
                        .filter(declared -> !declared.equals(group.fields().get(Field.TEMPLATE_VERSION)))
                        .isPresent();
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
                                + ". EKS's upgrade insight may stop the upgrade for it.",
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
}
