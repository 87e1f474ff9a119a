package eksreconciler.scenario;

import eksreconciler.run.result.Result;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Call;
import eksreconciler.simulator.account.MemoryAccount;
import eksreconciler.spec.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.services.eks.model.AccessEntry;
import software.amazon.awssdk.services.eks.model.Cluster;
import software.amazon.awssdk.services.eks.model.Nodegroup;
import software.amazon.awssdk.services.eks.model.PodIdentityAssociation;

/** Helpers for scenarios about access, upgrades and removal. */
abstract class ClusterScenario extends DriftScenario {
    protected static final String POLICY = "arn:aws:eks::aws:cluster-access-policy/";
    protected static final String ADMIN = policy("AmazonEKSClusterAdminPolicy", "{type: cluster}");
    protected static final String VIEW = policy("AmazonEKSViewPolicy", "{type: cluster}");

    ClusterScenario() {
        stack.overTheWire(!HURRIED);
    }

    /** An IAM role that exists. */
    protected String role(String name) {
        eks.account().addRole(Arns.role(name));
        return Arns.role(name);
    }

    protected static String policy(String name, String scope) {
        return "{policyArn: '" + POLICY + name + "', accessScope: " + scope + "}";
    }

    protected static String entry(String principal, String... policies) {
        return "{principalArn: '" + principal + "', accessPolicies: [" + String.join(", ", policies) + "]}";
    }

    protected static String entries(String... entries) {
        return "accessEntries: [" + String.join(", ", entries) + "]\n";
    }

    protected Cluster cluster() {
        return eks.truth().cluster(CLUSTER).orElseThrow();
    }

    protected List<String> groupNames() {
        return eks.truth().nodegroups(CLUSTER).stream()
                .map(Nodegroup::nodegroupName)
                .toList();
    }

    protected List<String> principals() {
        return eks.truth().accessEntries(CLUSTER).stream()
                .map(AccessEntry::principalArn)
                .toList();
    }

    protected List<String> policiesOf(String principal) {
        return eks.truth().accessPolicies(CLUSTER, principal).stream()
                .map(policy -> policy.policyArn().substring(POLICY.length()))
                .toList();
    }

    protected List<PodIdentityAssociation> associations() {
        return eks.truth().podIdentityAssociations(CLUSTER);
    }

    protected void groupByHand(String name) {
        eks.setup()
                .createNodegroup(request -> request.clusterName(CLUSTER)
                        .nodegroupName(name)
                        .nodeRole(MemoryAccount.NODE_ROLE)
                        .subnets(MemoryAccount.SUBNETS));
    }

    protected void deleteGroupByHand(String name) {
        eks.setup().deleteNodegroup(request -> request.clusterName(CLUSTER).nodegroupName(name));
    }

    /** A group, an add-on, an access entry and an association that someone else made. Returns a spec that matches them. */
    protected String oneOfEachByHand() {
        String team = role("team");
        groupByHand("workers");
        eks.setup()
                .createAddon(request ->
                        request.clusterName(CLUSTER).addonName("vpc-cni").tags(Map.of("cost", "net")));
        eks.setup().createAccessEntry(request -> request.clusterName(CLUSTER).principalArn(team));
        eks.setup()
                .associateAccessPolicy(request -> request.clusterName(CLUSTER)
                        .principalArn(team)
                        .policyArn(POLICY + "AmazonEKSViewPolicy")
                        .accessScope(scope -> scope.type("cluster")));
        eks.setup()
                .createPodIdentityAssociation(request -> request.clusterName(CLUSTER)
                        .namespace("data")
                        .serviceAccount("loader")
                        .roleArn(team));
        return entries(entry(team, VIEW)) + """
        nodegroups: [{name: workers, instanceTypes: [t3.medium], scalingConfig: {minSize: 1, maxSize: 2}}]
        addons: [{name: vpc-cni, version: default, tags: {cost: net}}]
        podIdentityAssociations: [{namespace: data, serviceAccount: loader, roleArn: '%s'}]
        """.formatted(team);
    }

    /** The tags of all that {@link #oneOfEachByHand} made, which must still exist. */
    protected List<Map<String, String>> tagsOfEach() {
        return List.of(
                group("workers").tags(),
                addon("vpc-cni").tags(),
                eks.truth()
                        .accessEntry(CLUSTER, Arns.role("team"))
                        .orElseThrow()
                        .tags(),
                associations().get(0).tags());
    }

    /** Our writes that changed EKS, in order, such as "UpdateAddon coredns v1.11.3-eksbuild.1". */
    protected List<String> writes() {
        return mutations().stream()
                .filter(Call::landed)
                .map(call -> call.operation()
                        + Stream.of("nodegroupName", "addonName", "principalArn", "version", "addonVersion")
                                .flatMap(field -> call.request().getValueForField(field, String.class).stream())
                                .map(value -> " " + value)
                                .collect(Collectors.joining()))
                .toList();
    }

    /** From here on, notes what {@code probe} sees as each of our requests of this type lands. */
    protected <T> List<T> whenever(Class<?> request, Supplier<T> probe) {
        List<T> seen = new ArrayList<>();
        eks.onMutation(call -> {
            if (request.isInstance(call.request())) {
                seen.add(probe.get());
            }
        });
        return seen;
    }

    /** The approval that a result asks for, with its fingerprint. */
    protected static String approval(Result result, String code) {
        return String.valueOf(finding(result, code).approval());
    }

    protected static List<String> codes(Result result) {
        return result.findings().stream().map(Finding::code).toList();
    }
}
