package eksreconciler.spec;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An access entry with its policy associations. */
public record AccessEntrySpec(
        String principalArn,
        @Nullable String type,
        @Nullable String username,
        @Nullable List<String> kubernetesGroups,
        @Nullable List<AccessPolicy> accessPolicies,
        @Nullable Map<String, String> tags) {
    public record AccessPolicy(String policyArn, Scope accessScope) {}

    /** The type is "cluster" or "namespace". */
    public record Scope(String type, @Nullable List<String> namespaces) {}

    public ResourceId id() {
        return new ResourceId(ResourceKind.ACCESS, principalArn);
    }
}
