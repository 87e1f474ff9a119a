package eksreconciler.spec;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A managed node group. The three {@code ObjectNode} blocks have the shape that the EKS API gives them. */
public record NodegroupSpec(
        String name,
        @Nullable String nodeRole,
        @Nullable List<String> subnets,
        @Nullable List<String> instanceTypes,
        @Nullable String amiType,
        @Nullable String capacityType,
        @Nullable Integer diskSize,
        @Nullable RemoteAccess remoteAccess,
        @Nullable Template launchTemplate,
        @Nullable KubernetesVersion version,
        @Nullable String releaseVersion,
        @Nullable Scaling scalingConfig,
        @Nullable Boolean manageDesiredSize,
        @Nullable Map<String, String> labels,
        @Nullable List<Taint> taints,
        @Nullable Map<String, String> tags,
        @Nullable ObjectNode updateConfig,
        @Nullable ObjectNode nodeRepairConfig,
        @Nullable ObjectNode warmPoolConfig,
        @Nullable List<String> rollAfter,
        @Nullable OnCreate onCreate) {
    public record RemoteAccess(
            @Nullable String ec2SshKey, @Nullable List<String> sourceSecurityGroups) {}

    /** Has an id or a name. The version is a number, {@code $Latest} or {@code $Default}. */
    public record Template(
            @Nullable String id,
            @Nullable String name,
            @Nullable String version) {}

    public record Scaling(
            @Nullable Integer minSize,
            @Nullable Integer maxSize,
            @Nullable Integer desiredSize) {}

    public record Taint(String key, @Nullable String value, String effect) {}

    /**
     * Fallbacks that only creation uses. They are never compared, so they cannot cause a replacement.
     *
     * @param privateNetworking picks the cluster's private or public subnets, for a group that names none
     */
    public record OnCreate(
            @Nullable String nodeRole,
            @Nullable Boolean privateNetworking,
            @Nullable List<String> instanceTypes,
            @Nullable String amiType,
            @Nullable Integer diskSize,
            @Nullable RemoteAccess remoteAccess,
            @Nullable Scaling scalingConfig) {}

    public ResourceId id() {
        return new ResourceId(ResourceKind.NODEGROUP, name);
    }
}
