package eksreconciler.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.simulator.account.MemoryAccount;
import eksreconciler.spec.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;

/** What a cluster should hold, in terms that both tools can be given. */
record DesiredCluster(
        List<Group> groups,
        List<String> addons,
        List<String> admins,
        @Nullable AuthenticationMode mode,
        @Nullable String version) {
    static final String ADMIN_POLICY = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy";
    static final List<String> USUAL_ADDONS =
            List.of("vpc-cni", "kube-proxy", "coredns", "eks-pod-identity-agent", "metrics-server");

    record Template(String name, int version) {}

    record Group(String name, @Nullable Template template, int desired, int max, Map<String, String> labels) {
        static Group named(String name) {
            return new Group(name, null, 3, 6, Map.of("team", "data"));
        }

        Group from(String launchTemplate, int version) {
            return new Group(name, new Template(launchTemplate, version), desired, max, labels);
        }

        Group sized(int newDesired, int newMax) {
            return new Group(name, template, newDesired, newMax, labels);
        }

        Group labelled(String key) {
            return new Group(name, template, desired, max, Map.of(key, "true"));
        }
    }

    static DesiredCluster of(Group... groups) {
        return new DesiredCluster(List.of(groups), List.of(), List.of(), null, null);
    }

    /** Named group-0, group-1 and so on. */
    static DesiredCluster groups(int count, UnaryOperator<Group> each) {
        return of(IntStream.range(0, count)
                .mapToObj(i -> each.apply(Group.named("group-" + i)))
                .toArray(Group[]::new));
    }

    /** Ten groups and five add-ons. */
    static DesiredCluster usual() {
        return groups(10, group -> group).withAddons(USUAL_ADDONS);
    }

    DesiredCluster withAddons(List<String> names) {
        return new DesiredCluster(groups, names, admins, mode, version);
    }

    DesiredCluster withAdmins(List<String> principals) {
        return new DesiredCluster(groups, addons, principals, mode, version);
    }

    DesiredCluster in(AuthenticationMode newMode) {
        return new DesiredCluster(groups, addons, admins, newMode, version);
    }

    DesiredCluster at(String kubernetes) {
        return new DesiredCluster(groups, addons, admins, mode, kubernetes);
    }

    ObjectNode spec(String cluster) {
        ObjectNode spec = Json.MAPPER.createObjectNode().put("cluster", cluster);
        Optional.ofNullable(version).ifPresent(value -> spec.put("version", value));
        Optional.ofNullable(mode).ifPresent(value -> spec.put("authenticationMode", value.toString()));
        spec.putObject("nodegroupDefaults")
                .put("nodeRole", MemoryAccount.NODE_ROLE)
                .putPOJO("subnets", MemoryAccount.SUBNETS);
        spec.putObject("policy").put("maxParallelRolls", Math.max(1, groups.size()));
        for (Group group : groups) {
            ObjectNode node = spec.withArrayProperty("nodegroups")
                    .addObject()
                    .put("name", group.name())
                    .putPOJO("labels", group.labels());
            node.putObject("scalingConfig")
                    .put("minSize", 1)
                    .put("maxSize", group.max())
                    .put("desiredSize", group.desired());
            Optional.ofNullable(group.template())
                    .ifPresent(template -> node.putObject("launchTemplate")
                            .put("name", template.name())
                            .put("version", Integer.toString(template.version())));
        }
        addons.forEach(name -> spec.withArrayProperty("addons")
                .addObject()
                .put("name", name)
                .put("version", "default")
                .put("resolveConflicts", "OVERWRITE"));
        admins.forEach(principal -> spec.withArrayProperty("accessEntries")
                .addObject()
                .put("principalArn", principal)
                .putArray("accessPolicies")
                .addObject()
                .put("policyArn", ADMIN_POLICY)
                .putObject("accessScope")
                .put("type", "cluster"));
        return spec;
    }
}
