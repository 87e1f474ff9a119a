package eksreconciler.run;

import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.run.result.ResourceView;
import eksreconciler.run.result.Result;
import eksreconciler.run.result.StepView;
import eksreconciler.runner.Execution;
import eksreconciler.runner.Functions;
import eksreconciler.scenario.DriftScenario;
import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Control;
import eksreconciler.simulator.Disturbance;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.read.SpecReader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** What a result says of each step and resource. */
class ResultsTest extends DriftScenario {
    @Test
    void aPlanCountsItsStepsAndThoseUnderWay() {
        givenARollToMake();
        assertThat(plan(ROLLED.formatted(1)).summary()).isEqualTo("No changes.");
        assertThat(plan(ROLLED.formatted(1) + "policy: {drift: report}").summary())
                .isEqualTo("Only the policy changes.");
        Result planned = plan(ROLLED.formatted(2) + "logging: [api]");
        assertThat(planned.summary()).isEqualTo("2 steps to take, 1 disruptive.");
        assertThat(resource(planned, "nodegroup/workers").state()).isEqualTo(ResourceView.State.PENDING);

        startRolling();
        planned = plan(ROLLED.formatted(2) + "logging: [api]");
        assertThat(planned.summary()).isEqualTo("1 step to take, 0 disruptive; 1 under way.");
        assertThat(resource(planned, "nodegroup/workers").state()).isEqualTo(ResourceView.State.CHANGING);
    }

    @Test
    void statusShowsTheOperationAndWhoHasTheCluster() {
        givenARollToMake();
        Execution run = startRolling();

        Result status = status();

        assertThat(status.summary()).isEqualTo("Work remains: nodegroup/workers.");
        assertThat(status.steps())
                .extracting(StepView::state, StepView::disruptive)
                .containsExactly(tuple(StepView.State.RUNNING, true));
        assertThat(resource(status, "nodegroup/workers").operation().updateId())
                .isEqualTo(eks.runningUpdates(CLUSTER).get(0).id());
        assertThat(finding(status, "RUN_OPEN").message()).contains(run.name());
    }

    @Test
    void aResourceIsListedFromItsIntentOnWithItsSize() {
        start(WORKERS + "addons: [{name: coredns}]");
        pass(Duration.ofSeconds(5));
        alice.createAddon(request -> request.clusterName(CLUSTER).addonName("kube-proxy"));

        Result status = status();

        assertThat(status.resources())
                .extracting(view -> view.resource() + " " + view.state() + " " + view.nodes())
                .containsExactly(
                        "cluster/prod MATCHES null",
                        "nodegroup/workers CHANGING 3",
                        "addon/coredns PENDING null",
                        "addon/kube-proxy UNMANAGED null");
        assertThat(resource(status, "nodegroup/workers").operation().updateId()).isNull();
    }

    @Test
    void aResourceThatIsToBeAdoptedIsPending() {
        alice.createAddon(request -> request.clusterName(CLUSTER).addonName("kube-proxy"));

        assertThat(resource(plan("addons: [{name: kube-proxy}]", "adopt:*"), "addon/kube-proxy")
                        .state())
                .isEqualTo(ResourceView.State.PENDING);
    }

    @Test
    void aFailedStepIsListedOnceWithItsReason() {
        givenARollToMake();
        eks.blockRolls(CLUSTER, "workers");

        Result failed = apply(ROLLED.formatted(2) + "logging: [api]");

        assertThat(failed.summary()).isEqualTo("Needs a person: nodegroup/workers. 1 step done.");
        assertThat(failed.steps())
                .extracting(step ->
                        step.state() + " " + String.valueOf(step.reason()).split(":", -1)[0])
                .containsExactly("SUCCEEDED null", "FAILED PodEvictionFailure");
        assertThat(resource(failed, "nodegroup/workers").state()).isEqualTo(ResourceView.State.FAILED);
        assertThat(status().steps()).extracting(StepView::state).containsExactly(StepView.State.PLANNED);
        assertThat(metrics())
                .containsEntry("Operations", 3L)
                .containsEntry("FailedOperations", 1L)
                .containsEntry("FailedRuns", 1L)
                .doesNotContainKey("Repairs");
    }

    @Test
    void driftThatWillBeRepairedIsDriftTooUnlessTheClusterIsPaused() {
        converge(WORKERS);
        relabel("web");
        assertThat(status().summary()).isEqualTo("EKS differs from the spec: nodegroup/workers.");

        assertThat(act("pause").summary()).isEqualTo("Paused. Work remains: nodegroup/workers.");
        assertThat(finding(status(), "PAUSED").message()).endsWith("by a person.");
    }

    @Test
    void repairsLeftDriftLooksAndSweepsAreCounted() {
        converge(WORKERS);
        relabel("web");
        raiseMaxSize(60);

        stack.sweep();

        assertThat(metrics())
                .isEqualTo(Map.of("Operations", 2L, "Repairs", 1L, "DriftedRuns", 1L, "Looks", 1L, "Sweeps", 1L));
        assertThat(stack.log)
                .anyMatch(line -> line.contains("DRIFTED: EKS differs"))
                .anyMatch(line -> line.contains("configure succeeded"))
                .anyMatch(line -> line.contains("Started an execution"))
                .anyMatch(line -> line.contains("configure: Accepted"));
        assertThat(history().get(1).origin().run().by()).isEqualTo("the sweep");
    }

    @Test
    void aSlowOperationIsAFindingWhileItRunsAndAfterwards() {
        givenARollToMake();
        eks.setDuration(Activity.NODEGROUP_ROLL, Duration.ofMinutes(130));
        Execution run = startRolling();
        assertThat(status().findings()).extracting(Finding::code).doesNotContain("SLOW_OPERATION");

        pass(Duration.ofMinutes(124));

        assertThat(finding(status(), "SLOW_OPERATION").message()).startsWith("The roll has run for 125 minutes.");
        assertThat(finding(stack.await(run), "SLOW_OPERATION").message()).startsWith("The roll took 130 minutes.");
        assertThat(metrics()).containsEntry("SlowOperations", 1L);
    }

    @Test
    void aPlansAdviceLastsToTheEndOfItsRunAndItsApprovalsDoNot() {
        converge("nodegroups: [{name: a}, {name: b, instanceTypes: [m6i.large]}]");

        Result result = apply(
                "nodegroups: [{name: b, instanceTypes: [m7i.large]}]", "delete:nodegroup/a", "replace:nodegroup/b");

        assertThat(result.findings())
                .extracting(Finding::code)
                .contains("DELETE_IGNORES_BUDGETS")
                .containsOnlyOnce("RETIRE_PENDING");
        assertThat(status().findings()).extracting(Finding::code).doesNotContain("DELETE_IGNORES_BUDGETS");
    }

    @Test
    void aFindingFromEksGetsItsLineInTheSpec() {
        assertThat(finding(reject("nodegroups:\n  - name: a\n    subnets: [subnet-0badbad0]"), "SUBNET_NOT_FOUND")
                        .line())
                .isEqualTo(7);
    }

    @Test
    void aClusterThatCannotBeReadCanStillBePaused() {
        converge(WORKERS);

        eks.disturb(Disturbance.SERVER_ERROR, "Describe*", Control.ALWAYS);
        Result paused =
                stack.await(stack.start(Map.of("cluster", CLUSTER, "action", "pause", "reason", "An incident")));
        assertThat(paused.summary()).isEqualTo("Paused. The cluster could not be read.");
        assertThat(paused.findings()).extracting(Finding::code).containsExactly("STATUS_UNREADABLE");

        eks.clearFaults();
        assertThat(finding(status(), "PAUSED").message()).endsWith(": An incident");
        assertThat(errors(act("forget"))).containsExactly("PAUSED cluster/prod");
    }

    @Test
    void aDeniedReadIsARejectionThatNamesThePolicy() {
        converge(WORKERS);
        eks.disturb(Disturbance.ACCESS_DENIED, "Describe*", Control.ALWAYS);

        assertThat(List.of(status(), plan(WORKERS)))
                .allSatisfy(result -> assertThat(errors(result)).containsExactly("ACCESS_DENIED cluster/prod"));
    }

    @Test
    void aPreviewInTheCallersOwnProcessIsTheDryRun() {
        assertThat(new Previewer(stack.ports(ALICE)).preview(Request.plan(SpecReader.read(HEAD + WORKERS), List.of())))
                .isEqualTo(plan(WORKERS));
    }

    @Test
    void aNotificationListsOnlyWhatItIsAbout() {
        givenARollToMake();
        eks.blockRolls(CLUSTER, "workers");
        apply(ROLLED.formatted(2) + "logging: [api]");
        eks.unblockRolls(CLUSTER, "workers");
        reconcile();

        assertThat(notice("failed")).contains("failed: roll nodegroup/workers").doesNotContain("cluster/prod");
        assertThat(notice("recovered")).contains("succeeded: roll nodegroup/workers");
        assertThat(stack.log).anyMatch(line -> line.contains("roll failed: PodEvictionFailure"));
    }

    @Test
    void anExecutionThatWasClaimedAndNeverStartedIsStartedByTheNextLook() {
        converge(WORKERS);
        relabel("web");
        stack.functions.intercept((site, call) -> {
            if (site.toString().equals("Executions.start")) {
                throw new Functions.Killed();
            }
            return call.get();
        });
        stack.sweep();
        assertThat(team()).isEqualTo("web");

        stack.functions.intercept((site, call) -> call.get());
        stack.sweep();

        assertThat(team()).isEqualTo("data");
    }

    @Test
    void everyCrashIsCountedThoughOnlyTheFirstIsTold() {
        start(WORKERS);
        pass(Duration.ofSeconds(10));
        eks.disturb(Disturbance.ACCESS_DENIED, "Describe*", Control.ALWAYS);
        stack.awaitIdle();

        stack.sweep();
        stack.sweep();

        assertThat(told()).containsExactly("crashed");
        assertThat(metrics()).containsEntry("FailedRuns", 2L);
    }

    private Execution startRolling() {
        Execution run = start(ROLLED.formatted(2));
        pass(Duration.ofMinutes(1));
        return run;
    }

    private Map<String, Long> metrics() {
        return stack.log.stream()
                .map(line -> Json.read(line, JsonNode.class)
                        .at("/_aws/CloudWatchMetrics/0/Metrics/0/Name")
                        .asText())
                .filter(name -> !name.isEmpty())
                .collect(Collectors.groupingBy(name -> name, Collectors.counting()));
    }
}
