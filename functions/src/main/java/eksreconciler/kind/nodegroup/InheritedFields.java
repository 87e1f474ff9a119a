package eksreconciler.kind.nodegroup;

import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.NodegroupSpec;
import java.util.Map;
import java.util.stream.Stream;

/** Where a new group gets the fields that its spec leaves out. */
final class InheritedFields {
    private InheritedFields() {}

    /** A successor inherits the old group's settings, except for the keys that we set there: the spec decides those. */
    static Fields inherited(World world, NodegroupSpec group, Live old) {
        Fields.Builder fields = LastSeenGroup.settings(old).toBuilder();
        Map<String, Boolean> managed = Map.of(
                Field.LABELS,
                group.labels() != null,
                Field.TAINTS,
                group.taints() != null,
                Field.TAGS,
                group.tags() != null);
        world.record(old.id()).keys().stream()
                .filter(key -> managed.getOrDefault(key.substring(0, key.indexOf('.') + 1), false))
                .forEach(fields::remove);
        Fields template = DeclaredFields.immutable(group);
        if (Stream.of(Field.TEMPLATE_ID, Field.TEMPLATE_NAME)
                        .anyMatch(field -> template.has(field)
                                && !template.text(field).equals(old.fields().get(field)))
                || Replacement.templateMadeAgain(world, group, old).isPresent()) {
            fields.remove(Field.TEMPLATE_ID).remove(Field.TEMPLATE_NAME).remove(Field.TEMPLATE_VERSION);
        }
        // EKS describes a warm pool that is turned off, and there is nothing in that to send.
        if ("false".equals(old.fields().get(Field.WARM_POOL_CONFIG + "enabled")) && group.warmPoolConfig() == null) {
            old.fields()
                    .family(Field.WARM_POOL_CONFIG)
                    .keySet()
                    .forEach(key -> fields.remove(Field.WARM_POOL_CONFIG + key));
        }
        if (old.customAmi()) {
            fields.remove(Field.AMI_TYPE).remove(Field.RELEASE);
        }
        return fields.build();
    }

    /** An eksctl file's defaults, which hold only at creation. */
    static Fields fallbacks(World world, NodegroupSpec group) {
        NodegroupSpec.OnCreate given = group.onCreate();
        if (given == null) {
            return Fields.NONE;
        }
        Fields.Builder fields = Fields.builder()
                .put(Field.NODE_ROLE, given.nodeRole())
                .list(Field.INSTANCE_TYPES, given.instanceTypes())
                .put(Field.AMI_TYPE, given.amiType())
                .put(Field.DISK_SIZE, given.diskSize());
        Boolean hidden = given.privateNetworking();
        if (hidden != null && group.subnets() == null) {
            fields.list(
                    Field.SUBNETS,
                    world.live().cluster().fields().list(Field.SUBNETS).stream()
                            .filter(id -> world.catalog()
                                    .subnet(id)
                                    .value()
                                    .filter(subnet -> subnet.isPublic() != hidden)
                                    .isPresent())
                            .toList());
        }
        return DeclaredFields.sizes(DeclaredFields.remoteAccess(fields, given.remoteAccess()), given.scalingConfig())
                .build();
    }
}
