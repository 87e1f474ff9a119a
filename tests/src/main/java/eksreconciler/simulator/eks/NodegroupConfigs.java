package eksreconciler.simulator.eks;

import static eksreconciler.simulator.eks.Refusals.require;
import static java.util.Objects.requireNonNullElse;

import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Quirk;
import eksreconciler.simulator.Target;
import eksreconciler.simulator.wire.SdkJson;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import software.amazon.awssdk.services.eks.model.Nodegroup;
import software.amazon.awssdk.services.eks.model.NodegroupScalingConfig;
import software.amazon.awssdk.services.eks.model.NodegroupUpdateConfig;
import software.amazon.awssdk.services.eks.model.Taint;
import software.amazon.awssdk.services.eks.model.Update;
import software.amazon.awssdk.services.eks.model.UpdateLabelsPayload;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupConfigRequest;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupConfigResponse;
import software.amazon.awssdk.services.eks.model.UpdateParamType;
import software.amazon.awssdk.services.eks.model.UpdateTaintsPayload;
import software.amazon.awssdk.services.eks.model.UpdateType;

/** UpdateNodegroupConfig: changes that replace no node. */
record NodegroupConfigs(Cloud cloud) {
    private static final UpdateLabelsPayload NO_LABELS =
            UpdateLabelsPayload.builder().build();
    private static final UpdateTaintsPayload NO_TAINTS =
            UpdateTaintsPayload.builder().build();

    UpdateNodegroupConfigResponse update(UpdateNodegroupConfigRequest request) {
        ClusterState cluster = cloud.cluster(request.clusterName());
        NodegroupUpdates updates = new NodegroupUpdates(cloud);
        Nodegroup before = updates.idle(cluster, request.nodegroupName(), UpdateType.CONFIG_UPDATE);
        require(
                Stream.of(
                                request.labels(),
                                request.taints(),
                                request.scalingConfig(),
                                request.updateConfig(),
                                request.nodeRepairConfig(),
                                request.warmPoolConfig())
                        .anyMatch(Objects::nonNull),
                "At least one of labels, taints, scalingConfig, updateConfig, nodeRepairConfig or warmPoolConfig must be specified");
        NodegroupRules rules = new NodegroupRules(cloud);
        NodegroupScalingConfig sizes = sizes(before, request);
        if (request.scalingConfig() != null) {
            rules.scaling(sizes);
        }
        UpdateLabelsPayload labels = requireNonNullElse(request.labels(), NO_LABELS);
        rules.labels(labels.addOrUpdateLabels());
        require(
                labels.removeLabels().stream().noneMatch(labels.addOrUpdateLabels()::containsKey),
                "A label cannot be both added and removed");
        UpdateTaintsPayload taints = requireNonNullElse(request.taints(), NO_TAINTS);
        rules.taints(taints.addOrUpdateTaints());
        require(
                Collections.disjoint(identities(taints.addOrUpdateTaints()), identities(taints.removeTaints())),
                "A taint cannot be both added and removed");
        rules.repair(request.nodeRepairConfig());
        rules.warmPool(request.warmPoolConfig(), before.amiTypeAsString());
        NodegroupUpdateConfig updateConfig =
                rules.updateConfig(requireNonNullElse(request.updateConfig(), before.updateConfig()), sizes.maxSize());
        Nodegroup after = apply(before, request, updateConfig);
        rules.taints(after.taints());
        require(
                !cloud.has(Quirk.NO_OP_UPDATES_REFUSED) || !after.equals(before),
                "No changes needed for the nodegroup config provided");
        Update update = updates.start(
                cluster,
                before,
                UpdateType.CONFIG_UPDATE,
                params(request),
                cloud.settings.duration(
                        Activity.NODEGROUP_CONFIG, Target.ofNodegroup(cluster.name, before.nodegroupName())),
                group -> apply(group, request, updateConfig),
                UnaryOperator.identity(),
                Optional::empty);
        return UpdateNodegroupConfigResponse.builder().update(update).build();
    }

    private static Nodegroup apply(
            Nodegroup group, UpdateNodegroupConfigRequest request, NodegroupUpdateConfig updateConfig) {
        Map<String, String> labels = new TreeMap<>(group.labels());
        UpdateLabelsPayload labelChange = requireNonNullElse(request.labels(), NO_LABELS);
        labels.putAll(labelChange.addOrUpdateLabels());
        labelChange.removeLabels().forEach(labels::remove);

        Map<String, Taint> taints = new LinkedHashMap<>();
        UpdateTaintsPayload taintChange = requireNonNullElse(request.taints(), NO_TAINTS);
        Stream.concat(group.taints().stream(), taintChange.addOrUpdateTaints().stream())
                .forEach(taint -> taints.put(NodegroupRules.identity(taint), taint));
        identities(taintChange.removeTaints()).forEach(taints::remove);

        // An autoscaler may have moved desiredSize since the request was checked.
        NodegroupScalingConfig sizes = Nodegroups.clamp(sizes(group, request));
        Nodegroup changed = group.toBuilder()
                .labels(labels)
                .taints(taints.isEmpty() ? null : taints.values())
                .scalingConfig(sizes)
                .updateConfig(updateConfig)
                .nodeRepairConfig(
                        request.nodeRepairConfig() == null ? group.nodeRepairConfig() : request.nodeRepairConfig())
                .warmPoolConfig(request.warmPoolConfig() == null ? group.warmPoolConfig() : request.warmPoolConfig())
                .build();
        boolean scaledOut = sizes.desiredSize() > group.scalingConfig().desiredSize();
        return NodegroupUpdates.withoutIssues(
                changed, issue -> scaledOut && NodegroupUpdates.SHORTAGES.contains(issue.codeAsString()));
    }

    private static NodegroupScalingConfig sizes(Nodegroup group, UpdateNodegroupConfigRequest request) {
        NodegroupScalingConfig live = group.scalingConfig();
        NodegroupScalingConfig given = requireNonNullElse(request.scalingConfig(), live);
        return NodegroupScalingConfig.builder()
                .minSize(requireNonNullElse(given.minSize(), live.minSize()))
                .maxSize(requireNonNullElse(given.maxSize(), live.maxSize()))
                .desiredSize(requireNonNullElse(given.desiredSize(), live.desiredSize()))
                .build();
    }

    private static List<String> identities(List<Taint> taints) {
        return taints.stream().map(NodegroupRules::identity).toList();
    }

    private static Updates.Params params(UpdateNodegroupConfigRequest request) {
        Updates.Params params = new Updates.Params();
        Optional.ofNullable(request.labels())
                .ifPresent(labels -> params.add(
                                UpdateParamType.LABELS_TO_ADD,
                                labels.addOrUpdateLabels().isEmpty()
                                        ? null
                                        : SdkJson.write(labels).get("addOrUpdateLabels"))
                        .addAll(UpdateParamType.LABELS_TO_REMOVE, labels.removeLabels()));
        Optional.ofNullable(request.taints())
                .ifPresent(taints -> params.addAll(UpdateParamType.TAINTS_TO_ADD, taints.addOrUpdateTaints())
                        .addAll(UpdateParamType.TAINTS_TO_REMOVE, taints.removeTaints()));
        Optional.ofNullable(request.scalingConfig())
                .ifPresent(sizes -> params.add(UpdateParamType.MIN_SIZE, sizes.minSize())
                        .add(UpdateParamType.MAX_SIZE, sizes.maxSize())
                        .add(UpdateParamType.DESIRED_SIZE, sizes.desiredSize()));
        Optional.ofNullable(request.updateConfig())
                .ifPresent(config -> params.add(UpdateParamType.MAX_UNAVAILABLE, config.maxUnavailable())
                        .add(UpdateParamType.MAX_UNAVAILABLE_PERCENTAGE, config.maxUnavailablePercentage())
                        .add(UpdateParamType.UPDATE_STRATEGY, config.updateStrategy()));
        Optional.ofNullable(request.nodeRepairConfig())
                .ifPresent(config -> params.add(UpdateParamType.NODE_REPAIR_ENABLED, config.enabled())
                        .add(UpdateParamType.NODE_REPAIR_CONFIG, SdkJson.write(config)));
        Optional.ofNullable(request.warmPoolConfig())
                .ifPresent(pool -> params.add(UpdateParamType.WARM_POOL_ENABLED, pool.enabled())
                        .add(UpdateParamType.WARM_POOL_MIN_SIZE, pool.minSize())
                        .add(UpdateParamType.WARM_POOL_MAX_GROUP_PREPARED_CAPACITY, pool.maxGroupPreparedCapacity())
                        .add(UpdateParamType.WARM_POOL_STATE, pool.poolState())
                        .add(UpdateParamType.WARM_POOL_REUSE_ON_SCALE_IN, pool.reuseOnScaleIn()));
        return params;
    }
}
