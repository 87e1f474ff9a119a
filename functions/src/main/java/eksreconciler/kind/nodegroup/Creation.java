package eksreconciler.kind.nodegroup;

import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Ownership;
import eksreconciler.plan.Proposals;
import eksreconciler.plan.Risk;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Catalog;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.ResourceId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.CreateNodegroupRequest;

/** The call that creates a group, or a successor that takes from the old group whatever the spec leaves open. */
final class Creation {
    private static final List<String> NOT_WITH_TEMPLATE = List.of(Field.DISK_SIZE, Field.SSH_KEY, Field.SSH_SOURCES);
    private static final List<String> NOT_WITH_CUSTOM_AMI = List.of(Field.AMI_TYPE, Field.VERSION, Field.RELEASE);

    private final World world;
    private final NodegroupSpec group;
    private final Proposals out;
    private final Images images;

    Creation(World world, NodegroupSpec group, Proposals out) {
        this.world = world;
        this.group = group;
        this.out = out;
        images = new Images(world, group);
    }

    Step step(ResourceId target, Optional<Live> old) {
        Fields declared = declared(old);
        Fields merged = Shapes.withoutRivals(old.map(this::inherited).orElseGet(this::fallbacks), declared).toBuilder()
                .family("", declared.values())
                .build();
        Optional<Catalog.Template> template = Shapes.template(merged)
                .flatMap(named -> world.catalog().launchTemplate(named).value());
        boolean custom =
                template.map(Catalog.Template::imageId).isPresent() || "CUSTOM".equals(merged.get(Field.AMI_TYPE));

        Fields.Builder fields = merged.toBuilder();
        List<String> excluded = new ArrayList<>(Shapes.template(merged).isPresent() ? NOT_WITH_TEMPLATE : List.of());
        template.map(Catalog.Template::instanceType).ifPresent(type -> excluded.add(Field.INSTANCE_TYPES));
        if (old.filter(live -> !sameImage(live, merged)).isPresent()) {
            excluded.add(Field.RELEASE);
        }
        excluded.stream().filter(field -> !declared.has(field)).forEach(fields::remove);
        if (custom) {
            NOT_WITH_CUSTOM_AMI.forEach(fields::remove);
        }
        Fields sent = sized(fields, merged, old);

        // What the spec declares is assumed even where it is not sent, as preflight has then reported the clash.
        Fields.Builder implied = Fields.builder()
                .put(Field.VERSION, world.live().version())
                .put(Field.DESIRED_SIZE, 2)
                .put(Field.MIN_SIZE, 1)
                .put(Field.MAX_SIZE, 2)
                .put(Field.AMI_TYPE, custom ? "CUSTOM" : null)
                .family("", Declared.immutable(group).values());
        Fields before = old.map(Live::fields).orElse(Fields.NONE);
        List<Change> changes = new ArrayList<>();
        Fields.Builder kept = Fields.builder();
        sent.values().forEach((field, value) -> {
            // Keys that others set on the old group are carried over without becoming ours.
            if (value.equals(before.get(field))
                    && !(Field.shared(field)
                            && world.record(old.orElseThrow().id()).keys().contains(field))) {
                kept.put(field, value);
            } else {
                changes.add(new Change(field, before.get(field), value, Risk.NONE));
            }
        });
        return Step.of(
                        group.id(),
                        target,
                        old.isPresent() ? Action.REPLACE : Action.CREATE,
                        request(target, sent),
                        changes)
                .implying(implied.family("", kept.build().values()).build())
                .checking(findings -> new Preflight(world, group, findings).creation(sent, custom));
    }

    private Fields declared(Optional<Live> old) {
        KubernetesVersion cluster = world.live().version();
        return Declared.sizes(Declared.immutable(group).toBuilder(), group.scalingConfig())
                .family("", Declared.blocks(group).values())
                .family(Field.LABELS, group.labels())
                .family(Field.TAINTS, Declared.taints(group))
                .family(Field.TAGS, group.tags())
                .put(Field.TEMPLATE_VERSION, images.templateVersion(out::add).orElse(null))
                .put(Field.VERSION, cluster)
                .put(Field.RELEASE, images.release(cluster, old, out::add).orElse(null))
                .build();
    }

    private Fields inherited(Live old) {
        Fields.Builder fields = old.fields().toBuilder().remove(Field.OWNER);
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
        Fields template = Declared.immutable(group);
        if (Stream.of(Field.TEMPLATE_ID, Field.TEMPLATE_NAME)
                .anyMatch(field -> template.has(field)
                        && !template.text(field).equals(old.fields().get(field)))) {
            fields.remove(Field.TEMPLATE_ID).remove(Field.TEMPLATE_NAME).remove(Field.TEMPLATE_VERSION);
        }
        if (old.customAmi()) {
            fields.remove(Field.AMI_TYPE).remove(Field.RELEASE);
        }
        return fields.build();
    }

    private Fields fallbacks() {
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
        return Declared.sizes(Declared.remoteAccess(fields, given.remoteAccess()), given.scalingConfig())
                .build();
    }

    private static boolean sameImage(Live old, Fields next) {
        return Stream.of(Field.AMI_TYPE, Field.VERSION)
                .allMatch(field -> old.fields().text(field).equals(next.text(field)));
    }

    /** EKS takes all three sizes or none. A successor starts at the live size, whatever the spec started the first at. */
    private Fields sized(Fields.Builder fields, Fields given, Optional<Live> old) {
        if (Shapes.scaling(given) == null) {
            return fields.build();
        }
        boolean managed = Boolean.TRUE.equals(group.manageDesiredSize())
                && Declared.sizes(group).has(Field.DESIRED_SIZE);
        int wanted = old.filter(live -> !managed)
                .map(Live::fields)
                .or(() -> Optional.of(given).filter(sizes -> sizes.has(Field.DESIRED_SIZE)))
                .map(sizes -> sizes.number(Field.DESIRED_SIZE))
                .orElse(given.has(Field.MIN_SIZE) ? given.number(Field.MIN_SIZE) : 1);
        int min = given.has(Field.MIN_SIZE) ? given.number(Field.MIN_SIZE) : Math.min(1, wanted);
        int max = given.has(Field.MAX_SIZE) ? given.number(Field.MAX_SIZE) : Math.max(1, Math.max(min, wanted));
        return fields.put(Field.MIN_SIZE, min)
                .put(Field.MAX_SIZE, max)
                .put(Field.DESIRED_SIZE, Math.max(min, Math.min(max, wanted)))
                .build();
    }

    private CreateNodegroupRequest request(ResourceId target, Fields fields) {
        CreateNodegroupRequest.Builder request = CreateNodegroupRequest.builder()
                .clusterName(world.cluster())
                .nodegroupName(target.name())
                .nodeRole(fields.get(Field.NODE_ROLE))
                .subnets(fields.list(Field.SUBNETS))
                .instanceTypes(instanceTypes(fields))
                .amiType(fields.get(Field.AMI_TYPE))
                .capacityType(fields.get(Field.CAPACITY_TYPE))
                .diskSize(fields.has(Field.DISK_SIZE) ? fields.number(Field.DISK_SIZE) : null)
                .launchTemplate(Shapes.launchTemplate(fields))
                .version(fields.get(Field.VERSION))
                .releaseVersion(fields.get(Field.RELEASE))
                .scalingConfig(Shapes.scaling(fields))
                .labels(fields.family(Field.LABELS).isEmpty() ? null : fields.family(Field.LABELS))
                .taints(Shapes.taints(fields.family(Field.TAINTS)))
                .updateConfig(Shapes.updateConfig(fields))
                .nodeRepairConfig(Shapes.repairConfig(fields))
                .warmPoolConfig(Shapes.warmPoolConfig(fields))
                .tags(Ownership.tags(world, fields.family(Field.TAGS)));
        if (fields.has(Field.SSH_KEY)) {
            List<String> sources = fields.list(Field.SSH_SOURCES);
            request.remoteAccess(access -> access.ec2SshKey(fields.get(Field.SSH_KEY))
                    .sourceSecurityGroups(sources.isEmpty() ? null : sources));
        }
        return request.build();
    }

    /** The spec's order is kept: on demand, it is the order of preference. */
    private @Nullable List<String> instanceTypes(Fields fields) {
        List<String> types = Objects.requireNonNullElse(group.instanceTypes(), fields.list(Field.INSTANCE_TYPES));
        return types.isEmpty() ? null : types;
    }
}
