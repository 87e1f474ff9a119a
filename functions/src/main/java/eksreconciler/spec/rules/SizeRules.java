package eksreconciler.spec.rules;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.spec.NodegroupSpec;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Sizes, and the counts and shares that depend on them. */
final class SizeRules {
    private static final String CODE = "INVALID_SIZE";

    private SizeRules() {}

    static void check(NodegroupSpec group, RuleFindings report) {
        NodegroupSpec.Scaling scaling =
                Objects.requireNonNullElse(group.scalingConfig(), new NodegroupSpec.Scaling(null, null, null));
        checkScaling("scalingConfig", scaling, report);
        NodegroupSpec.OnCreate onCreate = group.onCreate();
        if (onCreate != null && onCreate.scalingConfig() != null && group.scalingConfig() == null) {
            checkScaling("onCreate.scalingConfig", onCreate.scalingConfig(), report);
        }
        if (Boolean.TRUE.equals(group.manageDesiredSize()) && scaling.desiredSize() == null) {
            report.warning(
                    "NO_EFFECT",
                    "manageDesiredSize",
                    "manageDesiredSize is true, but there is no desiredSize to hold.",
                    "Add scalingConfig.desiredSize.");
        }
        ObjectNode update = group.updateConfig();
        Integer max = scaling.maxSize();
        if (update != null && max != null && update.path("maxUnavailable").asInt() > max) {
            report.error(
                    CODE,
                    "updateConfig.maxUnavailable",
                    "maxUnavailable " + update.path("maxUnavailable").asInt() + " is above maxSize " + max + ".",
                    "Lower it to " + max + " or less, or use maxUnavailablePercentage.");
        }
        oneOf("updateConfig", update, "maxUnavailable", "maxUnavailablePercentage", report);
        oneOf(
                "nodeRepairConfig",
                group.nodeRepairConfig(),
                "maxUnhealthyNodeThresholdCount",
                "maxUnhealthyNodeThresholdPercentage",
                report);
        oneOf(
                "nodeRepairConfig",
                group.nodeRepairConfig(),
                "maxParallelNodesRepairedCount",
                "maxParallelNodesRepairedPercentage",
                report);
    }

    private static void checkScaling(String field, NodegroupSpec.Scaling scaling, RuleFindings report) {
        Integer min = scaling.minSize();
        Integer max = scaling.maxSize();
        Integer desired = scaling.desiredSize();
        if (min != null && max != null && min > max) {
            report.error(
                    CODE,
                    field + ".minSize",
                    "minSize " + min + " is above maxSize " + max + ".",
                    "Raise maxSize or lower minSize.");
        } else if (desired != null && max != null && desired > max) {
            report.error(
                    CODE,
                    field + ".desiredSize",
                    "desiredSize " + desired + " is above maxSize " + max + ".",
                    "Raise maxSize to " + desired + ", or lower desiredSize.");
        } else if (desired != null && min != null && desired < min) {
            report.error(
                    CODE,
                    field + ".desiredSize",
                    "desiredSize " + desired + " is below minSize " + min + ".",
                    "Raise desiredSize to " + min + ", or lower minSize.");
        }
        if (max != null) {
            report.quota(field + ".maxSize", max, 450, "nodes in a group");
        }
    }

    private static void oneOf(
            String field, @Nullable ObjectNode block, String count, String share, RuleFindings report) {
        if (block != null && block.has(count) && block.has(share)) {
            report.error(
                    RuleFindings.CONFLICT,
                    field + "." + share,
                    "EKS takes " + count + " or " + share + ", not both.",
                    "Remove one of them.");
        }
    }
}
