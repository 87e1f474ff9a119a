package eksreconciler.kind.nodegroup;

import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.spec.NodegroupSpec;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A node group's spec as {@link Fields}, sorted by what it takes to change them. */
final class DeclaredFields {
    private DeclaredFields() {}

    /** Only a replacement changes these. */
    static Fields immutable(NodegroupSpec group) {
        Fields.Builder fields = Fields.builder()
                .put(Field.NODE_ROLE, group.nodeRole())
                .list(Field.SUBNETS, group.subnets())
                .list(Field.INSTANCE_TYPES, group.instanceTypes())
                .put(Field.AMI_TYPE, group.amiType())
                .put(Field.CAPACITY_TYPE, group.capacityType())
                .put(Field.DISK_SIZE, group.diskSize());
        if (group.launchTemplate() != null) {
            fields.put(Field.TEMPLATE_ID, group.launchTemplate().id())
                    .put(Field.TEMPLATE_NAME, group.launchTemplate().name());
        }
        return remoteAccess(fields, group.remoteAccess()).build();
    }

    static Fields.Builder remoteAccess(Fields.Builder fields, NodegroupSpec.@Nullable RemoteAccess access) {
        return access == null
                ? fields
                : fields.put(Field.SSH_KEY, access.ec2SshKey()).list(Field.SSH_SOURCES, access.sourceSecurityGroups());
    }

    static Fields.Builder sizes(Fields.Builder fields, NodegroupSpec.@Nullable Scaling sizes) {
        return sizes == null
                ? fields
                : fields.put(Field.MIN_SIZE, sizes.minSize())
                        .put(Field.MAX_SIZE, sizes.maxSize())
                        .put(Field.DESIRED_SIZE, sizes.desiredSize());
    }

    static Fields sizes(NodegroupSpec group) {
        return sizes(Fields.builder(), group.scalingConfig()).build();
    }

    /** Whether the spec that is being replaced had other values. A group that is new to the spec has not been edited. */
    static Fields previousSizes(World world, NodegroupSpec group) {
        return sizes(world.previousSpec().nodegroup(group.name()).orElse(group));
    }

    static Fields blocks(NodegroupSpec group) {
        return Fields.builder()
                .block(Field.UPDATE_CONFIG, group.updateConfig())
                .block(Field.REPAIR_CONFIG, group.nodeRepairConfig())
                .block(Field.WARM_POOL_CONFIG, group.warmPoolConfig())
                .build();
    }

    static @Nullable Map<String, String> taints(NodegroupSpec group) {
        if (group.taints() == null) {
            return null;
        }
        Map<String, String> taints = new TreeMap<>();
        group.taints()
                .forEach(taint ->
                        taints.put(taint.key() + ":" + taint.effect(), Objects.requireNonNullElse(taint.value(), "")));
        return taints;
    }
}
