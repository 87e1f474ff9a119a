package eksreconciler.spec;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a person declared for one cluster, with {@code nodegroupDefaults} merged in. Here and in the nested records,
 * null means omitted, and so unmanaged. This is also the stored form, and its JSON is a valid spec.
 */
public record Spec(
        String cluster,
        @Nullable KubernetesVersion version,
        @Nullable String authenticationMode,
        @Nullable List<String> logging,
        List<AccessEntrySpec> accessEntries,
        List<PodIdentitySpec> podIdentityAssociations,
        List<NodegroupSpec> nodegroups,
        List<AddonSpec> addons,
        Policy policy,
        List<Approval> approve) {
    /** The tag that marks what the reconciler owns, which no spec may set. */
    public static final String OWNER_TAG_KEY = "eks-reconciler:owner";
    /** The tag that holds a node group's name in the spec, which no spec may set either. */
    @Internal
    public static final String NAME_TAG_KEY = "eks-reconciler:name";

    public Spec {
        accessEntries = Json.listOrEmpty(accessEntries);
        podIdentityAssociations = Json.listOrEmpty(podIdentityAssociations);
        nodegroups = Json.listOrEmpty(nodegroups);
        addons = Json.listOrEmpty(addons);
        policy = Objects.requireNonNullElse(policy, Policy.DEFAULT);
        approve = Json.listOrEmpty(approve);
    }

    /** A spec that manages nothing. */
    public static Spec empty(String cluster) {
        return new Spec(
                cluster, null, null, null, List.of(), List.of(), List.of(), List.of(), Policy.DEFAULT, List.of());
    }

    public ResourceId id() {
        return new ResourceId(ResourceKind.CLUSTER, cluster);
    }

    /** The cluster and everything declared in it. */
    public Set<ResourceId> declared() {
        Set<ResourceId> ids = new LinkedHashSet<>(List.of(id()));
        accessEntries.forEach(entry -> ids.add(entry.id()));
        podIdentityAssociations.forEach(association -> ids.add(association.id()));
        nodegroups.forEach(group -> ids.add(group.id()));
        addons.forEach(addon -> ids.add(addon.id()));
        return ids;
    }

    public Optional<NodegroupSpec> nodegroup(String name) {
        return nodegroups.stream().filter(group -> group.name().equals(name)).findFirst();
    }

    /** The groups that roll before this one: those in its {@code rollAfter}, those in theirs, and so on. */
    @Internal
    public Set<String> canariesOf(String group) {
        Set<String> canaries = new TreeSet<>();
        Deque<String> unvisited = new ArrayDeque<>(List.of(group));
        while (!unvisited.isEmpty()) {
            nodegroup(unvisited.pop()).map(NodegroupSpec::rollAfter).orElse(List.of()).stream()
                    .filter(canaries::add)
                    .forEach(unvisited::push);
        }
        return canaries;
    }
}
