package eksreconciler.simulator.eks;

import static eksreconciler.simulator.eks.Refusals.require;

import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Quirk;
import eksreconciler.simulator.Target;
import eksreconciler.simulator.account.Account;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import software.amazon.awssdk.services.eks.model.AMITypes;
import software.amazon.awssdk.services.eks.model.ErrorDetail;
import software.amazon.awssdk.services.eks.model.Nodegroup;
import software.amazon.awssdk.services.eks.model.NodegroupScalingConfig;
import software.amazon.awssdk.services.eks.model.NodegroupUpdateConfig;
import software.amazon.awssdk.services.eks.model.NodegroupUpdateStrategies;
import software.amazon.awssdk.services.eks.model.Update;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupVersionRequest;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupVersionResponse;
import software.amazon.awssdk.services.eks.model.UpdateParamType;
import software.amazon.awssdk.services.eks.model.UpdateType;

/** UpdateNodegroupVersion. A failed roll leaves the group's old configuration showing, whatever its nodes run. */
record Rolls(Cloud cloud) {
    private static final List<String> TOLERATED_ISSUES = List.of(
            "AsgInstanceLaunchFailures", "InstanceLimitExceeded", "InsufficientFreeAddresses", "ClusterUnreachable");

    UpdateNodegroupVersionResponse roll(UpdateNodegroupVersionRequest request) {
        ClusterState cluster = cloud.cluster(request.clusterName());
        String name = request.nodegroupName();
        NodegroupUpdates updates = new NodegroupUpdates(cloud);
        Nodegroup before = updates.idle(cluster, name, UpdateType.VERSION_UPDATE);
        requireHealthy(before);
        Nodegroup goal = goal(cluster, before, request);
        boolean wasMixed = cluster.mixedGroups.contains(name);
        boolean replacesNodes = before.scalingConfig().desiredSize() > 0
                && (wasMixed || !goal.equals(before) || cloud.has(Quirk.NO_OP_ROLL_REPLACES_NODES));
        Activity activity = !replacesNodes
                ? Activity.NODEGROUP_CONFIG
                : cloud.faults.budgets.has(cluster.name, name)
                        ? Activity.NODEGROUP_BLOCKED_ROLL
                        : Activity.NODEGROUP_ROLL;
        if (replacesNodes && !goal.equals(before)) {
            cluster.mixedGroups.add(name);
        }
        Update update = updates.start(
                cluster,
                before,
                UpdateType.VERSION_UPDATE,
                params(request, goal),
                cloud.settings.duration(activity, Target.ofNodegroup(cluster.name, name)),
                group -> NodegroupUpdates.withoutIssues(group, NodegroupUpdates::isTrace).toBuilder()
                        .version(goal.version())
                        .releaseVersion(goal.releaseVersion())
                        .launchTemplate(goal.launchTemplate())
                        .instanceTypes(goal.instanceTypes())
                        .build(),
                replacesNodes && cloud.has(Quirk.SURGE_SHOWS_IN_SIZES) ? Rolls::surge : UnaryOperator.identity(),
                () -> {
                    Optional<ErrorDetail> failure =
                            replacesNodes ? failure(goal, Boolean.TRUE.equals(request.force())) : Optional.empty();
                    if (failure.isEmpty() || (!wasMixed && cloud.has(Quirk.FAILED_ROLL_RESTORES_NODES))) {
                        cluster.mixedGroups.remove(name);
                    }
                    return failure;
                });
        return UpdateNodegroupVersionResponse.builder().update(update).build();
    }

    private void requireHealthy(Nodegroup group) {
        List<String> tolerated = new ArrayList<>(TOLERATED_ISSUES);
        if (cloud.has(Quirk.TEMPLATE_MISMATCH_ALLOWS_ROLL)) {
            tolerated.add("Ec2LaunchTemplateVersionMismatch");
        }
        if (!group.health().issues().stream()
                .allMatch(issue -> NodegroupUpdates.isTrace(issue) || tolerated.contains(issue.codeAsString()))) {
            throw Refusals.invalidRequest(
                    "Nodegroup health has issues other than [ " + String.join(", ", tolerated) + " ]");
        }
    }

    /** The group as the roll would leave it. */
    private Nodegroup goal(ClusterState cluster, Nodegroup group, UpdateNodegroupVersionRequest request) {
        NodeImages images = new NodeImages(cloud);
        Nodegroup.Builder goal = group.toBuilder();
        boolean typedByTemplate = cluster.groupsTypedByTemplate.contains(group.nodegroupArn());
        Optional<Account.Template> template = Optional.ofNullable(request.launchTemplate())
                .map(reference -> images.template(reference, typedByTemplate ? List.of() : group.instanceTypes()));
        template.ifPresent(each -> {
            require(
                    group.launchTemplate() != null,
                    "A launch template cannot be added to a node group that was created without one");
            require(
                    each.id().equals(group.launchTemplate().id()),
                    "The launch template of a node group cannot be changed, only its version");
            require(
                    (each.data().imageId() != null) == (group.amiType() == AMITypes.CUSTOM),
                    "A launch template version cannot switch a node group between a custom AMI and an EKS optimized AMI");
            goal.launchTemplate(NodeImages.describe(each));
            if (typedByTemplate && group.hasInstanceTypes() && each.data().instanceType() != null) {
                goal.instanceTypes(each.data().instanceTypeAsString());
            }
        });
        if (group.amiType() == AMITypes.CUSTOM) {
            NodeImages.requireNoVersions(request.version(), request.releaseVersion());
            String image = template.orElseThrow(() -> Refusals.invalidParameter(
                            "Launch template details can't be null for Custom ami type node group"))
                    .data()
                    .imageId();
            // EKS cannot see into the image, and takes a new one to suit the control plane.
            return goal.releaseVersion(image)
                    .version(image.equals(group.releaseVersion()) ? group.version() : cluster.version())
                    .build();
        }
        String version = Objects.requireNonNullElse(
                request.version(),
                cloud.has(Quirk.OMITTED_VERSION_MEANS_CLUSTER_VERSION) ? cluster.version() : group.version());
        require(
                version.equals(cluster.version()) || version.equals(group.version()),
                "Nodegroup Kubernetes version should be equal to Cluster kubernetes version " + cluster.version()
                        + " or NodeGroup kubernetes version " + group.version());
        String release = images.release(group.amiTypeAsString(), version, request.releaseVersion());
        require(
                KubernetesVersions.compare(version, group.version()) >= 0
                        || cloud.has(Quirk.NODEGROUP_DOWNGRADE_ALLOWED),
                "Requested Nodegroup Kubernetes version " + version + " is older than the current " + group.version());
        return goal.version(version).releaseVersion(release).build();
    }

    private Optional<ErrorDetail> failure(Nodegroup goal, boolean force) {
        String name = goal.nodegroupName();
        Optional<String> code = cloud.faults.rollFailures.take(goal.clusterName(), name);
        if (code.isEmpty() && !new NodeImages(cloud).nodesCanJoin(goal)) {
            code = Optional.of("NodeCreationFailure");
        }
        if (code.isEmpty() && !force) {
            code = cloud.faults.budgets.take(goal.clusterName(), name);
        }
        return code.map(each -> switch (each) {
            case "PodEvictionFailure" ->
                Updates.error(
                        each,
                        "Reached max retries while trying to evict pods from nodes in node group " + name,
                        IntStream.range(0, Math.min(2, goal.scalingConfig().desiredSize()))
                                .mapToObj(i -> "ip-10-0-" + (i + 1) + "-17.ec2.internal")
                                .toList());
            case "NodeCreationFailure" ->
                Updates.error(
                        each,
                        "Couldn't proceed with upgrade process as new nodes are not joining node group " + name,
                        List.of());
            default -> Updates.error(each, "Node group " + name + " could not be updated", List.of());
        });
    }

    /** Counts one zone per subnet. The MINIMAL strategy terminates first, so it needs no surge. */
    private static Nodegroup surge(Nodegroup group) {
        NodegroupUpdateConfig config = group.updateConfig();
        NodegroupScalingConfig sizes = group.scalingConfig();
        int unavailable = config.maxUnavailable() != null
                ? config.maxUnavailable()
                : sizes.desiredSize() * config.maxUnavailablePercentage() / 100;
        int surge = config.updateStrategy() == NodegroupUpdateStrategies.MINIMAL
                ? 0
                : Math.max(2 * group.subnets().size(), unavailable);
        return group.toBuilder()
                .scalingConfig(sizes.toBuilder()
                        .maxSize(sizes.maxSize() + surge)
                        .desiredSize(sizes.desiredSize() + surge)
                        .build())
                .build();
    }

    /** What was sent, but a template is always given by name, and a request without a version has both filled in. */
    private static Updates.Params params(UpdateNodegroupVersionRequest request, Nodegroup goal) {
        Updates.Params params = new Updates.Params();
        if (goal.amiType() != AMITypes.CUSTOM) {
            params.add(UpdateParamType.VERSION, goal.version())
                    .add(
                            UpdateParamType.RELEASE_VERSION,
                            request.version() == null ? goal.releaseVersion() : request.releaseVersion());
        }
        if (request.launchTemplate() != null) {
            params.add(
                            UpdateParamType.LAUNCH_TEMPLATE_NAME,
                            goal.launchTemplate().name())
                    .add(
                            UpdateParamType.LAUNCH_TEMPLATE_VERSION,
                            goal.launchTemplate().version());
        }
        return params;
    }
}
