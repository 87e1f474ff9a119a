package eksreconciler.scenario;

import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.result.StepView;
import eksreconciler.runner.Execution;
import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.account.MemoryAccount;
import eksreconciler.spec.Finding;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;
import software.amazon.awssdk.services.eks.model.DeleteNodegroupRequest;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupConfigRequest;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupVersionRequest;

/** A destructive step checks, as it starts, what was true when it was approved. */
class CheckedAgainTest extends ClusterScenario {
    private static final String SIZED =
            "nodegroups: [{name: %s, scalingConfig: {minSize: 0, maxSize: %d, desiredSize: 2}%s}]\n";
    private static final String BLUE = SIZED.formatted("blue", 100, "");
    private static final String GREEN = SIZED.formatted("green", 100, "");
    private static final String CANARY = """
        nodegroups:
          - {name: canary, launchTemplate: {name: workers, version: '%1$d'}, scalingConfig: {minSize: 0, maxSize: 2, desiredSize: 1}}
          - {name: workers, launchTemplate: {name: workers, version: '%1$d'}, rollAfter: [canary]}
        """;

    CheckedAgainTest() {
        stack.overTheWire(false);
    }

    @Test
    void aFailedGroupThatWeAdoptIsDeletedOnlyOnAnApprovalThatNamesIt() {
        eks.failNodegroupCreates(CLUSTER, "blue", "NodeCreationFailure", 1);
        alice.createNodegroup(request -> request.clusterName(CLUSTER)
                .nodegroupName("blue")
                .nodeRole(MemoryAccount.NODE_ROLE)
                .subnets(MemoryAccount.SUBNETS)
                .scalingConfig(sizes -> sizes.minSize(0).maxSize(100).desiredSize(20)));
        pass(Duration.ofHours(1));

        Result rejected = reject(BLUE, "adopt:*");

        assertThat(errors(rejected)).containsExactly("APPROVAL_REQUIRED nodegroup/blue");
        assertThat(rejected.steps()).anyMatch(StepView::disruptive);
        assertThat(apply(BLUE, "adopt:*", "replace:nodegroup/blue").outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(nodes("blue")).isEqualTo(20);
    }

    @Test
    void aSuccessorGrowsToTheOldGroupsSizeBeforeThatIsRetired() {
        String successor = givenARetireThatWaits(100);
        List<Integer> nodesAtTheDelete = whenever(DeleteNodegroupRequest.class, () -> nodes(successor));

        sweepInTheWindow();

        assertThat(nodesAtTheDelete).containsExactly(40);
        assertThat(groupNames()).containsExactly(successor);
    }

    @Test
    void andTheRetireWaitsToSeeWhetherTheNewNodesLaunch() {
        String successor = givenARetireThatWaits(100);
        whenever(UpdateNodegroupConfigRequest.class, () -> {
            stack.scheduler.after(
                    Duration.ofMinutes(3), () -> eks.degradeNodegroup(CLUSTER, successor, "AsgInstanceLaunchFailures"));
            return successor;
        });
        sweepInTheWindow();

        assertThat(nodes("blue")).isEqualTo(40);
        assertThat(finding(status(), "BLOCKED").message()).contains("to be healthy");
    }

    @Test
    void orToItsOwnMaxSize() {
        String successor = givenARetireThatWaits(30);

        sweepInTheWindow();

        assertThat(nodes(successor)).isEqualTo(30);
        assertThat(groupNames()).containsExactly(successor);
    }

    @Test
    void anUnhealthySuccessorHoldsTheRetire() {
        eks.degradeNodegroup(CLUSTER, givenARetireThatWaits(100), "AsgInstanceLaunchFailures");

        sweepInTheWindow();

        assertThat(nodes("blue")).isEqualTo(40);
        assertThat(finding(status(), "BLOCKED").message()).contains("to be healthy");
    }

    @Test
    void aDeleteWaitsWhileTheGroupThatTakesOverIsGone() {
        givenADeleteThatWaits();
        deleteGroupByHand("green");

        sweepInTheWindow();

        assertThat(groupNames()).containsExactly("blue");
        assertThat(finding(status(), "BLOCKED").message()).contains("nodegroup/green", "does not exist");
    }

    @Test
    void evenIfThatWasAlreadyBeingCreatedWhenTheDeleteWasPlanned() {
        converge(BLUE);
        start("nodegroups: [{name: blue}, {name: green}]");
        stack.until(() -> groupNames().contains("green"));
        pass(Duration.ofSeconds(10));
        apply("nodegroups: [{name: green}]\npolicy: {drift: report, " + WINDOW + "}", "delete:nodegroup/blue");
        deleteGroupByHand("green");

        sweepInTheWindow();

        assertThat(groupNames()).containsExactly("blue");
    }

    @Test
    void orIsNotTheGroupThatThePlanShowed() {
        eks.account().addTemplateVersion("workers", null, "m6i.large");
        converge(BLUE);
        apply(
                "nodegroups: [{name: green, launchTemplate: {name: workers, version: '1'}}]" + ON_SATURDAYS,
                "delete:nodegroup/blue");
        eks.account().removeTemplate("workers");
        eks.account().addTemplateVersion("workers", null, "m6i.large");

        sweepInTheWindow();

        assertThat(groupNames()).containsExactly("blue", "green");
    }

    @Test
    void orHasNoNodes() {
        givenADeleteThatWaits();
        eks.autoscale(CLUSTER, "green", 0);

        sweepInTheWindow();

        assertThat(finding(status(), "BLOCKED").message()).contains("nodegroup/green to have nodes");
        eks.autoscale(CLUSTER, "green", 1);
        stack.sweep();
        assertThat(groupNames()).containsExactly("green");
    }

    @Test
    void aPlanWarnsWhenMostNodesGo() {
        converge(BLUE);
        assertThat(codes(plan(GREEN, "delete:nodegroup/blue"))).doesNotContain("CAPACITY_DROP");
        eks.autoscale(CLUSTER, "blue", 15);

        assertThat(finding(plan(GREEN, "delete:nodegroup/blue"), "CAPACITY_DROP")
                        .message())
                .contains("15 nodes to 2");
    }

    @Test
    void aShrinkAsksAgainIfItWouldRemoveFarMoreThanWasShown() {
        givenAShrinkThatWaits(21, 100);

        assertThat(nodes("blue")).isEqualTo(100);
        Finding asked = finding(status(), "APPROVAL_REQUIRED");
        assertThat(asked.message()).contains("removes 80");
        assertThat(reconcile(String.valueOf(asked.approval())).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(nodes("blue")).isEqualTo(20);
    }

    @Test
    void andTheStatusSaysSoBeforeTheWindowOpens() {
        converge(BLUE);
        eks.autoscale(CLUSTER, "blue", 21);
        apply(SIZED.formatted("blue", 20, "") + ON_SATURDAYS, "shrink:nodegroup/blue");
        assertThat(codes(status())).doesNotContain("SCALE_IN");

        eks.autoscale(CLUSTER, "blue", 100);

        assertThat(finding(status(), "SCALE_IN").message()).contains("new approval");
    }

    @Test
    void butNotForAQuarterMore() {
        givenAShrinkThatWaits(28, 30);

        assertThat(nodes("blue")).isEqualTo(20);
    }

    @Test
    void followersWaitBehindACanaryThatWasRolledBack() {
        givenACanary();
        Execution run = start(CANARY.formatted(2));
        stack.until(() -> !rolls().isEmpty());
        act("pause");
        stack.await(run);
        pass(Duration.ofHours(1));
        rollToTemplate("canary", "1");

        Result resumed = act("resume");

        assertThat(rolls())
                .extracting(UpdateNodegroupVersionRequest::nodegroupName)
                .containsExactly("canary");
        assertThat(finding(resumed, "BLOCKED").message()).contains("nodegroup/canary");
    }

    @Test
    void orWhoseRollByHandFailedWhileTheyWaitedForTheirTurn() {
        givenACanary();
        String spec = CANARY
                + "  - {name: slow, launchTemplate: {name: workers, version: '%1$d'}}\npolicy: {maxParallelRolls: 1}";
        converge(spec.formatted(1));
        Execution run = start(spec.formatted(2));
        stack.until(() -> rolls().size() == 2);
        eks.setDuration(Activity.NODEGROUP_BLOCKED_ROLL, Duration.ofSeconds(1));
        eks.failRolls(CLUSTER, "canary", "PodEvictionFailure", 1);
        alice.updateNodegroupVersion(request -> request.clusterName(CLUSTER)
                .nodegroupName("canary")
                .launchTemplate(template -> template.name("workers").version("1")));
        stack.await(run);

        assertThat(rolls())
                .extracting(UpdateNodegroupVersionRequest::nodegroupName)
                .containsExactly("canary", "slow");
    }

    @Test
    void aPlanWarnsOfACanaryWithNoNodes() {
        givenACanary();
        assertThat(codes(plan(CANARY.formatted(2)))).doesNotContain("EMPTY_CANARY");
        eks.autoscale(CLUSTER, "canary", 0);

        assertThat(codes(plan(CANARY.formatted(2)))).contains("EMPTY_CANARY");
    }

    @Test
    void theHopToApiStopsIfAnEntryThatWasToKeepAccessIsGone() {
        givenAHopThatWaits();
        eks.setup().deleteAccessEntry(request -> request.clusterName(CLUSTER).principalArn(Arns.DEFAULT_CALLER));

        assertThat(errors(act("resume"))).contains("APPROVAL_REQUIRED cluster/prod");
        assertThat(cluster().accessConfig().authenticationMode()).isEqualTo(AuthenticationMode.API_AND_CONFIG_MAP);
    }

    @Test
    void orIfItsRoleIs() {
        givenAHopThatWaits();
        eks.account().removeRole(Arns.role("admin"));

        assertThat(errors(act("resume"))).contains("APPROVAL_REQUIRED cluster/prod");
        assertThat(cluster().accessConfig().authenticationMode()).isEqualTo(AuthenticationMode.API_AND_CONFIG_MAP);
    }

    @Test
    void anAdminWhoseRoleIsGoneDoesNotCount() {
        String admin = entries(entry(role("admin"), ADMIN));
        converge(admin);
        eks.setup().deleteAccessEntry(request -> request.clusterName(CLUSTER).principalArn(Arns.DEFAULT_CALLER));
        eks.account().removeRole(Arns.role("admin"));

        assertThat(codes(reject(admin + "authenticationMode: API", "disable-aws-auth:cluster/prod")))
                .contains("NO_CLUSTER_ADMIN");
    }

    /** The autoscaler has taken the successor, whose name is returned, to 0 and the old group to 40. */
    private String givenARetireThatWaits(int maxSize) {
        converge(BLUE);
        Result waiting = apply(
                SIZED.formatted("blue", maxSize, ", diskSize: 50") + ON_SATURDAYS,
                "replace:nodegroup/blue",
                "retire:nodegroup/blue");
        assertThat(waiting.outcome()).isEqualTo(Outcome.WAITING);
        String successor = groupNames().get(1);
        eks.autoscale(CLUSTER, successor, 0);
        eks.autoscale(CLUSTER, "blue", 40);
        return successor;
    }

    private void givenADeleteThatWaits() {
        converge(BLUE);
        assertThat(apply(GREEN + "policy: {drift: report, " + WINDOW + "}", "delete:nodegroup/blue")
                        .outcome())
                .isEqualTo(Outcome.WAITING);
    }

    private void givenAShrinkThatWaits(int nodesAtThePlan, int nodesInTheWindow) {
        converge(BLUE);
        eks.autoscale(CLUSTER, "blue", nodesAtThePlan);
        assertThat(apply(SIZED.formatted("blue", 20, "") + ON_SATURDAYS, "shrink:nodegroup/blue")
                        .outcome())
                .isEqualTo(Outcome.WAITING);
        eks.autoscale(CLUSTER, "blue", nodesInTheWindow);
        sweepInTheWindow();
    }

    private void givenACanary() {
        eks.account().addTemplateVersion("workers", null, "m6i.large");
        converge(CANARY.formatted(1));
        eks.account().addTemplateVersion("workers", null, "m6i.xlarge");
    }

    private void givenAHopThatWaits() {
        String admin = entries(entry(role("admin"), ADMIN));
        converge(admin);
        act("pause");
        assertThat(apply(admin + "authenticationMode: API", "disable-aws-auth:cluster/prod")
                        .outcome())
                .isEqualTo(Outcome.WAITING);
    }

    private int nodes(String group) {
        return group(group).scalingConfig().desiredSize();
    }
}
