package eksreconciler.spec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An EKS add-on.
 *
 * @param version a pin, {@code default} or {@code latest}
 * @param configurationValues already parsed, if the spec gave it as text
 * @param serviceAccountRoleArn text, or a JSON null to take the role away
 * @param preserve whether a delete leaves the software running; true if omitted
 */
public record AddonSpec(
        String name,
        @Nullable String version,
        @Nullable ObjectNode configurationValues,
        @Nullable JsonNode serviceAccountRoleArn,
        @Nullable List<PodIdentity> podIdentityAssociations,
        @Nullable String resolveConflicts,
        @Nullable NamespaceConfig namespaceConfig,
        @Nullable Boolean preserve,
        @Nullable Map<String, String> tags) {
    public record PodIdentity(String serviceAccount, String roleArn) {}

    public record NamespaceConfig(String namespace) {}

    public ResourceId id() {
        return new ResourceId(ResourceKind.ADDON, name);
    }
}
