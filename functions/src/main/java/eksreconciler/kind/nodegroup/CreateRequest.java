package eksreconciler.kind.nodegroup;

import eksreconciler.plan.Ownership;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.ResourceId;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.CreateNodegroupRequest;

/** CreateNodegroup's request, built from {@link Fields}. */
final class CreateRequest {
    private CreateRequest() {}

    static CreateNodegroupRequest of(World world, NodegroupSpec group, ResourceId target, Fields fields) {
        CreateNodegroupRequest.Builder request = CreateNodegroupRequest.builder()
                .clusterName(world.cluster())
                .nodegroupName(target.name())
                .nodeRole(fields.get(Field.NODE_ROLE))
                .subnets(fields.list(Field.SUBNETS))
                .instanceTypes(instanceTypes(group, fields))
                .amiType(fields.get(Field.AMI_TYPE))
                .capacityType(fields.get(Field.CAPACITY_TYPE))
                .diskSize(fields.has(Field.DISK_SIZE) ? fields.number(Field.DISK_SIZE) : null)
                .launchTemplate(RequestParts.launchTemplate(fields))
                .version(fields.get(Field.VERSION))
                .releaseVersion(fields.get(Field.RELEASE))
                .scalingConfig(RequestParts.scaling(fields))
                .labels(fields.family(Field.LABELS).isEmpty() ? null : fields.family(Field.LABELS))
                .taints(RequestParts.taints(fields.family(Field.TAINTS)))
                .updateConfig(RequestParts.updateConfig(fields))
                .nodeRepairConfig(RequestParts.repairConfig(fields))
                // EKS describes no pool that is turned off, and may not take one.
                .warmPoolConfig(
                        "false".equals(fields.get(Field.WARM_POOL_CONFIG + "enabled"))
                                ? null
                                : RequestParts.warmPoolConfig(fields))
                .tags(Ownership.tags(world, fields.family(Field.TAGS)));
        if (fields.has(Field.SSH_KEY)) {
            List<String> sources = fields.list(Field.SSH_SOURCES);
            request.remoteAccess(access -> access.ec2SshKey(fields.get(Field.SSH_KEY))
                    .sourceSecurityGroups(sources.isEmpty() ? null : sources));
        }
        return request.build();
    }

    /** The spec's order is kept: on demand, it is the order of preference. */
    private static @Nullable List<String> instanceTypes(NodegroupSpec group, Fields fields) {
        List<String> types = Objects.requireNonNullElse(group.instanceTypes(), fields.list(Field.INSTANCE_TYPES));
        return types.isEmpty() ? null : types;
    }
}
