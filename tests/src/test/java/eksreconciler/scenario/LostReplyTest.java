package eksreconciler.scenario;

import eksreconciler.plan.Action;
import eksreconciler.run.port.Eks;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.HistoryEntry;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Control;
import eksreconciler.simulator.Disturbance;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.Update;

/** With no reply to go by, an update counts as ours only if it lists what we sent. */
class LostReplyTest extends DriftScenario {
    private static final String ADDON = "addons: [{name: vpc-cni, version: %s}]";

    @Test
    void aRoleOnlyUpdateIsNotTakenForOurVersionUpdate() {
        eks.account().addRole(Arns.role("cni"));
        converge(ADDON.formatted("default"));

        assertNotJoined(
                ADDON.formatted("latest"),
                () -> alice.updateAddon(request -> request.clusterName(CLUSTER)
                                .addonName("vpc-cni")
                                .serviceAccountRoleArn(Arns.role("cni")))
                        .update());
    }

    @Test
    void anUpdateOfTheRollPaceIsNotTakenForOurLabels() {
        converge(WORKERS);

        assertNotJoined(
                WORKERS.replace("data", "web"),
                () -> alice.updateNodegroupConfig(request -> request.clusterName(CLUSTER)
                                .nodegroupName("workers")
                                .updateConfig(config -> config.maxUnavailable(2)))
                        .update());
    }

    @Test
    void aLabelThatOnlyResemblesOursIsNotTakenForIt() {
        converge(WORKERS);

        assertNotJoined(
                WORKERS.replace("data", "web"),
                () -> alice.updateNodegroupConfig(request -> request.clusterName(CLUSTER)
                                .nodegroupName("workers")
                                .labels(labels -> labels.addOrUpdateLabels(Map.of("team", "website"))))
                        .update());
    }

    @Test
    void anotherLogTypeIsNotTakenForOurs() {
        converge("logging: []");

        assertNotJoined(
                "logging: [audit]",
                () -> alice.updateClusterConfig(request -> request.name(CLUSTER)
                                .logging(logging -> logging.clusterLogging(
                                        setup -> setup.typesWithStrings("api").enabled(true))))
                        .update());
    }

    @Test
    void everyUpdateOfOursThatLandedIsRecognised() {
        eks.account().addTemplateVersion("workers", null, "m6i.large");
        eks.account().addTemplateVersion("workers", null, "m6i.xlarge");
        eks.account().addRole(Arns.role("cni"));
        converge("""
                nodegroups:
                  - {name: workers, launchTemplate: {name: workers, version: '1'}, labels: {old: x}, taints: [{key: old, effect: NO_SCHEDULE}]}
                addons:
                  - {name: vpc-cni, version: default}
                  - {name: coredns, configurationValues: {replicaCount: 3}}
                """);
        int before = history().size();
        int writes = mutations().size();
        eks.disturb(Disturbance.LOST_REPLY, "Update*", Control.ALWAYS);

        Result result = apply("""
                version: '1.33'
                logging: [api, audit]
                nodegroups:
                  - name: workers
                    launchTemplate: {name: workers, version: '2'}
                    labels: {team: 'da-ta'}
                    taints: [{key: new, effect: PREFER_NO_SCHEDULE}]
                    scalingConfig: {minSize: 1, maxSize: 9}
                    updateConfig: {maxUnavailablePercentage: 50, updateStrategy: MINIMAL}
                    nodeRepairConfig: {enabled: true}
                addons:
                  - {name: vpc-cni, version: latest, resolveConflicts: OVERWRITE, podIdentityAssociations: [{serviceAccount: aws-node, roleArn: '%s'}]}
                  - {name: coredns, configurationValues: {}}
                """.formatted(Arns.role("cni")));

        assertThat(result.outcome()).as(result.text()).isEqualTo(Outcome.CONVERGED);
        assertThat(history().subList(before, history().size()))
                .hasSize(mutations().size() - writes)
                .hasSizeGreaterThanOrEqualTo(6)
                .allMatch(entry -> entry.succeeded() && (entry.updateId() != null || entry.action() == Action.REFRESH));
    }

    /** Our first call never reaches EKS, and someone else's starts in its place. */
    private void assertNotJoined(String spec, Supplier<Update> someoneElse) {
        List<String> theirs = new ArrayList<>();
        stack.functions.intercept((site, call) -> {
            if (!theirs.isEmpty() || !site.toString().equals("Eks.send")) {
                return call.get();
            }
            staged.add(site.invocation());
            theirs.add(someoneElse.get().id());
            return new Eks.Unknown(false, "Connection reset");
        });

        Result result = apply(spec);

        assertThat(result.outcome()).as(result.text()).isEqualTo(Outcome.CONVERGED);
        assertThat(theirs).hasSize(1);
        assertThat(history()).extracting(HistoryEntry::updateId).doesNotContainAnyElementsOf(theirs);
    }
}
