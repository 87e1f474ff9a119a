package eksreconciler.scenario;

import eksreconciler.plan.Action;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.RequestView;
import eksreconciler.run.result.Result;
import eksreconciler.run.result.StepView;
import eksreconciler.run.state.HistoryEntry;
import eksreconciler.runner.Execution;
import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Control;
import eksreconciler.simulator.Disturbance;
import eksreconciler.simulator.Quirk;
import eksreconciler.spec.Finding;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.StartInsightsRefreshRequest;
import software.amazon.awssdk.services.eks.model.UpdateClusterVersionRequest;

/** Insights are a day old, and cover only the next minor, unless someone refreshes them. */
class UpgradeInsightsTest extends ClusterScenario {
    private static final String UPGRADE = "version: '1.33'\n";
    private static final String ADDON = "addons: [{name: vpc-cni, version: %s}]\n";

    @Test
    void eachHopWaitsForOneRefreshThatIsNoRepair() {
        List<String> seen = whenever(
                UpdateClusterVersionRequest.class,
                () -> eks.setup()
                        .describeInsightsRefresh(request -> request.clusterName(CLUSTER))
                        .statusAsString());

        Result result = converge("version: '1.34'\npolicy: {drift: report}");

        assertThat(writes())
                .containsExactly(
                        "StartInsightsRefresh",
                        "UpdateClusterVersion 1.33",
                        "StartInsightsRefresh",
                        "UpdateClusterVersion 1.34");
        assertThat(seen).containsExactly("COMPLETED", "COMPLETED");
        assertThat(result.steps().stream().filter(step -> step.action() == Action.REFRESH))
                .noneMatch(StepView::disruptive);
        assertThat(stack.ports(Arns.DEFAULT_CALLER).open(CLUSTER).history(Instant.EPOCH))
                .hasSize(4)
                .noneMatch(HistoryEntry::repair);
    }

    @Test
    void aRefreshIsNoLongerPendingOnceItsHopIsDone() {
        Execution run = start("version: '1.34'");
        stack.until(() -> !landed(UpdateClusterVersionRequest.class).isEmpty());
        act("pause");
        stack.await(run);
        pass(Duration.ofHours(1));

        assertThat(status().requests()).extracting(RequestView::to).containsOnly("1.34");
    }

    @Test
    void anInsightThatAnEarlierApplyCuredDoesNotStopTheUpgrade() {
        converge(ADDON.formatted("v1.19.2-eksbuild.1"));
        eks.failInsightUntilAddonUpdate(CLUSTER, "Add-on check", "1.33", "vpc-cni");
        converge(ADDON.formatted("v1.19.5-eksbuild.1"));

        converge(UPGRADE + ADDON.formatted("v1.19.5-eksbuild.1"));

        assertThat(landed(UpdateClusterVersionRequest.class))
                .extracting(UpdateClusterVersionRequest::force)
                .containsOnlyNulls();
    }

    @Test
    void anOldFailingInsightIsAWarningUntilItHasBeenRefreshed() {
        eks.setInsight(CLUSTER, "Node check", "1.33", "ERROR");
        eks.setInsightAtNextRefresh(CLUSTER, "Node check", "1.33", "PASSING");
        pass(Duration.ofHours(1));

        assertThat(finding(plan(UPGRADE), "INSIGHT_FAILING").severity()).isEqualTo(Finding.Severity.WARNING);
        converge(UPGRADE);
    }

    @Test
    void aLaterHopIsNotCheckedInThePlanAndStopsOnWhatItsRefreshFinds() {
        eks.setInsight(CLUSTER, "Node check", "1.34", "ERROR");

        assertThat(finding(plan("version: '1.34'"), "NOT_CHECKED").message()).contains("1.34");
        assertThat(errors(apply("version: '1.34'"))).containsExactly("INSIGHT_FAILING cluster/prod");
        assertThat(cluster().version()).isEqualTo("1.33");

        eks.setInsightAtNextRefresh(CLUSTER, "Node check", "1.34", "PASSING");
        converge("version: '1.34'");
    }

    @Test
    void anAddonUpdateThatTheRefreshCallsForIsFollowedByAnother() {
        String policy = "policy: {drift: report}\n";
        converge(policy + ADDON.formatted("v1.19.2-eksbuild.1"));
        eks.failInsightUntilAddonUpdate(CLUSTER, "Add-on check", "1.34", "vpc-cni");

        assertThat(apply(policy + "version: '1.34'\n" + ADDON.formatted("v1.19.5-eksbuild.1"))
                        .outcome())
                .isEqualTo(Outcome.CONVERGED);
        assertThat(writes())
                .endsWith(
                        "StartInsightsRefresh",
                        "UpdateAddon vpc-cni v1.19.5-eksbuild.1",
                        "StartInsightsRefresh",
                        "UpdateClusterVersion 1.34");
    }

    @Test
    @Tag("large")
    void sweepsDoNotRefreshAFailingInsightAndGoOnOnceEksFindsItCured() {
        eks.setInsightAtNextRefresh(CLUSTER, "Node check", "1.33", "ERROR");
        assertThat(apply(UPGRADE).outcome()).isEqualTo(Outcome.FAILED);
        eks.setInsightAtNextRefresh(CLUSTER, "Node check", "1.33", "PASSING");

        sweepAfter(Duration.ofHours(2));
        assertThat(writes()).containsExactly("StartInsightsRefresh");

        sweepAfter(Duration.ofDays(1));
        assertThat(writes())
                .containsExactly("StartInsightsRefresh", "StartInsightsRefresh", "UpdateClusterVersion 1.33");
    }

    @Test
    void aRefreshThatFailsLeavesTheHopNotChecked() {
        eks.failInsightsRefreshes(CLUSTER, 1);
        upgradesUnchecked("RefreshFailed");
    }

    @Test
    void aRefreshThatIsDeniedLeavesTheHopNotChecked() {
        eks.disturb(Disturbance.ACCESS_DENIED, "StartInsightsRefresh", Control.ALWAYS);
        upgradesUnchecked("eks:StartInsightsRefresh");
    }

    @Test
    void aRefreshThatMayNotBeReadLeavesTheHopNotChecked() {
        eks.disturb(Disturbance.ACCESS_DENIED, "DescribeInsightsRefresh", Control.ALWAYS);
        upgradesUnchecked("eks:DescribeInsightsRefresh");
    }

    @Test
    @Tag("large")
    void aRefreshThatNeverEndsIsGivenUp() {
        eks.setDuration(Activity.INSIGHTS_REFRESH, Duration.ofDays(2));
        upgradesUnchecked("within 10 minutes");
    }

    @Test
    void aRefreshWhoseReplyIsLostIsRejoined() {
        eks.disturb(Disturbance.LOST_REPLY, "StartInsightsRefresh", 1);

        assertThat(codes(converge(UPGRADE))).doesNotContain("NOT_CHECKED");
    }

    @Test
    void someoneElsesRefreshServesAsWell() {
        eks.setQuirks(Set.of(Quirk.SECOND_INSIGHTS_REFRESH_REFUSED));
        eks.setDuration(Activity.INSIGHTS_REFRESH, Duration.ofMinutes(5));
        eks.setInsightAtNextRefresh(CLUSTER, "Node check", "1.33", "ERROR");
        eks.eks().startInsightsRefresh(request -> request.clusterName(CLUSTER));

        assertThat(errors(apply(UPGRADE))).containsExactly("INSIGHT_FAILING cluster/prod");
    }

    @Test
    void nothingIsRefreshedWhileTheUpgradeWaitsForAFailedRoll() {
        String spec = "nodegroups: [{name: workers}]\n";
        converge(spec);
        eks.blockRolls(CLUSTER, "workers");

        assertThat(errors(apply(spec + "version: '1.34'"))).containsExactly("ROLL_FAILED nodegroup/workers");
        assertThat(landed(StartInsightsRefreshRequest.class)).hasSize(1);
    }

    private void sweepAfter(Duration time) {
        pass(time);
        stack.sweep();
    }

    private void upgradesUnchecked(String why) {
        Result result = apply(UPGRADE);

        assertThat(result.outcome()).as(result.text()).isEqualTo(Outcome.CONVERGED);
        assertThat(finding(result, "NOT_CHECKED").message()).contains("1.33", why);
        assertThat(cluster().version()).isEqualTo("1.33");
    }
}
