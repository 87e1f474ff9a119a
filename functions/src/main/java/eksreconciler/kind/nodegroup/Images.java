package eksreconciler.kind.nodegroup;

import eksreconciler.plan.Kind;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.Finding;
import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.NodegroupSpec;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a group's nodes should run: its launch template version and AMI release, with aliases resolved. */
final class Images {
    static final String DEFAULT_AMI_TYPE = "AL2023_x86_64_STANDARD";

    private final World world;
    private final NodegroupSpec group;

    Images(World world, NodegroupSpec group) {
        this.world = world;
        this.group = group;
    }

    /** The group's own Kubernetes version, or else the spec's. */
    Optional<KubernetesVersion> declaredVersion() {
        return Optional.ofNullable(group.version() == null ? world.spec().version() : group.version());
    }

    Map<String, String> resolve(Optional<Live> live) {
        Map<String, String> pins = new TreeMap<>();
        aliasedTemplate()
                .flatMap(template -> world.catalog().launchTemplate(template).value())
                .ifPresent(template -> pins.put(Kind.pinKey(group.id(), Field.TEMPLATE_VERSION), template.version()));
        if ("latest".equals(group.releaseVersion())) {
            Set<KubernetesVersion> crossed =
                    new TreeSet<>(world.live().version().through(world.finalVersion()));
            live.flatMap(Live::version).ifPresent(crossed::add);
            for (KubernetesVersion version : crossed) {
                world.catalog()
                        .newestRelease(amiType(live), version)
                        .value()
                        .ifPresent(release -> pins.put(Kind.pinKey(group.id(), Field.RELEASE, version), release));
            }
        }
        return pins;
    }

    Optional<String> templateVersion(Consumer<Finding> findings) {
        Optional<NodegroupSpec.Template> alias = aliasedTemplate();
        if (alias.isEmpty()) {
            return Optional.ofNullable(group.launchTemplate()).map(NodegroupSpec.Template::version);
        }
        Optional<String> pin = world.pin(Kind.pinKey(group.id(), Field.TEMPLATE_VERSION));
        if (pin.isEmpty()) {
            findings.accept(world.catalog()
                    .launchTemplate(alias.get())
                    .denial()
                    .map(reason -> unresolved(alias.get().version(), reason, Field.TEMPLATE_VERSION))
                    .orElseGet(() -> TemplateCheck.notFound(group.id(), alias.get())));
        }
        return pin;
    }

    /** If so, {@link #templateVersion} reports why. */
    boolean templateUnresolved() {
        return aliasedTemplate().isPresent() && templateVersion(finding -> {}).isEmpty();
    }

    /** The release for nodes on {@code version}. A pin is meant for the last version, not for a hop on the way. */
    Optional<String> release(KubernetesVersion version, Optional<Live> live, Consumer<Finding> findings) {
        String declared = group.releaseVersion();
        if (declared == null) {
            return Optional.empty();
        }
        if (declared.equals("latest")) {
            Optional<String> pin = world.pin(Kind.pinKey(group.id(), Field.RELEASE, version));
            if (pin.isEmpty() && world.stance().request().isPresent()) {
                String reason = world.catalog()
                        .newestRelease(amiType(live), version)
                        .denial()
                        .orElse("AWS publishes no newest release for " + amiType(live) + " on Kubernetes " + version);
                findings.accept(unresolved("latest", reason, Field.RELEASE));
            }
            return pin;
        }
        return Optional.of(declared)
                .filter(pin -> version.equals(declaredVersion().orElse(version)));
    }

    private Optional<NodegroupSpec.Template> aliasedTemplate() {
        return Optional.ofNullable(group.launchTemplate())
                .filter(template ->
                        template.version() != null && template.version().startsWith("$"));
    }

    private String amiType(Optional<Live> live) {
        return Optional.ofNullable(group.amiType())
                .or(() -> live.map(found -> found.fields().get(Field.AMI_TYPE)))
                .or(() -> Optional.ofNullable(group.onCreate()).map(NodegroupSpec.OnCreate::amiType))
                .orElse(DEFAULT_AMI_TYPE);
    }

    private Finding unresolved(@Nullable String alias, String reason, String field) {
        return Finding.error(
                        "ALIAS_UNRESOLVED",
                        group.id(),
                        "Could not tell what " + alias + " means: " + reason,
                        "Name a fixed version, or allow the read if it was denied.")
                .at(field);
    }
}
