package eksreconciler.scenario;

import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ExpectedPlanTest extends ClusterScenario {
    private static final String WORKERS = "nodegroups: [{name: workers, scalingConfig: {minSize: %d, maxSize: %d}%s}]";

    @Test
    void aChangeInEksMakesAPlanStale() {
        converge("nodegroups: [{name: workers}]");
        String spec = "nodegroups: [{name: workers, labels: {team: data}}]";
        Result reviewed = plan(spec);
        eks.setup()
                .updateNodegroupConfig(request -> request.clusterName(CLUSTER)
                        .nodegroupName("workers")
                        .labels(labels -> labels.addOrUpdateLabels(Map.of("team", "web"))));

        assertStale(reviewed, spec);
        assertThat(applyExpecting(plan(spec), spec).outcome()).isEqualTo(Outcome.CONVERGED);
    }

    @Test
    void anotherSpecOrAnotherApplyMakesAPlanStale() {
        Result reviewed = plan("logging: [api]");
        assertStale(reviewed, "logging: [audit]");

        converge("");
        assertStale(reviewed, "logging: [api]");
    }

    @Test
    void anAliasThatMovedMakesAPlanStale() {
        eks.account().addTemplateVersion("workers", null, "m6i.large");
        String spec = "nodegroups: [{name: workers, launchTemplate: {name: workers, version: $Latest}}]";
        Result reviewed = plan(spec);
        eks.account().addTemplateVersion("workers", null, "m6i.xlarge");

        assertStale(reviewed, spec);
    }

    @Test
    void recreatingAResourceMakesItsAdoptionStale() {
        groupByHand("workers");
        Result reviewed = plan("nodegroups: [{name: workers}]");
        deleteGroupByHand("workers");
        groupByHand("workers");

        assertStale(reviewed, "nodegroups: [{name: workers}]", "adopt:*");
    }

    @Test
    void theAutoscalerNeverMakesAPlanStale() {
        converge(WORKERS.formatted(1, 20, ""));
        List<String> edits = List.of(
                WORKERS.formatted(5, 20, ""),
                WORKERS.formatted(1, 10, ""),
                WORKERS.formatted(1, 20, ", diskSize: 50"),
                WORKERS.formatted(5, 10, ", diskSize: 50"),
                "nodegroups: [{name: workers, diskSize: 50}]",
                "version: '1.33'\nnodegroups: [{name: workers}]",
                "nodegroups: [{name: workers, scalingConfig: {desiredSize: 7}}]",
                "nodegroups: [{name: workers, labels: {a: b}, manageDesiredSize: true, scalingConfig: {desiredSize: 7}}]",
                "");

        for (String edit : edits) {
            Set<String> ids = new HashSet<>();
            for (int nodes : List.of(1, 7, 15)) {
                eks.autoscale(CLUSTER, "workers", nodes);
                ids.add(plan(edit).planId());
            }
            assertThat(ids).as(edit).hasSize(1).doesNotContainNull();
        }
    }

    @Test
    void approvalsGivenAfterTheReviewKeepThePlanAndTheSuccessorTakesTheNewSize() {
        converge(WORKERS.formatted(1, 20, ""));
        String spec = WORKERS.formatted(1, 20, ", diskSize: 50");
        Result reviewed = plan(spec);
        eks.autoscale(CLUSTER, "workers", 12);

        assertThat(applyExpecting(reviewed, spec, "replace:nodegroup/workers", "retire:nodegroup/workers")
                        .outcome())
                .isEqualTo(Outcome.CONVERGED);
        assertThat(group(groupNames().get(0)).scalingConfig().desiredSize()).isEqualTo(12);
    }

    private void assertStale(Result reviewed, String spec, String... approve) {
        List<String> before = writes();
        Result result = applyExpecting(reviewed, spec, approve);
        assertThat(result.outcome()).isEqualTo(Outcome.REJECTED);
        assertThat(errors(result)).containsExactly("PLAN_STALE cluster/prod");
        assertThat(writes()).isEqualTo(before);
    }

    private Result applyExpecting(Result reviewed, String spec, String... approve) {
        return stack.await(stack.start(Map.of(
                "spec", HEAD + spec, "approve", List.of(approve), "expectPlan", String.valueOf(reviewed.planId()))));
    }
}
