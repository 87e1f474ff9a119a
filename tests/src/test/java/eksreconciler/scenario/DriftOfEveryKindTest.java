package eksreconciler.scenario;

import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.ResourceView;
import eksreconciler.run.result.Result;
import eksreconciler.run.result.StepView;
import eksreconciler.run.state.HistoryEntry;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eks.model.AccessScopeType;
import software.amazon.awssdk.services.eks.model.LogSetup;
import software.amazon.awssdk.services.eks.model.LogType;
import software.amazon.awssdk.services.eks.model.Taint;
import software.amazon.awssdk.services.eks.model.TaintEffect;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupConfigRequest;

/** Each way in which each kind of resource can drift, noticed through its event and, with that lost, by the sweep. */
class DriftOfEveryKindTest extends DriftScenario {
    private static final String ADMIN = "arn:aws:iam::000000000000:role/admin";
    private static final String LOADER = "arn:aws:iam::000000000000:role/loader";
    private static final String POLICY = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy";
    private static final String SPEC = """
            logging: [audit]
            nodegroups:
              - name: workers
                labels: {team: data}
                tags: {cost: data}
                taints: [{key: batch, effect: NO_SCHEDULE}, {key: evict, effect: NO_EXECUTE}]
                scalingConfig: {minSize: 2, maxSize: 20, desiredSize: 3}
                updateConfig: {maxUnavailable: 1}
                launchTemplate: {name: workers, version: '1'}
            addons:
              - {name: vpc-cni, tags: {cost: net}, configurationValues: {env: {ENABLE_PREFIX_DELEGATION: "true"}}}
            accessEntries:
              - principalArn: %s
                kubernetesGroups: [viewers]
                accessPolicies: [{policyArn: "%s", accessScope: {type: cluster}}]
            podIdentityAssociations:
              - {namespace: data, serviceAccount: loader, roleArn: "%s"}
            """.formatted(ADMIN, POLICY, LOADER);

    private record Drift(String name, String resource, Consumer<EksClient> made) {
        @Override
        public String toString() {
            return name;
        }
    }

    static Stream<Arguments> harmless() {
        return bothWays(
                workers("a label is changed", r -> r.labels(l -> l.addOrUpdateLabels(Map.of("team", "web")))),
                workers("a label is removed", r -> r.labels(l -> l.removeLabels("team"))),
                workers(
                        "a taint is removed",
                        r -> r.taints(t -> t.removeTaints(taint("batch", TaintEffect.NO_SCHEDULE)))),
                workers("maxSize is lowered", r -> r.scalingConfig(s -> s.maxSize(5))),
                workers("minSize is lowered", r -> r.scalingConfig(s -> s.minSize(1))),
                workers("updateConfig is changed", r -> r.updateConfig(u -> u.maxUnavailable(3))),
                new Drift(
                        "a group is retagged",
                        "nodegroup/workers",
                        eks -> eks.tagResource(r -> r.tags(Map.of("cost", "web"))
                                .resourceArn(eks.describeNodegroup(
                                                d -> d.clusterName(CLUSTER).nodegroupName("workers"))
                                        .nodegroup()
                                        .nodegroupArn()))),
                new Drift(
                        "a group is deleted",
                        "nodegroup/workers",
                        eks -> eks.deleteNodegroup(r -> r.clusterName(CLUSTER).nodegroupName("workers"))),
                new Drift(
                        "an add-on is deleted",
                        "addon/vpc-cni",
                        eks -> eks.deleteAddon(r -> r.clusterName(CLUSTER).addonName("vpc-cni"))),
                new Drift(
                        "an add-on is reconfigured",
                        "addon/vpc-cni",
                        eks -> eks.updateAddon(r -> r.clusterName(CLUSTER)
                                .addonName("vpc-cni")
                                .configurationValues("{\"env\": {\"ENABLE_PREFIX_DELEGATION\": \"false\"}}"))),
                new Drift(
                        "an add-on is untagged",
                        "addon/vpc-cni",
                        eks -> eks.untagResource(r -> r.tagKeys("cost")
                                .resourceArn(eks.describeAddon(
                                                d -> d.clusterName(CLUSTER).addonName("vpc-cni"))
                                        .addon()
                                        .addonArn()))),
                new Drift(
                        "audit logs are turned off",
                        "cluster/prod",
                        eks -> eks.updateClusterConfig(r -> r.name(CLUSTER)
                                .logging(l -> l.clusterLogging(LogSetup.builder()
                                        .types(LogType.AUDIT)
                                        .enabled(false)
                                        .build())))));
    }

    static Stream<Arguments> risky() {
        return bothWays(
                workers("maxSize is raised", r -> r.scalingConfig(s -> s.maxSize(60))),
                workers("minSize is raised", r -> r.scalingConfig(s -> s.minSize(3))),
                workers(
                        "an evicting taint is removed",
                        r -> r.taints(t -> t.removeTaints(taint("evict", TaintEffect.NO_EXECUTE)))),
                new Drift(
                        "a group is rolled",
                        "nodegroup/workers",
                        eks -> eks.updateNodegroupVersion(r -> r.clusterName(CLUSTER)
                                .nodegroupName("workers")
                                .launchTemplate(t -> t.name("workers").version("2")))),
                new Drift(
                        "an access entry is deleted",
                        "access/" + ADMIN,
                        eks -> eks.deleteAccessEntry(r -> r.clusterName(CLUSTER).principalArn(ADMIN))),
                new Drift(
                        "an entry loses its groups",
                        "access/" + ADMIN,
                        eks -> eks.updateAccessEntry(
                                r -> r.clusterName(CLUSTER).principalArn(ADMIN).kubernetesGroups(List.of()))),
                new Drift(
                        "a policy is taken away",
                        "access/" + ADMIN,
                        eks -> eks.disassociateAccessPolicy(
                                r -> r.clusterName(CLUSTER).principalArn(ADMIN).policyArn(POLICY))),
                new Drift(
                        "a policy is narrowed",
                        "access/" + ADMIN,
                        eks -> eks.associateAccessPolicy(r -> r.clusterName(CLUSTER)
                                .principalArn(ADMIN)
                                .policyArn(POLICY)
                                .accessScope(
                                        s -> s.type(AccessScopeType.NAMESPACE).namespaces("sandbox")))),
                new Drift(
                        "a pod identity is deleted",
                        "podidentity/data/loader",
                        eks -> eks.deletePodIdentityAssociation(
                                r -> r.clusterName(CLUSTER).associationId(association(eks)))),
                new Drift(
                        "a pod identity gets another role",
                        "podidentity/data/loader",
                        eks -> eks.updatePodIdentityAssociation(r -> r.clusterName(CLUSTER)
                                .associationId(association(eks))
                                .roleArn(ADMIN))));
    }

    @ParameterizedTest(name = "{0}, event delivered: {1}")
    @MethodSource("harmless")
    void isRepaired(Drift drift, boolean heard) {
        int before = happen(drift, heard);

        assertThat(status().outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(plan(SPEC).steps()).isEmpty();
        assertThat(mutations()).hasSize(before + 1);
        assertThat(history()).filteredOn(HistoryEntry::repair).singleElement().satisfies(repair -> {
            assertThat(repair.resource()).hasToString(drift.resource());
            assertThat(String.valueOf(repair.origin().changedBy())).startsWith(heard ? ALICE : "null");
            assertThat(repair.origin().run().id()).startsWith(heard ? "prod-event-" : "prod-sweep-");
        });
        assertThat(told()).containsExactly("drift repaired");
        assertThat(notice("drift repaired"))
                .contains(drift.resource(), heard ? ALICE : "the sweep", "Next: eksr history prod");
        assertSweepsDoNothing();
    }

    @ParameterizedTest(name = "{0}, event delivered: {1}")
    @MethodSource("risky")
    void isReportedOnceAndLeftToAPerson(Drift drift, boolean heard) {
        int before = happen(drift, heard);

        assertThat(mutations()).hasSize(before);
        assertThat(told()).containsExactly("drift left");
        assertThat(notice("drift left")).contains(drift.resource(), heard ? ALICE : "the sweep", "eksr reconcile prod");
        assertSweepsDoNothing();
        Result status = status();
        assertThat(status.outcome()).isEqualTo(Outcome.DRIFTED);
        assertThat(resource(status, drift.resource()).state()).isEqualTo(ResourceView.State.DRIFTED);
        assertThat(status.steps()).isNotEmpty().allSatisfy(step -> {
            assertThat(step.state()).isEqualTo(StepView.State.LEFT);
            assertThat(String.valueOf(step.changedBy())).startsWith(heard ? ALICE : "null");
        });

        assertThat(reconcile().outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(told()).containsExactly("drift left", "recovered");
    }

    /** Returns how many writes came before the drift. */
    private int happen(Drift drift, boolean heard) {
        eks.account().addRole(ADMIN);
        eks.account().addRole(LOADER);
        eks.account().addTemplateVersion("workers", null, "m6i.large");
        eks.account().addTemplateVersion("workers", null, "m6i.xlarge");
        assertThat(apply(SPEC).outcome()).isEqualTo(Outcome.CONVERGED);
        int before = mutations().size();
        if (heard) {
            stack.deliverEvents();
        }
        drift.made().accept(alice);
        settle();
        if (!heard) {
            stack.sweep();
        }
        return before;
    }

    private static Stream<Arguments> bothWays(Drift... drifts) {
        return Stream.of(drifts).flatMap(drift -> Stream.of(Arguments.of(drift, true), Arguments.of(drift, false)));
    }

    private static Drift workers(String name, Consumer<UpdateNodegroupConfigRequest.Builder> change) {
        return new Drift(
                name,
                "nodegroup/workers",
                eks -> eks.updateNodegroupConfig(
                        change.andThen(r -> r.clusterName(CLUSTER).nodegroupName("workers"))));
    }

    private static Taint taint(String key, TaintEffect effect) {
        return Taint.builder().key(key).effect(effect).build();
    }

    private static String association(EksClient eks) {
        return eks.listPodIdentityAssociations(r -> r.clusterName(CLUSTER))
                .associations()
                .get(0)
                .associationId();
    }
}
