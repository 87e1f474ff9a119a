package eksreconciler.simulator.eks;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.Addon;
import software.amazon.awssdk.services.eks.model.AddonIssue;
import software.amazon.awssdk.services.eks.model.AddonStatus;
import software.amazon.awssdk.services.eks.model.ResolveConflicts;

/** Why an add-on fails, and whether one that is installed is ACTIVE or DEGRADED. */
record AddonHealthChecks(Cloud cloud) {
    static final String NO_REPLICAS = "InsufficientNumberOfReplicas";
    private static final String CONFLICT = "ConfigurationConflict";

    /** Call when the cluster's nodes or ailments may have changed. */
    void refresh(ClusterState cluster) {
        for (Addon addon : cluster.addons.all()) {
            if (addon.status() == AddonStatus.ACTIVE || addon.status() == AddonStatus.DEGRADED) {
                Addon checked = settle(cluster, addon);
                if (!checked.equals(addon)) {
                    cluster.addons.put(addon.addonName(), checked);
                    cloud.events()
                            .addon(
                                    checked.status() == AddonStatus.ACTIVE ? "Health Restored" : "Health Degraded",
                                    checked);
                }
            }
        }
    }

    Addon settle(ClusterState cluster, Addon addon) {
        Optional<String> code = lacksNodes(cluster, addon)
                ? Optional.of(NO_REPLICAS)
                : Optional.ofNullable(cluster.addonAilments.get(addon.addonName()));
        return withState(addon, code.isPresent() ? AddonStatus.DEGRADED : AddonStatus.ACTIVE, code);
    }

    boolean lacksNodes(ClusterState cluster, Addon addon) {
        return cloud.catalog().product(addon.addonName()).needsNodes() && !cluster.hasNodes();
    }

    /** The health code with which applying the add-on's manifests fails, if it does. */
    Optional<String> installFailure(
            ClusterState cluster, String name, @Nullable ResolveConflicts mode, boolean installed) {
        if (mode == ResolveConflicts.OVERWRITE) {
            cloud.faults.addonConflicts.remove(cluster.name, name);
            cluster.selfManaged.remove(name);
        } else if ((cloud.faults.addonConflicts.has(cluster.name, name) || cluster.selfManaged.contains(name))
                && !(installed && mode == ResolveConflicts.PRESERVE)) {
            return Optional.of(CONFLICT);
        }
        return cloud.faults.addonFailures.take(cluster.name, name);
    }

    static Addon withState(Addon addon, AddonStatus status, Optional<String> code) {
        List<AddonIssue> issues =
                code
                        .map(each -> AddonIssue.builder()
                                .code(each)
                                .message(message(each, addon.addonName()))
                                .build())
                        .stream()
                        .toList();
        return addon.toBuilder()
                .status(status)
                .health(health -> health.issues(issues))
                .build();
    }

    static String message(String code, String addon) {
        String workload = addon.equals("vpc-cni") ? "DaemonSet.apps aws-node" : "Deployment.apps " + addon;
        return switch (code) {
            case CONFLICT ->
                "Conflicts found when trying to apply. Will not continue due to resolve conflicts mode. Conflicts:\n"
                        + workload + " - .metadata.labels.app.kubernetes.io/version\n"
                        + workload + " - .spec.template.spec.containers[0].image";
            case NO_REPLICAS -> "The add-on is unhealthy because it doesn't have the desired number of replicas.";
            default -> "The add-on " + addon + " reports " + code;
        };
    }
}
