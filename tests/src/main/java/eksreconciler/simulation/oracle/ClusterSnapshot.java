package eksreconciler.simulation.oracle;

import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Simulator;
import eksreconciler.simulator.eks.Truth;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.eks.model.AccessEntry;
import software.amazon.awssdk.services.eks.model.Addon;
import software.amazon.awssdk.services.eks.model.Cluster;
import software.amazon.awssdk.services.eks.model.LogSetup;
import software.amazon.awssdk.services.eks.model.Nodegroup;

/** Everything in a cluster at one moment, from the simulator's truth. */
public record ClusterSnapshot(List<ResourceSnapshot> things) {
    public static ClusterSnapshot of(Simulator eks) {
        return of(eks.truth(), DesiredState.NAME);
    }

    public static ClusterSnapshot of(Truth truth, String cluster) {
        List<ResourceSnapshot> things = new ArrayList<>();
        truth.cluster(cluster).map(ClusterSnapshot::cluster).ifPresent(things::add);
        truth.nodegroups(cluster).stream().map(ClusterSnapshot::group).forEach(things::add);
        truth.addons(cluster).stream().map(ClusterSnapshot::addon).forEach(things::add);
        truth.accessEntries(cluster).stream().map(entry -> entry(truth, entry)).forEach(things::add);
        truth.podIdentityAssociations(cluster).forEach(association -> {
            SortedMap<String, String> fields = tagged(association.tags());
            fields.put("roleArn", association.roleArn());
            things.add(new ResourceSnapshot(
                    "podidentity/" + association.namespace() + "/" + association.serviceAccount(),
                    association.associationArn(),
                    "ACTIVE",
                    fields));
        });
        return new ClusterSnapshot(things);
    }

    /** Those that a spec calls by this name. */
    public List<ResourceSnapshot> named(String resource) {
        return things.stream()
                .filter(thing -> ResourceSnapshot.declaredAs(thing.resource()).equals(resource))
                .toList();
    }

    public Optional<ResourceSnapshot> find(String resource) {
        return things.stream()
                .filter(thing -> thing.resource().equals(resource))
                .findFirst();
    }

    private static ResourceSnapshot cluster(Cluster cluster) {
        SortedMap<String, String> fields = tagged(cluster.tags());
        fields.put("version", cluster.version());
        fields.put("authenticationMode", cluster.accessConfig().authenticationModeAsString());
        fields.put(
                "logging",
                cluster.logging().clusterLogging().stream()
                        .filter(LogSetup::enabled)
                        .flatMap(setup -> setup.typesAsStrings().stream())
                        .sorted()
                        .collect(Collectors.joining(",")));
        return new ResourceSnapshot("cluster/" + cluster.name(), cluster.arn(), cluster.statusAsString(), fields);
    }

    private static ResourceSnapshot group(Nodegroup group) {
        SortedMap<String, String> fields = tagged(group.tags());
        fields.put("version", group.version());
        fields.put("release", group.releaseVersion());
        fields.put("capacityType", group.capacityTypeAsString());
        fields.put("minSize", group.scalingConfig().minSize().toString());
        fields.put("maxSize", group.scalingConfig().maxSize().toString());
        fields.put("desiredSize", group.scalingConfig().desiredSize().toString());
        fields.put(
                "template",
                group.launchTemplate() == null ? "" : group.launchTemplate().version());
        group.labels().forEach((key, value) -> fields.put("labels." + key, value));
        group.taints()
                .forEach(taint -> fields.put("taints." + taint.key() + ":" + taint.effectAsString(), taint.value()));
        return new ResourceSnapshot(
                "nodegroup/" + group.nodegroupName(), group.nodegroupArn(), group.statusAsString(), fields);
    }

    private static ResourceSnapshot addon(Addon addon) {
        SortedMap<String, String> fields = tagged(addon.tags());
        fields.put("addonVersion", addon.addonVersion());
        fields.put("role", Objects.toString(addon.serviceAccountRoleArn(), ""));
        fields.put(
                "configuration",
                Objects.toString(addon.configurationValues(), "").strip());
        return new ResourceSnapshot("addon/" + addon.addonName(), addon.addonArn(), addon.statusAsString(), fields);
    }

    private static ResourceSnapshot entry(Truth truth, AccessEntry entry) {
        SortedMap<String, String> fields = tagged(entry.tags());
        fields.put("group", String.join(",", entry.kubernetesGroups()));
        truth.accessPolicies(entry.clusterName(), entry.principalArn())
                .forEach(policy -> fields.put(
                        "policies." + Arns.lastSegment(policy.policyArn()),
                        policy.accessScope().typeAsString()));
        return new ResourceSnapshot("access/" + entry.principalArn(), entry.accessEntryArn(), "ACTIVE", fields);
    }

    private static SortedMap<String, String> tagged(Map<String, String> tags) {
        SortedMap<String, String> fields = new TreeMap<>();
        tags.forEach((key, value) -> fields.put("tags." + key, value));
        return fields;
    }
}
