package eksreconciler.scenario;

import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.ResourceView;
import eksreconciler.run.result.Result;
import eksreconciler.runner.Execution;
import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Quirk;
import eksreconciler.spec.Finding;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.DeleteNodegroupRequest;
import software.amazon.awssdk.services.eks.model.NodegroupScalingConfig;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupConfigRequest;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupVersionRequest;

/** The bounds are the spec's, and desiredSize is the autoscaler's. */
class NodegroupSizesTest extends Scenario {
    private static final String SIZES =
            "nodegroups: [{name: workers, scalingConfig: {minSize: %d, maxSize: %d, desiredSize: %d}}]";
    private static final String ROLLING =
            "nodegroups: [{name: workers, launchTemplate: {name: workers, version: '%d'}, scalingConfig: {%s}}]";

    @Test
    void anEditBelowTheAutoscaledSizeIsOnlyNoted() {
        converge(SIZES.formatted(3, 20, 3));
        eks.autoscale(CLUSTER, "workers", 12);

        Result result = converge(SIZES.formatted(3, 20, 6));
        assertThat(finding(result, "DESIRED_SIZE_KEPT").message()).contains("6", "12");
        assertThat(result.steps()).isEmpty();
        assertThat(sizes()).containsExactly(3, 20, 12);
    }

    @Test
    void anEditAboveTheLiveSizeIsAppliedOnce() {
        converge(SIZES.formatted(1, 20, 3));
        converge(SIZES.formatted(1, 20, 6));
        assertThat(sizes()).containsExactly(1, 20, 6);

        eks.autoscale(CLUSTER, "workers", 2);
        converge(SIZES.formatted(1, 20, 6));
        assertThat(sizes()).containsExactly(1, 20, 2);
    }

    @Test
    void aNewBoundLeavesDesiredSizeOutOfTheCall() {
        converge(SIZES.formatted(1, 10, 3));
        eks.autoscale(CLUSTER, "workers", 8);
        converge(SIZES.formatted(1, 20, 3));

        assertThat(landed(UpdateNodegroupConfigRequest.class))
                .extracting(UpdateNodegroupConfigRequest::scalingConfig)
                .containsExactly(NodegroupScalingConfig.builder().maxSize(20).build());
    }

    @Test
    void aHigherMinimumTakesTheSizeAlong() {
        converge(SIZES.formatted(1, 10, 2));
        converge("nodegroups: [{name: workers, scalingConfig: {minSize: 5}}]");
        assertThat(sizes()).containsExactly(5, 10, 5);
    }

    @Test
    void aMaximumBelowTheLiveSizeNeedsShrink() {
        converge(SIZES.formatted(1, 20, 3));
        eks.autoscale(CLUSTER, "workers", 12);

        Finding asked = finding(reject(SIZES.formatted(1, 8, 3)), "APPROVAL_REQUIRED");
        assertThat(asked.message()).contains("12 to 8 nodes", "disruption budgets");
        converge(SIZES.formatted(1, 8, 3), String.valueOf(asked.approval()));
        assertThat(sizes()).containsExactly(1, 8, 8);
    }

    @Test
    void aManagedSizeIsHeldInBothDirections() {
        String spec =
                "nodegroups: [{name: workers, manageDesiredSize: true, scalingConfig: {minSize: 0, maxSize: 9, desiredSize: 4}}]";
        converge(spec);

        eks.autoscale(CLUSTER, "workers", 9);
        assertThat(finding(plan(spec), "SCALE_IN").message()).contains("removes 5");
        converge(spec);
        assertThat(sizes()).containsExactly(0, 9, 4);

        eks.autoscale(CLUSTER, "workers", 0);
        converge(spec);
        assertThat(sizes()).containsExactly(0, 9, 4);
    }

    @Test
    void aSizeThatDoesNotFitAnUndeclaredBoundIsRejected() {
        converge(SIZES.formatted(2, 6, 3));

        for (String sizes : List.of("minSize: 7", "maxSize: 1", "desiredSize: 7")) {
            Result rejected = reject("nodegroups: [{name: workers, scalingConfig: {" + sizes + "}}]");
            assertThat(errors(rejected)).as(sizes).containsExactly("INVALID_SIZE nodegroup/workers");
            assertThat(finding(rejected, "INVALID_SIZE").message()).contains("in EKS");
        }
    }

    @Test
    void aGroupIsCreatedFromSomeOfItsSizes() {
        converge("nodegroups: [{name: workers, scalingConfig: {minSize: 4}}]");
        assertThat(sizes()).containsExactly(4, 4, 4);
    }

    @Test
    void aDegradedGroupIsResizedAndItsHealthIsToldApart() {
        eks.setQuirks(Set.of());
        converge(SIZES.formatted(1, 4, 2));
        eks.degradeNodegroup(CLUSTER, "workers", "AsgInstanceLaunchFailures");

        Result result = converge(SIZES.formatted(1, 6, 2));

        assertThat(sizes()).containsExactly(1, 6, 2);
        assertThat(finding(result, "UNHEALTHY").message()).contains("AsgInstanceLaunchFailures");
        assertThat(resource(result, "nodegroup/workers"))
                .extracting(ResourceView::state, ResourceView::status)
                .containsExactly(ResourceView.State.MATCHES, "DEGRADED");
    }

    @Test
    void aDegradedGroupThatRefusesTheChangeIsNeitherAwaitedNorReplaced() {
        eks.setQuirks(Set.of(Quirk.DEGRADED_GROUP_REFUSES_CONFIG_UPDATE));
        converge(SIZES.formatted(1, 4, 2));
        eks.degradeNodegroup(CLUSTER, "workers", "AsgInstanceLaunchFailures");

        assertThat(errors(apply(SIZES.formatted(1, 6, 2)))).containsExactly("CONFIGURE_FAILED nodegroup/workers");
        assertThat(landed(DeleteNodegroupRequest.class)).isEmpty();

        eks.healNodegroup(CLUSTER, "workers");
        converge(SIZES.formatted(1, 6, 2));
        assertThat(sizes()).containsExactly(1, 6, 2);
    }

    @Test
    void theSurgeOfARollIsNoReasonToShrink() {
        givenRollUnderWay("minSize: 1, maxSize: 6, desiredSize: 5");
        String spec = ROLLING.formatted(2, "minSize: 1, maxSize: 6, desiredSize: 5");

        assertThat(steps(plan(spec))).containsExactly("roll nodegroup/workers");
        assertThat(apply(spec).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(landed(UpdateNodegroupConfigRequest.class)).isEmpty();
    }

    @Test
    void aMaximumLoweredInMidRollIsAppliedAfterItHoweverOftenItIsAsked() {
        givenRollUnderWay("minSize: 1, maxSize: 6, desiredSize: 5");
        String spec = ROLLING.formatted(2, "maxSize: 5");
        start(spec);
        pass(Duration.ofMinutes(1));

        Result result = apply(spec);
        assertThat(result.outcome()).as(result.text()).isEqualTo(Outcome.CONVERGED);
        assertThat(sizes()).containsExactly(1, 5, 5);
    }

    @Test
    void aSizeRaisedInMidRollIsComparedWithTheSizeBeforeTheSurge() {
        givenRollUnderWay("desiredSize: 3, maxSize: 8");

        assertThat(apply(ROLLING.formatted(2, "desiredSize: 5, maxSize: 8")).outcome())
                .isEqualTo(Outcome.CONVERGED);
        assertThat(sizes()).containsExactly(1, 8, 5);
    }

    @Test
    void theSurgeOfSomeoneElsesRollIsNoReasonToShrink() {
        eks.setQuirks(Set.of(Quirk.SURGE_SHOWS_IN_SIZES));
        converge(SIZES.formatted(1, 6, 5));
        eks.publishRelease("AL2023_x86_64_STANDARD", "1.32", "1.32.9-20251201");
        eks.eks().updateNodegroupVersion(request -> request.clusterName(CLUSTER).nodegroupName("workers"));
        pass(Duration.ofMinutes(2));

        assertThat(converge(SIZES.formatted(1, 6, 5)).steps()).isEmpty();
    }

    @Test
    void aRaiseThatTheAutoscalerOvertookIsNotMadeLater() {
        givenRollUnderWay("desiredSize: 3, maxSize: 20");
        String spec = ROLLING.formatted(2, "desiredSize: 5, maxSize: 20");
        Execution raise = start(spec);
        pass(Duration.ofMinutes(2));
        eks.autoscale(CLUSTER, "workers", 12);
        assertThat(stack.await(raise).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(sizes()).containsExactly(1, 20, 12);

        eks.autoscale(CLUSTER, "workers", 2);
        stack.sweep();
        converge(spec);
        assertThat(sizes()).containsExactly(1, 20, 2);
    }

    @Test
    void nodesThatTheAutoscalerAddedAfterThePlanAreNotRemovedUnapproved() {
        givenRollUnderWay("desiredSize: 3, maxSize: 20");
        Execution lower = start(ROLLING.formatted(2, "maxSize: 8"));
        pass(Duration.ofMinutes(2));
        eks.autoscale(CLUSTER, "workers", 12);

        assertThat(errors(stack.await(lower))).containsExactly("APPROVAL_REQUIRED nodegroup/workers");
        assertThat(sizes()).containsExactly(1, 20, 12);
    }

    private void givenRollUnderWay(String sizes) {
        eks.setQuirks(Set.of(Quirk.SURGE_SHOWS_IN_SIZES));
        eks.account().addTemplateVersion("workers", null, "m6i.large");
        eks.account().addTemplateVersion("workers", null, "m6i.xlarge");
        eks.setDuration(Activity.NODEGROUP_ROLL, Duration.ofMinutes(40));
        converge(ROLLING.formatted(1, sizes));
        start(ROLLING.formatted(2, sizes));
        stack.until(() -> !landed(UpdateNodegroupVersionRequest.class).isEmpty());
        pass(Duration.ofMinutes(2));
    }

    private List<Integer> sizes() {
        NodegroupScalingConfig sizes = group("workers").scalingConfig();
        return List.of(sizes.minSize(), sizes.maxSize(), sizes.desiredSize());
    }
}
