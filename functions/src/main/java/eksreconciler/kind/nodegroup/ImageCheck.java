package eksreconciler.kind.nodegroup;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Lookup;
import eksreconciler.plan.live.Versions;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.Policy;
import eksreconciler.spec.Spec;
import eksreconciler.spec.rules.SpecRules;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The offline rules on AMIs once more, now with what the spec leaves to EKS, the live group or its launch template. */
final class ImageCheck {
    private final World world;
    private final NodegroupSpec group;

    ImageCheck(World world, NodegroupSpec group) {
        this.world = world;
        this.group = group;
    }

    /** Reports only what the offline rules could not see. Returns false if there is an error, even one that they reported. */
    boolean check(Fields after, List<String> instanceTypes, Consumer<Finding> findings) {
        // An AMI type that will not last through an upgrade is one finding, however many hops follow.
        KubernetesVersion version = Stream.concat(
                        new Images(world, group).declaredVersion().stream(),
                        KubernetesVersion.leading(after.text(Field.VERSION)).stream())
                .max(Comparator.naturalOrder())
                .orElse(world.live().version());
        ObjectNode known = Json.MAPPER
                .createObjectNode()
                .put("name", group.name())
                .put(Field.AMI_TYPE, Objects.requireNonNullElse(after.get(Field.AMI_TYPE), Images.DEFAULT_AMI_TYPE))
                .put(
                        Field.RELEASE,
                        after.text(Field.RELEASE).equals(group.releaseVersion()) ? group.releaseVersion() : null)
                .putPOJO(Field.INSTANCE_TYPES, instanceTypes)
                .putPOJO("warmPoolConfig", group.warmPoolConfig());
        if (known.path(Field.AMI_TYPE).asText().equals("CUSTOM")) {
            return true;
        }
        List<Finding> found = errors(version, Json.MAPPER.convertValue(known, NodegroupSpec.class));
        found.stream().filter(finding -> !seenOffline(finding)).forEach(findings);
        return found.isEmpty();
    }

    /** AWS publishes only its newest release, so a made-up older one cannot be told from a real one. */
    void published(Fields after, Consumer<Finding> findings) {
        String release = after.text(Field.RELEASE);
        if (!release.equals(group.releaseVersion())) {
            return;
        }
        String amiType = Objects.requireNonNullElse(after.get(Field.AMI_TYPE), Images.DEFAULT_AMI_TYPE);
        KubernetesVersion version = KubernetesVersion.leading(after.text(Field.VERSION))
                .orElse(world.live().version());
        Lookup<String> lookup = world.catalog().newestRelease(amiType, version);
        Finding unpublished = Finding.error(
                        "RELEASE_NOT_FOUND",
                        group.id(),
                        release + " is later than the newest release that AWS has published for " + amiType
                                + " on Kubernetes " + version + ".",
                        "Write latest, " + lookup.value().orElse("") + " or an earlier release.")
                .at(Field.RELEASE);
        if (!lookup.missing()
                && lookup.orReport(findings, unpublished)
                        .filter(newest -> later(release, newest, amiType))
                        .isPresent()) {
            findings.accept(unpublished);
        }
    }

    /** After the dash, Amazon Linux has a date, and Bottlerocket a commit id that has no order. */
    private static boolean later(String release, String newest, String amiType) {
        String[] ours = release.split("-", 2);
        String[] theirs = newest.split("-", 2);
        return Versions.compare(ours[0], theirs[0]) > 0
                || (!amiType.startsWith("BOTTLEROCKET")
                        && Versions.compare(ours[ours.length - 1], theirs[theirs.length - 1]) > 0);
    }

    private boolean seenOffline(Finding finding) {
        return errors(world.spec().version(), group).stream()
                .anyMatch(seen -> seen.code().equals(finding.code()) && Objects.equals(seen.field(), finding.field()));
    }

    private List<Finding> errors(@Nullable KubernetesVersion version, NodegroupSpec alone) {
        Spec spec = new Spec(
                world.cluster(),
                version,
                null,
                null,
                List.of(),
                List.of(),
                List.of(alone),
                List.of(),
                Policy.DEFAULT,
                List.of());
        return SpecRules.check(spec, (word, known) -> Optional.empty()).stream()
                .filter(Finding::blocks)
                .toList();
    }
}
