package eksreconciler.scenario;

import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.runner.Execution;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Whatever is typed into the console, the Fail state's cause says what is wrong and nothing changes. */
class BadInputTest extends Scenario {
    private static final String GOOD = "nodegroups: [{name: workers, labels: {team: a}}]";

    @Test
    void badExecutionInputIsRejectedWithItsCause() {
        converge(GOOD);

        rejected("{}", "neither a spec nor a cluster");
        rejected("[]", "neither a spec nor a cluster");
        rejected("\"prod\"", "neither a spec nor a cluster");
        rejected("null", "neither a spec nor a cluster");
        rejected(Map.of("Comment", "Insert your JSON here"), "unknown key 'Comment'");
        rejected(
                Map.of("spec", HEAD + "nodegroups: [{name: workers, labels: {team: b}}]", "dryrun", true),
                "Did you mean 'dryRun'?");
        rejected(Map.of("cluster", CLUSTER, "dryRun", "true"), "dryRun is not true or false");
        rejected(Map.of("cluster", CLUSTER, "action", "stauts"), "Did you mean 'status'?");
        rejected(Map.of("cluster", CLUSTER, "approve", "adopt:*"), "approve is not a list");
        rejected(Map.of("cluster", CLUSTER, "approve", List.of("please")), "please");
        rejected(Map.of("cluster", 7), "not the name of an EKS cluster");
        rejected(Map.of("cluster", "other"), "other");
        rejected(Map.of("spec", 7), "A spec is a map");
        rejected("{\"spec\": null}", "empty");

        assertThatTheStoredSpecStillHolds();
    }

    @Test
    void aBadSpecIsRejectedWithItsCause() {
        converge(GOOD);

        rejected(Map.of("spec", ""), "empty");
        rejected(Map.of("spec", "nodegroups: []"), "cluster");
        rejected(Map.of("spec", "cluster: other"), "no cluster named other");
        rejected(Map.of("spec", HEAD + "nodegroups: [{name: workers"), "line 5");
        rejected(Map.of("spec", HEAD + "nodegroups: [{name: workers, lables: {}}]"), "'labels'");
        rejected(Map.of("spec", HEAD + GOOD + "\n" + GOOD), "line 6");
        rejected(Map.of("spec", HEAD + "nodegroups: [{name: workers}, {name: workers}]"), "more than once");
        rejected(Map.of("spec", HEAD + "nodegroups: [{name: workers, diskSize: big}]"), "diskSize");
        rejected(Map.of("spec", Map.of("cluster", CLUSTER, "nodegroups", "workers")), "nodegroups");

        assertThatTheStoredSpecStillHolds();
    }

    @Test
    void specsWithOfflineErrorsAreStillPlannedForNewAndLiveGroups() {
        converge(GOOD);
        List<String> faults = List.of(
                "scalingConfig: {minSize: 9, maxSize: 1, desiredSize: 5}",
                "scalingConfig: {maxSize: 1, desiredSize: 5}, manageDesiredSize: true",
                "scalingConfig: {minSize: 5, desiredSize: 1}",
                "updateConfig: {maxUnavailable: 1, maxUnavailablePercentage: 50}",
                "nodeRepairConfig: {maxParallelNodesRepairedCount: 1, maxParallelNodesRepairedPercentage: 5}",
                "labels: {'a:b': '', '': x}, taints: [{key: 'a:b', value: '!', effect: NO_SCHEDULE}]",
                "tags: {'aws:x': a, 'eks-reconciler:owner': me}",
                "launchTemplate: {name: none, id: lt-0123456789abcdef0, version: $Latest}, diskSize: 9",
                "amiType: CUSTOM, launchTemplate: {name: none}, version: '1.31', releaseVersion: latest",
                "amiType: AL2_x86_64, version: '1.34', releaseVersion: 1.30.1-20240101",
                "rollAfter: [workers, fresh]",
                "rollAfter: [nobody]");

        for (String fault : faults) {
            Result rejected = reject(
                    "version: '1.33'\nnodegroups: [{name: workers, %1$s}, {name: fresh, %1$s}]\naddons: [{name: none}]"
                            .formatted(fault));
            assertThat(errors(rejected))
                    .as(fault + "\n" + rejected.text())
                    .anyMatch(error -> error.endsWith("nodegroup/workers"));
        }
    }

    private void rejected(Object input, String cause) {
        long commits = stack.table.commits();
        int writes = mutations().size();
        Execution execution = stack.start(input);

        assertThat(stack.await(execution).outcome()).as(cause).isEqualTo(Outcome.REJECTED);
        assertThat(execution.cause()).contains(cause, "Fix: ").doesNotContain("Exception", "\tat ");
        assertThat(stack.table.commits()).isEqualTo(commits);
        assertThat(mutations()).hasSize(writes);
    }

    private void assertThatTheStoredSpecStillHolds() {
        eks.setup()
                .updateNodegroupConfig(request -> request.clusterName(CLUSTER)
                        .nodegroupName("workers")
                        .labels(labels -> labels.removeLabels("team")));
        assertThat(reconcile().outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(group("workers").labels()).containsEntry("team", "a");
    }
}
