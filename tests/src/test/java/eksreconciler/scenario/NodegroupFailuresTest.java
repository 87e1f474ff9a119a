package eksreconciler.scenario;

import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.runner.Execution;
import eksreconciler.runner.Stack;
import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Control;
import eksreconciler.simulator.Disturbance;
import eksreconciler.simulator.Target;
import eksreconciler.simulator.account.MemoryAccount;
import eksreconciler.spec.Finding;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.CreateNodegroupRequest;
import software.amazon.awssdk.services.eks.model.NodegroupStatus;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupConfigRequest;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupVersionRequest;

/** Rolls and creates that fail, take long, or meet someone else's work. */
class NodegroupFailuresTest extends Scenario {
    @Test
    void aRightThatEksFindsMissingIsNamedAndTheSpecIsNotBlamed() {
        eks.withholdRight("iam:GetRole");

        Result result = apply("nodegroups: [{name: workers}]");

        assertThat(result.outcome()).isEqualTo(Outcome.FAILED);
        assertThat(result.findings())
                .filteredOn(Finding::blocks)
                .singleElement()
                .extracting(Finding::fix)
                .asString()
                .contains("iam:GetRole")
                .doesNotContain("spec");
    }

    private static final String OLD = "nodegroups: [{name: workers, launchTemplate: {name: workers, version: '1'}}]";
    private static final String NEW = OLD.replace("'1'", "'2'");

    @Test
    void aRollOfThreeHoursSurvivesARestartWithAnAlertAndNoSecondCall() {
        givenWorkers();
        eks.setDuration(Activity.NODEGROUP_ROLL, Duration.ofHours(3));
        Execution run = start(NEW);
        pass(Duration.ofMinutes(150));
        stack.functions.restart();

        assertThat(finding(status(), "SLOW_OPERATION").blocks()).isFalse();
        assertThat(stack.await(run).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(stack.notifications)
                .extracting(Stack.Notification::event)
                .contains("slow")
                .doesNotContain("failed");
        assertThat(rolls()).hasSize(1);
    }

    @Test
    void aBlockedRollIsTriedABoundedNumberOfTimesAndNeverForced() {
        givenWorkers();
        eks.blockRolls(CLUSTER, "workers");
        assertThat(apply(NEW + "\npolicy: {autoRetries: 2}").outcome()).isEqualTo(Outcome.FAILED);

        for (int i = 0; i < 4; i++) {
            pass(Duration.ofMinutes(61));
            stack.sweep();
        }

        assertThat(rolls())
                .extracting(UpdateNodegroupVersionRequest::clientRequestToken)
                .hasSize(3)
                .doesNotHaveDuplicates();
        assertThat(rolls()).noneMatch(NodegroupFailuresTest::forced);
    }

    @Test
    void theApprovalInTheFindingForcesTheRoll() {
        givenWorkers();
        eks.blockRolls(CLUSTER, "workers");
        String force = String.valueOf(finding(apply(NEW), "ROLL_FAILED").approval());

        assertThat(finding(plan(NEW, force), "FORCED_ROLL").message()).contains("disruption budget");
        converge(NEW, force);
        assertThat(rolls()).extracting(NodegroupFailuresTest::forced).containsExactly(false, true);
    }

    @Test
    void forceIsUsedUpByOneAttemptEvenIfThatFails() {
        givenWorkers();
        eks.failRolls(CLUSTER, "workers", "NodeCreationFailure", 1);
        assertThat(apply(NEW, "force:nodegroup/workers").outcome()).isEqualTo(Outcome.FAILED);

        assertThat(reconcile().outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(rolls()).extracting(NodegroupFailuresTest::forced).containsExactly(true, false);
    }

    @Test
    void revertingTheSpecAfterAFailedRollRollsTheMixedNodesBack() {
        givenWorkers();
        eks.failRolls(CLUSTER, "workers", "PodEvictionFailure", 1);
        apply(NEW);

        assertThat(steps(converge(OLD))).containsExactly("roll nodegroup/workers");
        assertThat(eks.hasMixedNodes(CLUSTER, "workers")).isFalse();
        assertThat(group("workers").launchTemplate().version()).isEqualTo("1");
    }

    @Test
    void anErrorCodeThatTheSdkLacksIsShownAsItCame() {
        givenWorkers();
        eks.failRolls(CLUSTER, "workers", "CodeOfTheFuture", 1);
        assertThat(finding(apply(NEW), "ROLL_FAILED").message()).contains("CodeOfTheFuture");
    }

    @Test
    void aGroupThatLacksCapacityRollsAndOneThatIsBrokenIsRejected() {
        givenWorkers();
        eks.degradeNodegroup(CLUSTER, "workers", "IssueOfTheFuture");
        assertThat(finding(reject(NEW), "ROLL_REFUSED").message()).contains("IssueOfTheFuture");

        eks.healNodegroup(CLUSTER, "workers");
        eks.degradeNodegroup(CLUSTER, "workers", "InstanceLimitExceeded");
        converge(NEW);
        assertThat(rolls()).hasSize(1);
    }

    @Test
    void aCreateThatFailsInPassingIsMadeAgainWithinTheRun() {
        eks.failNodegroupCreates(CLUSTER, "workers", "IamThrottling", 1);

        assertThat(apply("nodegroups: [{name: workers}]").outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(group("workers").status()).isEqualTo(NodegroupStatus.ACTIVE);
        assertThat(landed(CreateNodegroupRequest.class)).hasSize(2);
    }

    @Test
    void aPassingFailureThatNeverPassesEndsTheRun() {
        eks.failNodegroupCreates(CLUSTER, "workers", "IamThrottling", Control.ALWAYS);

        assertThat(errors(apply("nodegroups: [{name: workers}]"))).containsExactly("CREATE_FAILED nodegroup/workers");
        assertThat(landed(CreateNodegroupRequest.class)).hasSizeBetween(2, 6);
    }

    @Test
    void aCreateThatFailsForGoodStaysForInspectionWhileTheRestGoesOn() {
        eks.failNodegroupCreates(CLUSTER, "bad", "Ec2InstanceTypeDoesNotExist", 1);
        String spec = "nodegroups: [{name: bad, instanceTypes: [%s]}, {name: good}]";

        assertThat(errors(apply(spec.formatted("m6i.huge")))).containsExactly("CREATE_FAILED nodegroup/bad");
        assertThat(group("bad").status()).isEqualTo(NodegroupStatus.CREATE_FAILED);
        assertThat(group("good").status()).isEqualTo(NodegroupStatus.ACTIVE);

        converge(spec.formatted("m6i.large"));
        assertThat(group("bad").instanceTypes()).containsExactly("m6i.large");
    }

    @Test
    void someoneElsesUpdateIsAwaitedAndNeverTakenForOurs() {
        givenWorkers();
        eks.startForeignUpdate(Target.ofNodegroup(CLUSTER, "workers"), Duration.ofMinutes(30));

        assertThat(apply(NEW).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(rolls()).hasSize(1);
        assertThat(group("workers").launchTemplate().version()).isEqualTo("2");
    }

    @Test
    void throttlingCostsNoAttempt() {
        givenWorkers();
        eks.disturb(Disturbance.THROTTLED, "UpdateNodegroupVersion", 8);

        assertThat(apply(NEW + "\npolicy: {autoRetries: 0}").outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(rolls()).hasSize(1);
    }

    @Test
    void readsThatLagRepeatNoCall() {
        givenWorkers();
        eks.setReadLag(Duration.ofSeconds(10));

        assertThat(apply(NEW.replace("name: workers, launch", "name: workers, labels: {team: a}, launch"))
                        .outcome())
                .isEqualTo(Outcome.CONVERGED);
        assertThat(landed(UpdateNodegroupConfigRequest.class)).hasSize(1);
        assertThat(rolls()).hasSize(1);
    }

    @Test
    void aNodeRoleThatEksCannotSeeYetIsWaitedFor() {
        eks.hideRole(MemoryAccount.NODE_ROLE, Duration.ofSeconds(20));

        Result result = apply("nodegroups: [{name: workers}]");
        assertThat(result.outcome()).as(result.text()).isEqualTo(Outcome.CONVERGED);
        assertThat(group("workers").status()).isEqualTo(NodegroupStatus.ACTIVE);
    }

    private void givenWorkers() {
        eks.account().addTemplateVersion("workers", null, "m6i.large");
        eks.account().addTemplateVersion("workers", null, "m6i.xlarge");
        converge(OLD);
    }

    private List<UpdateNodegroupVersionRequest> rolls() {
        return landed(UpdateNodegroupVersionRequest.class);
    }

    private static boolean forced(UpdateNodegroupVersionRequest roll) {
        return Boolean.TRUE.equals(roll.force());
    }
}
