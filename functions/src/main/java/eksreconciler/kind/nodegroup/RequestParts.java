package eksreconciler.kind.nodegroup;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.plan.SdkJson;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.spec.NodegroupSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.LaunchTemplateSpecification;
import software.amazon.awssdk.services.eks.model.NodeRepairConfig;
import software.amazon.awssdk.services.eks.model.NodegroupScalingConfig;
import software.amazon.awssdk.services.eks.model.NodegroupUpdateConfig;
import software.amazon.awssdk.services.eks.model.Taint;
import software.amazon.awssdk.services.eks.model.WarmPoolConfig;

/** Parts of node group requests, built from {@link Fields}. Each is null if the fields hold nothing for it. */
final class RequestParts {
    /** Limits that are a count or a percentage. EKS refuses both at once. */
    private static final Map<String, String> PERCENTAGE_OF = Map.of(
            Field.UPDATE_CONFIG + "maxUnavailable", Field.UPDATE_CONFIG + "maxUnavailablePercentage",
            Field.REPAIR_CONFIG + "maxUnhealthyNodeThresholdCount",
                    Field.REPAIR_CONFIG + "maxUnhealthyNodeThresholdPercentage",
            Field.REPAIR_CONFIG + "maxParallelNodesRepairedCount",
                    Field.REPAIR_CONFIG + "maxParallelNodesRepairedPercentage");

    private RequestParts() {}

    /** The fields without the other form of each limit that {@code declared} sets. */
    static Fields withoutOtherForms(Fields fields, Fields declared) {
        Fields.Builder kept = fields.toBuilder();
        PERCENTAGE_OF.forEach((count, percentage) -> {
            if (declared.has(count) != declared.has(percentage)) {
                kept.remove(declared.has(count) ? percentage : count);
            }
        });
        return kept.build();
    }

    static @Nullable NodegroupScalingConfig scaling(Fields fields) {
        ObjectNode sizes = fields.block("scalingConfig.");
        return sizes.isEmpty()
                ? null
                : SdkJson.read(sizes, NodegroupScalingConfig.builder()).build();
    }

    static @Nullable NodegroupUpdateConfig updateConfig(Fields fields) {
        ObjectNode block = fields.block(Field.UPDATE_CONFIG);
        if (block.isEmpty()) {
            return null;
        }
        if (!block.has("maxUnavailablePercentage") && !block.has("maxUnavailable")) {
            block.put("maxUnavailable", 1);
        }
        return SdkJson.read(block, NodegroupUpdateConfig.builder()).build();
    }

    static @Nullable NodeRepairConfig repairConfig(Fields fields) {
        ObjectNode block = fields.block(Field.REPAIR_CONFIG);
        return block.isEmpty()
                ? null
                : SdkJson.read(block, NodeRepairConfig.builder()).build();
    }

    static @Nullable WarmPoolConfig warmPoolConfig(Fields fields) {
        ObjectNode block = fields.block(Field.WARM_POOL_CONFIG);
        return block.isEmpty()
                ? null
                : SdkJson.read(block, WarmPoolConfig.builder()).build();
    }

    static @Nullable List<Taint> taints(Map<String, String> taints) {
        return taints.isEmpty()
                ? null
                : taints.entrySet().stream().map(RequestParts::taint).toList();
    }

    /** EKS describes a template by id and name, and refuses a request that has both. */
    static Optional<NodegroupSpec.Template> template(Fields fields) {
        String id = fields.get(Field.TEMPLATE_ID);
        String name = id == null ? fields.get(Field.TEMPLATE_NAME) : null;
        return id == null && name == null
                ? Optional.empty()
                : Optional.of(new NodegroupSpec.Template(id, name, fields.get(Field.TEMPLATE_VERSION)));
    }

    static @Nullable LaunchTemplateSpecification launchTemplate(Fields fields) {
        return template(fields)
                .map(template -> LaunchTemplateSpecification.builder()
                        .id(template.id())
                        .name(template.name())
                        .version(template.version())
                        .build())
                .orElse(null);
    }

    private static Taint taint(Map.Entry<String, String> taint) {
        int colon = taint.getKey().lastIndexOf(':');
        return Taint.builder()
                .key(taint.getKey().substring(0, colon))
                .effect(taint.getKey().substring(colon + 1))
                .value(taint.getValue().isEmpty() ? null : taint.getValue())
                .build();
    }
}
