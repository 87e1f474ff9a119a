package eksreconciler.simulator.eks;

import static eksreconciler.simulator.eks.Refusals.require;

import eksreconciler.simulator.Quirk;
import eksreconciler.simulator.Quota;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.NodeRepairConfig;
import software.amazon.awssdk.services.eks.model.NodegroupScalingConfig;
import software.amazon.awssdk.services.eks.model.NodegroupUpdateConfig;
import software.amazon.awssdk.services.eks.model.NodegroupUpdateStrategies;
import software.amazon.awssdk.services.eks.model.Taint;
import software.amazon.awssdk.services.eks.model.TaintEffect;
import software.amazon.awssdk.services.eks.model.WarmPoolConfig;

/** What EKS checks in a node group's settings, at creation and on update alike. */
record NodegroupRules(Cloud cloud) {
    private static final List<String> RESERVED_PREFIXES = List.of("kubernetes.io/", "k8s.io/", "eks.amazonaws.com/");
    private static final String NAME = "[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?";
    private static final Pattern VALUE = Pattern.compile(NAME);
    private static final Pattern KEY = Pattern.compile("([a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?/)?" + NAME);
    private static final Pattern KUBERNETES_DOMAIN = Pattern.compile("(.*\\.)?(kubernetes|k8s)\\.io/.*");
    private static final Pattern KUBELET_MAY_SET = Pattern.compile("(.*\\.)?(node|kubelet)\\.kubernetes\\.io/.*"
            + "|beta\\.kubernetes\\.io/(arch|os|instance-type)"
            + "|(topology|failure-domain\\.beta)\\.kubernetes\\.io/(region|zone)");

    void scaling(NodegroupScalingConfig sizes) {
        require(sizes.minSize() >= 0 && sizes.desiredSize() >= 0, "minSize and desiredSize must be at least 0");
        require(sizes.maxSize() >= 1, "maxSize must be at least 1");
        require(
                sizes.minSize() <= sizes.desiredSize(),
                "Minimum capacity " + sizes.minSize() + " can't be greater than desired size " + sizes.desiredSize());
        require(sizes.desiredSize() <= sizes.maxSize(), "desiredSize can't be greater than maxSize");
        int quota = cloud.settings.quota(Quota.NODES_PER_GROUP);
        if (sizes.maxSize() > quota) {
            throw Refusals.limitExceeded(
                    "maxSize can't be greater than the limit of " + quota + " nodes per node group");
        }
    }

    void labels(Map<String, String> labels) {
        labels.forEach((key, value) -> {
            require(
                    key.length() <= 63 && KEY.matcher(key).matches(),
                    "Label key " + key + " is not valid: it must be a Kubernetes name of 1 to 63 characters");
            require(
                    value != null && VALUE.matcher(value).matches(),
                    "Label value for " + key + " is not valid: it must be a Kubernetes name of 1 to 63 characters");
            require(
                    RESERVED_PREFIXES.stream()
                            .noneMatch(cloud.has(Quirk.NODE_ROLE_LABEL_REFUSED) ? key::contains : key::startsWith),
                    "Label cannot contain reserved prefixes " + RESERVED_PREFIXES);
        });
    }

    /** The API takes labels that the kubelet will not start with. */
    static boolean kubeletStartsWith(Map<String, String> labels) {
        return labels.keySet().stream()
                .noneMatch(key -> KUBERNETES_DOMAIN.matcher(key).matches()
                        && !KUBELET_MAY_SET.matcher(key).matches());
    }

    void taints(List<Taint> taints) {
        require(taints.size() <= 50, "A node group can have at most 50 taints");
        for (Taint taint : taints) {
            require(
                    taint.key() != null
                            && taint.key().length() <= 253
                            && KEY.matcher(taint.key()).matches(),
                    "Taint key " + taint.key() + " is not valid");
            require(
                    !taint.key().startsWith("kubernetes.io/") || !cloud.has(Quirk.KUBERNETES_TAINT_PREFIX_REFUSED),
                    "Taint key cannot contain the reserved prefix kubernetes.io/");
            require(
                    taint.value() == null
                            || taint.value().isEmpty()
                            || VALUE.matcher(taint.value()).matches(),
                    "Taint value " + taint.value() + " is not valid");
            require(
                    TaintEffect.knownValues().contains(taint.effect()),
                    "Taint effect must be one of " + TaintEffect.knownValues());
        }
        require(
                taints.stream().map(NodegroupRules::identity).distinct().count() == taints.size(),
                "Taints must be unique by key and effect");
    }

    static String identity(Taint taint) {
        return taint.key() + ":" + taint.effectAsString();
    }

    /** Returns the config as it reads back. */
    NodegroupUpdateConfig updateConfig(@Nullable NodegroupUpdateConfig given, int maxSize) {
        NodegroupUpdateConfig config =
                given == null ? NodegroupUpdateConfig.builder().build() : given;
        Integer count = config.maxUnavailable();
        Integer percentage = config.maxUnavailablePercentage();
        require(
                count == null || percentage == null,
                "Either maxUnavailable or maxUnavailablePercentage can be specified, but not both");
        require(count == null || (count >= 1 && count <= 100), "maxUnavailable must be between 1 and 100");
        require(
                count == null || count <= maxSize,
                "maxUnavailable " + count + " can't be greater than maxSize " + maxSize);
        require(
                percentage == null || (percentage >= 1 && percentage <= 100),
                "maxUnavailablePercentage must be between 1 and 100");
        require(
                config.updateStrategy() != NodegroupUpdateStrategies.UNKNOWN_TO_SDK_VERSION,
                "updateStrategy must be DEFAULT or MINIMAL");
        if (config.updateStrategy() == null && cloud.has(Quirk.DEFAULT_SETTINGS_READ_BACK)) {
            config = config.toBuilder()
                    .updateStrategy(NodegroupUpdateStrategies.DEFAULT)
                    .build();
        }
        return count == null && percentage == null
                ? config.toBuilder().maxUnavailable(1).build()
                : config;
    }

    void repair(@Nullable NodeRepairConfig config) {
        if (config != null) {
            require(
                    config.maxUnhealthyNodeThresholdCount() == null
                            || config.maxUnhealthyNodeThresholdPercentage() == null,
                    "maxUnhealthyNodeThresholdCount and maxUnhealthyNodeThresholdPercentage cannot both be specified");
            require(
                    config.maxParallelNodesRepairedCount() == null
                            || config.maxParallelNodesRepairedPercentage() == null,
                    "maxParallelNodesRepairedCount and maxParallelNodesRepairedPercentage cannot both be specified");
        }
    }

    void warmPool(@Nullable WarmPoolConfig pool, String amiType) {
        require(
                pool == null
                        || !amiType.startsWith("BOTTLEROCKET")
                        || !("HIBERNATED".equals(pool.poolStateAsString())
                                || Boolean.TRUE.equals(pool.reuseOnScaleIn())),
                "Bottlerocket node groups support neither the HIBERNATED pool state nor reuseOnScaleIn");
    }
}
