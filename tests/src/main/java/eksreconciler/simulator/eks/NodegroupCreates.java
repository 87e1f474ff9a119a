package eksreconciler.simulator.eks;

import static eksreconciler.simulator.eks.Refusals.require;

import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Quirk;
import eksreconciler.simulator.account.Account;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import software.amazon.awssdk.services.eks.model.AMITypes;
import software.amazon.awssdk.services.eks.model.AutoScalingGroup;
import software.amazon.awssdk.services.eks.model.CapacityTypes;
import software.amazon.awssdk.services.eks.model.CreateNodegroupRequest;
import software.amazon.awssdk.services.eks.model.NodeRepairConfig;
import software.amazon.awssdk.services.eks.model.Nodegroup;
import software.amazon.awssdk.services.eks.model.NodegroupScalingConfig;
import software.amazon.awssdk.services.eks.model.NodegroupStatus;

/** Checks a CreateNodegroup request and fills in what EKS fills in. */
record NodegroupCreates(Cloud cloud) {
    private static final Pattern NAME = Pattern.compile("[0-9A-Za-z][\\w-]{0,62}");

    Nodegroup draft(ClusterState cluster, CreateNodegroupRequest request) {
        String name = request.nodegroupName();
        require(
                name != null && NAME.matcher(name).matches(),
                "The nodegroup name parameter contains invalid characters. It should begin with letter or digit, have at most 63 characters, and can have any of the following: letters, digits, hyphens and underscores.");
        NodegroupRules rules = new NodegroupRules(cloud);
        NodegroupScalingConfig sizes = Objects.requireNonNullElseGet(
                request.scalingConfig(),
                () -> NodegroupScalingConfig.builder()
                        .minSize(1)
                        .maxSize(2)
                        .desiredSize(2)
                        .build());
        require(
                sizes.minSize() != null && sizes.maxSize() != null && sizes.desiredSize() != null,
                "minSize, maxSize and desiredSize must all be specified in scalingConfig");
        rules.scaling(sizes);
        rules.labels(request.labels());
        rules.taints(request.taints());
        rules.repair(request.nodeRepairConfig());
        Tagging.validate(request.tags());
        require(request.instanceTypes().size() <= 20, "At most 20 instance types can be specified");
        require(
                request.capacityType() != CapacityTypes.UNKNOWN_TO_SDK_VERSION,
                "Invalid capacity type " + request.capacityTypeAsString());
        require(
                request.amiType() != AMITypes.UNKNOWN_TO_SDK_VERSION,
                "AMI type " + request.amiTypeAsString() + " is not valid");
        requirePlacement(cluster, request);
        String id = cloud.newId();
        Nodegroup.Builder group = Nodegroup.builder()
                .clusterName(cluster.name)
                .nodegroupName(name)
                .nodegroupArn(Arns.EKS_PREFIX + "nodegroup/" + cluster.name + "/" + name + "/" + id)
                .version(cluster.version())
                .createdAt(cloud.timestamp())
                .modifiedAt(cloud.timestamp())
                .status(NodegroupStatus.CREATING)
                .capacityType(Objects.requireNonNullElse(request.capacityType(), CapacityTypes.ON_DEMAND))
                .scalingConfig(sizes)
                .subnets(unordered(request.subnets()))
                .remoteAccess(request.remoteAccess())
                .nodeRole(request.nodeRole())
                .labels(new TreeMap<>(request.labels()))
                .taints(request.taints().isEmpty() ? null : unordered(request.taints()))
                .resources(resources -> resources.autoScalingGroups(AutoScalingGroup.builder()
                        .name("eks-" + name + "-" + id)
                        .build()))
                .health(health -> health.issues(List.of()))
                .updateConfig(rules.updateConfig(request.updateConfig(), sizes.maxSize()))
                .nodeRepairConfig(
                        request.nodeRepairConfig() == null && cloud.has(Quirk.DEFAULT_SETTINGS_READ_BACK)
                                ? NodeRepairConfig.builder().enabled(false).build()
                                : request.nodeRepairConfig())
                .warmPoolConfig(request.warmPoolConfig())
                .tags(new TreeMap<>(request.tags()));
        return withMachines(group, cluster, request).build();
    }

    private void requirePlacement(ClusterState cluster, CreateNodegroupRequest request) {
        require(!request.subnets().isEmpty(), "subnets is required");
        new CallerRights(cloud).require("ec2:DescribeSubnets");
        new CallerRights(cloud).require("iam:GetRole");
        String vpc = cluster.cluster().resourcesVpcConfig().vpcId();
        require(
                Clusters.subnets(cloud, request.subnets()).stream()
                        .allMatch(subnet -> subnet.vpcId().equals(vpc)),
                "Subnets specified must belong to the VPC of the cluster: " + vpc);
        String role = request.nodeRole();
        require(
                role != null && role.startsWith("arn:") && role.contains(":role/"),
                "nodeRole must be the ARN of an IAM role");
        require(
                cloud.has(Quirk.NEW_NODE_ROLE_FAILS_CREATE_LATER)
                        ? cloud.account().role(role).isPresent()
                        : cloud.seesRole(role),
                "The role " + role + " provided in the request does not exist");
        require(
                cloud.account().role(role).orElseThrow().trustedServices().contains("ec2.amazonaws.com"),
                "Following required service principals [ec2.amazonaws.com] were not found in the trust relationships of nodeRole "
                        + role);
    }

    private Nodegroup.Builder withMachines(
            Nodegroup.Builder group, ClusterState cluster, CreateNodegroupRequest request) {
        NodeImages images = new NodeImages(cloud);
        Optional<Account.Template> template = Optional.ofNullable(request.launchTemplate())
                .map(reference -> images.template(reference, request.instanceTypes()));
        String amiType = Objects.requireNonNullElse(
                request.amiTypeAsString(),
                KubernetesVersions.minor(cluster.version()) >= 30 ? "AL2023_x86_64_STANDARD" : "AL2_x86_64");
        if (template.isPresent()) {
            require(request.diskSize() == null, "Disk size must be specified within the launch template.");
            require(
                    request.remoteAccess() == null,
                    "Remote access configuration cannot be specified with a launch template.");
            group.launchTemplate(NodeImages.describe(template.get()));
        } else {
            group.diskSize(Objects.requireNonNullElse(request.diskSize(), amiType.startsWith("WINDOWS") ? 50 : 20));
        }
        if (template.map(each -> each.data().instanceType()).isEmpty()) {
            group.instanceTypes(
                    request.instanceTypes().isEmpty() ? List.of("t3.medium") : unordered(request.instanceTypes()));
        } else {
            cluster.groupsTypedByTemplate.add(group.build().nodegroupArn());
            if (cloud.has(Quirk.TEMPLATE_INSTANCE_TYPE_READS_BACK)) {
                group.instanceTypes(template.orElseThrow().data().instanceTypeAsString());
            }
        }
        new NodegroupRules(cloud).warmPool(request.warmPoolConfig(), amiType);
        Optional<String> image = template.map(each -> each.data().imageId());
        if (image.isPresent()) {
            require(
                    request.amiType() == null || request.amiType() == AMITypes.CUSTOM,
                    "You cannot specify an AMI Type other than CUSTOM, when specifying an image id in your launch template.");
            NodeImages.requireNoVersions(request.version(), request.releaseVersion());
            return group.amiType(AMITypes.CUSTOM).releaseVersion(image.get());
        }
        require(
                request.amiType() != AMITypes.CUSTOM,
                "Launch template details can't be null for Custom ami type node group");
        require(
                request.version() == null || request.version().equals(cluster.version()),
                "Nodegroup Kubernetes version should be equal to Cluster kubernetes version " + cluster.version());
        return group.amiType(amiType)
                .releaseVersion(images.release(amiType, cluster.version(), request.releaseVersion()));
    }

    /** EKS does not promise to keep a list's order. */
    private <T> List<T> unordered(List<T> given) {
        List<T> list = new ArrayList<>(given);
        if (cloud.has(Quirk.LISTS_READ_BACK_REVERSED)) {
            Collections.reverse(list);
        }
        return list;
    }
}
