package eksreconciler.plan.live;

import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.NodegroupSpec;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The lookups that preflight makes in EKS, EC2, IAM and SSM. One instance always gives the same answer to the same question. */
public interface Catalog {
    record Subnet(String id, String vpcId, int freeAddresses, boolean isPublic) {}

    record Role(String arn, String trustPolicy) {}

    /** One version of a launch template. {@code forbidden} names the settings in it that EKS refuses. */
    record Template(
            String id,
            String name,
            String version,
            @Nullable String imageId,
            @Nullable String instanceType,
            List<String> forbidden) {}

    record AddonRelease(String version, Set<KubernetesVersion> suits, Set<KubernetesVersion> defaultFor) {}

    /** {@code refreshedAt} is null if EKS did not say. */
    record Insight(
            String name,
            String status,
            String reason,
            @Nullable Instant refreshedAt) {
        public Insight(String name, String status, String reason) {
            this(name, status, reason, null);
        }
    }

    Lookup<Subnet> subnet(String id);

    Lookup<Role> role(String arn);

    /** Whether the subnet's route table leads to an internet gateway. */
    default Lookup<Boolean> routesToInternetGateway(Subnet subnet) {
        return Lookup.of(Optional.empty());
    }

    /** The version may be an alias; omitted, it is the default one. */
    Lookup<Template> launchTemplate(NodegroupSpec.Template template);

    Lookup<String> newestRelease(String amiType, KubernetesVersion version);

    Lookup<List<AddonRelease>> addonReleases(String addon);

    Lookup<String> addonSchema(String addon, String version);

    /** The service accounts to which this version can give a pod identity. */
    default Lookup<Set<String>> addonServiceAccounts(String addon, String version) {
        return Lookup.of(Optional.empty());
    }

    Lookup<Set<KubernetesVersion>> clusterVersions();

    Lookup<List<Insight>> upgradeInsights(String cluster, KubernetesVersion target);
}
