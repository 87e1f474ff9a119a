package eksreconciler.plan;

import eksreconciler.plan.live.Catalog;
import eksreconciler.plan.live.Lookup;
import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.NodegroupSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** A catalog that holds what a test puts into it. Anything else is missing, or denied while {@link #denied}. */
public final class FakeCatalog implements Catalog {
    public final Map<String, Subnet> subnets = new HashMap<>();
    public final Map<String, Role> roles = new HashMap<>();

    /** By name or id, a space, and the version or its alias. */
    public final Map<String, Template> templates = new HashMap<>();

    /** By AMI type, a space, and the Kubernetes version. */
    public final Map<String, String> newestReleases = new HashMap<>();

    public final Map<String, List<AddonRelease>> addons = new HashMap<>();

    /** By add-on, a space, and its version. */
    public final Map<String, String> schemas = new HashMap<>();

    public final List<Insight> insights = new ArrayList<>(List.of(new Insight("Cluster health", "PASSING", "")));
    public Set<KubernetesVersion> versions =
            Set.copyOf(KubernetesVersion.of("1.30").through(KubernetesVersion.of("1.35")));
    public boolean denied;

    @Override
    public Lookup<Subnet> subnet(String id) {
        return answer(subnets.get(id));
    }

    @Override
    public Lookup<Role> role(String arn) {
        return answer(roles.get(arn));
    }

    @Override
    public Lookup<Template> launchTemplate(NodegroupSpec.Template template) {
        return answer(templates.get(Objects.requireNonNullElse(template.id(), template.name()) + " "
                + Objects.requireNonNullElse(template.version(), "$Default")));
    }

    @Override
    public Lookup<String> newestRelease(String amiType, KubernetesVersion version) {
        return answer(newestReleases.get(amiType + " " + version));
    }

    @Override
    public Lookup<List<AddonRelease>> addonReleases(String addon) {
        return answer(addons.get(addon));
    }

    @Override
    public Lookup<String> addonSchema(String addon, String version) {
        return answer(schemas.get(addon + " " + version));
    }

    @Override
    public Lookup<Set<KubernetesVersion>> clusterVersions() {
        return answer(versions);
    }

    @Override
    public Lookup<List<Insight>> upgradeInsights(String cluster, KubernetesVersion target) {
        return answer(insights);
    }

    private <T> Lookup<T> answer(T value) {
        return denied ? Lookup.denied("Not allowed.") : Lookup.of(Optional.ofNullable(value));
    }
}
