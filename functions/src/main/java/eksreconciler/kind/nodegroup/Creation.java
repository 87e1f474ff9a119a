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
import eksreconciler.spec.Finding;
import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.ResourceId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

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

    /** A group that existed before is recreated with the settings last seen. If they are unknown, only a person can recreate it. */
    Step create() {
        Optional<Live> lastSeen = LastSeenGroup.of(world, group.id());
        return step(Action.CREATE, group.id(), lastSeen).with(lastSeen.isPresent() ? Risk.NONE : Risk.GUARDED);
    }

    Step successor(ResourceId name, Live old) {
        return step(Action.REPLACE, name, Optional.of(old)).with(Risk.GUARDED);
    }

    private Step step(Action action, ResourceId target, Optional<Live> old) {
        Fields declared = declared(old);
        Fields base = old.map(live -> InheritedFields.inherited(world, group, live))
                .orElseGet(() -> InheritedFields.fallbacks(world, group));
        Fields merged = RequestParts.withoutOtherForms(base, declared).toBuilder()
                .family("", declared.values())
                .build();
        Optional<Catalog.Template> template = RequestParts.template(merged)
                .flatMap(named -> world.catalog().launchTemplate(named).value());
        boolean custom =
                template.map(Catalog.Template::imageId).isPresent() || "CUSTOM".equals(merged.get(Field.AMI_TYPE));

        Fields.Builder fields = merged.toBuilder().remove(Field.INSTANCE_TYPE_ORDER);
        conflictingFields(merged, template, old).stream()
                .filter(field -> !declared.has(field))
                .forEach(fields::remove);
        if (custom) {
            NOT_WITH_CUSTOM_AMI.forEach(fields::remove);
        }
        // A template that cannot be read may name an AMI, and then EKS takes no version. It fills in the cluster's
        // anyway.
        if (template.isEmpty() && RequestParts.template(merged).isPresent()) {
            fields.remove(Field.VERSION);
        }
        Fields sent = withSizes(fields, merged, old);
        // The name tag and the order of instance types are only in the request. Types that the spec declares take
        // precedence.
        Fields ordered = Change.apply(
                        Ownership.nameTag(group.id(), sent).stream().toList(), sent)
                .toBuilder()
                .put(Field.INSTANCE_TYPES, sent.has(Field.INSTANCE_TYPES) ? base.get(Field.INSTANCE_TYPE_ORDER) : null)
                .build();
        return Step.of(
                        group.id(),
                        target,
                        action,
                        CreateRequest.of(world, group, target, ordered),
                        changes(action, sent, old))
                .implying(implied(custom)
                        .family("", sent.values())
                        .put(Field.SPEC_NAME, ordered.get(Field.SPEC_NAME))
                        .build())
                .checking(findings -> new CreateCheck(world, group, findings).creation(sent, custom))
                .checking(findings -> warnOfEarlyAmi(custom, findings));
    }

    /** The inherited fields that EKS would refuse with the launch template and the image that the new group gets. */
    private static List<String> conflictingFields(
            Fields merged, Optional<Catalog.Template> template, Optional<Live> old) {
        List<String> conflictingFields =
                new ArrayList<>(RequestParts.template(merged).isPresent() ? NOT_WITH_TEMPLATE : List.of());
        template.map(Catalog.Template::instanceType).ifPresent(type -> conflictingFields.add(Field.INSTANCE_TYPES));
        if (old.filter(live -> !sameImage(live, merged)).isPresent()) {
            conflictingFields.add(Field.RELEASE);
        }
        return conflictingFields;
    }

    /** We own every key that a step lists as a change. So keys that others set on the old group are copied without being listed. */
    private List<Change> changes(Action action, Fields sent, Optional<Live> old) {
        Fields before = old.map(Live::fields).orElse(Fields.NONE);
        Set<String> ours =
                old.<Set<String>>map(live -> world.record(live.id()).keys()).orElse(Set.of());
        return sent.values().entrySet().stream()
                .map(field -> new Change(field.getKey(), before.get(field.getKey()), field.getValue(), Risk.NONE))
                .filter(change -> !Objects.equals(change.from(), change.to())
                        || ours.contains(change.field())
                        || (action == Action.CREATE && !Field.shared(change.field())))
                .map(change ->
                        action == Action.CREATE ? new Change(change.field(), null, change.to(), Risk.NONE) : change)
                .toList();
    }

    /** EKS's defaults. A declared value is assumed even if it cannot be sent, as preflight has then reported the conflict. */
    private Fields.Builder implied(boolean custom) {
        return Fields.builder()
                .put(Field.VERSION, world.live().version())
                .put(Field.DESIRED_SIZE, 2)
                .put(Field.MIN_SIZE, 1)
                .put(Field.MAX_SIZE, 2)
                .put(Field.AMI_TYPE, custom ? "CUSTOM" : null)
                .family("", DeclaredFields.immutable(group).values());
    }

    private void warnOfEarlyAmi(boolean custom, Consumer<Finding> findings) {
        KubernetesVersion cluster = world.live().version();
        if (custom && world.finalVersion().after(cluster)) {
            findings.accept(Finding.warning(
                    "CUSTOM_AMI_BEFORE_UPGRADE",
                    group.id(),
                    "It is created while the control plane is still on " + cluster
                            + ", and nodes must not be newer than that.",
                    "If its AMI is for a later version, apply the upgrade first and this change afterwards."));
        }
    }

    private Fields declared(Optional<Live> old) {
        KubernetesVersion cluster = world.live().version();
        return DeclaredFields.sizes(DeclaredFields.immutable(group).toBuilder(), group.scalingConfig())
                .family("", DeclaredFields.blocks(group).values())
                .family(Field.LABELS, group.labels())
                .family(Field.TAINTS, DeclaredFields.taints(group))
                .family(Field.TAGS, group.tags())
                .put(Field.TEMPLATE_VERSION, images.templateVersion(out::add).orElse(null))
                .put(Field.VERSION, cluster)
                .put(Field.RELEASE, images.release(cluster, old, out::add).orElse(null))
                .build();
    }

    private static boolean sameImage(Live old, Fields next) {
        return Stream.of(Field.AMI_TYPE, Field.VERSION)
                .allMatch(field -> old.fields().text(field).equals(next.text(field)));
    }

    /** EKS takes all three sizes or none. A successor starts at the old group's live size, not at the spec's desiredSize. */
    private Fields withSizes(Fields.Builder fields, Fields given, Optional<Live> old) {
        if (RequestParts.scaling(given) == null) {
            return fields.build();
        }
        boolean managed = Boolean.TRUE.equals(group.manageDesiredSize())
                && DeclaredFields.sizes(group).has(Field.DESIRED_SIZE);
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
}
