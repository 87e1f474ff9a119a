package eksreconciler.spec;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A pod identity association that no add-on owns. */
public record PodIdentitySpec(
        String namespace,
        String serviceAccount,
        String roleArn,
        @Nullable String targetRoleArn,
        @Nullable Boolean disableSessionTags,
        @Nullable Map<String, String> tags) {
    public ResourceId id() {
        return ResourceId.podIdentity(namespace, serviceAccount);
    }
}
