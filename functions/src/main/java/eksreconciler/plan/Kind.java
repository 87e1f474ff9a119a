package eksreconciler.plan;

import eksreconciler.spec.Internal;
import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.ResourceId;
import java.util.Map;

/** The rules for one kind of resource. Kinds never import each other; {@link StepOrder} orders their steps. */
public interface Kind {
    /** Proposes each resource's next steps in the order they should be taken, aiming at the live cluster version. */
    void propose(World world, Proposals out);

    /** What the spec's aliases mean now, by {@link #pinKey}. One that cannot be resolved is left out. */
    default Map<String, String> resolve(World world) {
        return Map.of();
    }

    /** Whether what a person was told when they approved this request is still true. If not, they are asked again. */
    @Internal
    default boolean approvalHolds(RequestedChange request, World world) {
        return true;
    }

    static String pinKey(ResourceId id, String field) {
        return id + " " + field;
    }

    static String pinKey(ResourceId id, String field, KubernetesVersion version) {
        return pinKey(id, field) + " for " + version;
    }
}
