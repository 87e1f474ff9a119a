package eksreconciler.scenario;

import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Simulator;
import eksreconciler.simulator.eks.Truth;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.services.eks.model.AccessEntry;
import software.amazon.awssdk.services.eks.model.Nodegroup;
import software.amazon.awssdk.services.eks.model.PodIdentityAssociation;
import software.amazon.awssdk.services.eks.model.Taint;
import software.amazon.awssdk.services.eks.model.UpdateAccessEntryRequest;
import software.amazon.awssdk.services.eks.model.UpdateAddonRequest;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupConfigRequest;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupVersionRequest;
import software.amazon.awssdk.services.eks.model.UpdatePodIdentityAssociationRequest;

/**
 * A field whose change can disturb workloads or grant access, and how a person changes it by hand.
 *
 * @param spec declares the field with a value. Empty text is absence
 * @param values the first, the requested and, if there is one, a third
 * @param call the operation with which we change it
 */
record RiskyField(
        String name,
        boolean disruptive,
        String call,
        List<String> values,
        UnaryOperator<String> spec,
        Function<Truth, String> read,
        BiConsumer<Simulator, String> setByHand) {
    private static final String PROD = "prod";
    private static final String ADMIN = ClusterScenario.POLICY + "AmazonEKSClusterAdminPolicy";
    static final List<String> ROLES =
            Stream.of("one", "two", "three").map(Arns::role).toList();
    static final List<String> RELEASES = List.of("1.32.5-20251007", "1.32.9-20251201", "1.32.9-20260101");
    private static final String TEAM = ROLES.get(0);

    static final List<RiskyField> ALL = List.of(
            roll(
                    "template version",
                    List.of("1", "2", "3"),
                    "launchTemplate: {name: workers, version: '%s'}",
                    group -> group.launchTemplate().version(),
                    (request, version) -> request.launchTemplate(
                            template -> template.name("workers").version(version))),
            roll(
                    "AMI release",
                    RELEASES,
                    "releaseVersion: '%s'",
                    Nodegroup::releaseVersion,
                    UpdateNodegroupVersionRequest.Builder::releaseVersion),
            setting(
                    "evicting taint",
                    true,
                    List.of("", "x", "y"),
                    value -> value.isEmpty()
                            ? "taints: []"
                            : "taints: [{key: evict, value: '" + value + "', effect: NO_EXECUTE}]",
                    group -> group.taints().stream().map(Taint::value).collect(Collectors.joining()),
                    (request, value) -> request.taints(taints -> {
                        Taint taint = Taint.builder()
                                .key("evict")
                                .value(value.isEmpty() ? "x" : value)
                                .effect("NO_EXECUTE")
                                .build();
                        taints.removeTaints(value.isEmpty() ? List.of(taint) : null)
                                .addOrUpdateTaints(value.isEmpty() ? null : List.of(taint));
                    })),
            setting(
                    "maxSize below the nodes",
                    true,
                    List.of("20", "2", "10"),
                    value -> "scalingConfig: {minSize: 1, maxSize: " + value
                            + (value.equals("20") ? ", desiredSize: 5}" : "}"),
                    group -> group.scalingConfig().maxSize().toString(),
                    (request, value) -> request.scalingConfig(sizes ->
                            sizes.maxSize(Integer.valueOf(value)).desiredSize(Math.min(5, Integer.parseInt(value))))),
            setting(
                    "managed desiredSize",
                    true,
                    List.of("5", "2", "8"),
                    "manageDesiredSize: true, scalingConfig: {minSize: 1, maxSize: 9, desiredSize: %s}"::formatted,
                    group -> group.scalingConfig().desiredSize().toString(),
                    (request, value) -> request.scalingConfig(sizes -> sizes.desiredSize(Integer.valueOf(value)))),
            setting(
                    "minSize",
                    false,
                    List.of("3", "1", "4"),
                    "scalingConfig: {minSize: %s, maxSize: 9, desiredSize: 5}"::formatted,
                    group -> group.scalingConfig().minSize().toString(),
                    (request, value) -> request.scalingConfig(sizes -> sizes.minSize(Integer.valueOf(value)))),
            setting(
                    "node repair",
                    false,
                    List.of("false", "true"),
                    "nodeRepairConfig: {enabled: %s}"::formatted,
                    group -> group.nodeRepairConfig().enabled().toString(),
                    (request, value) -> request.nodeRepairConfig(repair -> repair.enabled(Boolean.valueOf(value)))),
            setting(
                    "warm pool size",
                    false,
                    List.of("3", "1", "4"),
                    "warmPoolConfig: {enabled: true, minSize: %s}"::formatted,
                    group -> group.warmPoolConfig().minSize().toString(),
                    (request, value) ->
                            request.warmPoolConfig(pool -> pool.enabled(true).minSize(Integer.valueOf(value)))),
            addon(
                    "add-on version",
                    List.of("v1.19.2-eksbuild.1", "v1.18.6-eksbuild.1", "v1.20.4-eksbuild.1"),
                    "vpc-cni",
                    "version: %s",
                    truth -> truth.addon(PROD, "vpc-cni").orElseThrow().addonVersion(),
                    UpdateAddonRequest.Builder::addonVersion),
            addon(
                    "add-on role",
                    ROLES,
                    "vpc-cni",
                    "serviceAccountRoleArn: '%s'",
                    truth -> truth.addon(PROD, "vpc-cni").orElseThrow().serviceAccountRoleArn(),
                    UpdateAddonRequest.Builder::serviceAccountRoleArn),
            addon(
                    "add-on pod identity",
                    ROLES,
                    "vpc-cni",
                    "podIdentityAssociations: [{serviceAccount: aws-node, roleArn: '%s'}]",
                    truth -> association(truth).roleArn(),
                    (request, role) -> request.podIdentityAssociations(
                            each -> each.serviceAccount("aws-node").roleArn(role))),
            new RiskyField(
                    "access policy",
                    false,
                    "AssociateAccessPolicy",
                    List.of("", "cluster", "namespace"),
                    value -> ClusterScenario.entries(
                            value.isEmpty()
                                    ? ClusterScenario.entry(TEAM)
                                    : ClusterScenario.entry(TEAM, ClusterScenario.ADMIN)),
                    truth -> truth.accessPolicies(PROD, TEAM).stream()
                            .map(policy -> policy.accessScope().typeAsString())
                            .collect(Collectors.joining()),
                    (eks, scope) -> {
                        if (scope.isEmpty()) {
                            eks.setup()
                                    .disassociateAccessPolicy(request -> request.clusterName(PROD)
                                            .principalArn(TEAM)
                                            .policyArn(ADMIN));
                        } else {
                            eks.setup()
                                    .associateAccessPolicy(request -> request.clusterName(PROD)
                                            .principalArn(TEAM)
                                            .policyArn(ADMIN)
                                            .accessScope(access -> access.type(scope)
                                                    .namespaces(scope.equals("cluster") ? null : List.of("data"))));
                        }
                    }),
            entry(
                    "Kubernetes group",
                    "kubernetesGroups: [%s]",
                    entry -> entry.kubernetesGroups().get(0),
                    UpdateAccessEntryRequest.Builder::kubernetesGroups),
            entry("username", "username: %s", AccessEntry::username, UpdateAccessEntryRequest.Builder::username),
            podIdentity(
                    "pod role",
                    "roleArn: '%s'",
                    PodIdentityAssociation::roleArn,
                    UpdatePodIdentityAssociationRequest.Builder::roleArn),
            podIdentity(
                    "pod target role",
                    "roleArn: '" + TEAM + "', targetRoleArn: '%s'",
                    PodIdentityAssociation::targetRoleArn,
                    UpdatePodIdentityAssociationRequest.Builder::targetRoleArn),
            new RiskyField(
                    "a new access entry",
                    false,
                    "CreateAccessEntry",
                    List.of("", "there"),
                    value -> value.isEmpty() ? "" : ClusterScenario.entries(ClusterScenario.entry(TEAM)),
                    truth -> truth.accessEntry(PROD, TEAM).isPresent() ? "there" : "",
                    (eks, value) -> {
                        if (value.isEmpty()) {
                            eks.setup()
                                    .deleteAccessEntry(
                                            request -> request.clusterName(PROD).principalArn(TEAM));
                        } else {
                            eks.setup()
                                    .createAccessEntry(
                                            request -> request.clusterName(PROD).principalArn(TEAM));
                        }
                    }),
            new RiskyField(
                    "a new pod identity",
                    false,
                    "CreatePodIdentityAssociation",
                    List.of("", "there"),
                    value -> value.isEmpty()
                            ? ""
                            : "podIdentityAssociations: [{namespace: data, serviceAccount: loader, roleArn: '" + TEAM
                                    + "'}]",
                    truth -> truth.podIdentityAssociations(PROD).isEmpty() ? "" : "there",
                    (eks, value) -> {
                        if (value.isEmpty()) {
                            eks.setup()
                                    .deletePodIdentityAssociation(request -> request.clusterName(PROD)
                                            .associationId(
                                                    association(eks.truth()).associationId()));
                        } else {
                            eks.setup()
                                    .createPodIdentityAssociation(request -> request.clusterName(PROD)
                                            .namespace("data")
                                            .serviceAccount("loader")
                                            .roleArn(TEAM));
                        }
                    }));

    @Override
    public String toString() {
        return name;
    }

    private static RiskyField roll(
            String name,
            List<String> values,
            String keys,
            Function<Nodegroup, String> read,
            BiConsumer<UpdateNodegroupVersionRequest.Builder, String> set) {
        return new RiskyField(
                name,
                true,
                "UpdateNodegroupVersion",
                values,
                value -> workers(keys.formatted(value)),
                read.compose(RiskyField::workers),
                (eks, value) -> eks.setup()
                        .updateNodegroupVersion(
                                request -> set.accept(request.clusterName(PROD).nodegroupName("workers"), value)));
    }

    private static RiskyField setting(
            String name,
            boolean disruptive,
            List<String> values,
            UnaryOperator<String> keys,
            Function<Nodegroup, String> read,
            BiConsumer<UpdateNodegroupConfigRequest.Builder, String> set) {
        return new RiskyField(
                name,
                disruptive,
                "UpdateNodegroupConfig",
                values,
                value -> workers(keys.apply(value)),
                read.compose(RiskyField::workers),
                (eks, value) -> eks.setup()
                        .updateNodegroupConfig(
                                request -> set.accept(request.clusterName(PROD).nodegroupName("workers"), value)));
    }

    private static RiskyField addon(
            String name,
            List<String> values,
            String addon,
            String keys,
            Function<Truth, String> read,
            BiConsumer<UpdateAddonRequest.Builder, String> set) {
        return new RiskyField(
                name,
                false,
                "UpdateAddon",
                values,
                value -> workers("labels: {}") + "addons: [{name: eks-pod-identity-agent}, {name: " + addon + ", "
                        + keys.formatted(value) + "}]",
                read,
                (eks, value) -> eks.setup()
                        .updateAddon(
                                request -> set.accept(request.clusterName(PROD).addonName(addon), value)));
    }

    private static RiskyField entry(
            String name,
            String keys,
            Function<AccessEntry, String> read,
            BiConsumer<UpdateAccessEntryRequest.Builder, String> set) {
        return new RiskyField(
                name,
                false,
                "UpdateAccessEntry",
                List.of("viewers", "admins", "nobody"),
                value -> "accessEntries: [{principalArn: '" + TEAM + "', " + keys.formatted(value) + "}]",
                truth -> read.apply(truth.accessEntry(PROD, TEAM).orElseThrow()),
                (eks, value) -> eks.setup()
                        .updateAccessEntry(
                                request -> set.accept(request.clusterName(PROD).principalArn(TEAM), value)));
    }

    private static RiskyField podIdentity(
            String name,
            String keys,
            Function<PodIdentityAssociation, String> read,
            BiConsumer<UpdatePodIdentityAssociationRequest.Builder, String> set) {
        return new RiskyField(
                name,
                false,
                "UpdatePodIdentityAssociation",
                ROLES,
                value -> "podIdentityAssociations: [{namespace: data, serviceAccount: loader, " + keys.formatted(value)
                        + "}]",
                read.compose(RiskyField::association),
                (eks, value) -> eks.setup()
                        .updatePodIdentityAssociation(request -> set.accept(
                                request.clusterName(PROD)
                                        .associationId(association(eks.truth()).associationId()),
                                value)));
    }

    private static String workers(String keys) {
        return "nodegroups: [{name: workers, " + keys + "}]\n";
    }

    private static Nodegroup workers(Truth truth) {
        return truth.nodegroup(PROD, "workers").orElseThrow();
    }

    private static PodIdentityAssociation association(Truth truth) {
        return truth.podIdentityAssociations(PROD).get(0);
    }
}
