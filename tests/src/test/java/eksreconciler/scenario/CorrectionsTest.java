package eksreconciler.scenario;

import eksreconciler.plan.Installation;
import eksreconciler.run.Settings;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.runner.Execution;
import eksreconciler.runner.Stack;
import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Control;
import eksreconciler.simulator.Disturbance;
import eksreconciler.simulator.Quirk;
import eksreconciler.simulator.Target;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.CreateNodegroupRequest;
import software.amazon.awssdk.services.eks.model.DeleteNodegroupRequest;
import software.amazon.awssdk.services.eks.model.UpdateClusterConfigRequest;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupConfigRequest;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupVersionRequest;

/** Edits and accidents that meet work which is already under way. */
class CorrectionsTest extends Scenario {
    private static final String WORKERS =
            "nodegroups: [{name: workers, launchTemplate: {name: workers, version: '%d'}}]\n";

    private void givenImages(String... images) {
        Stream.of(images).forEach(image -> eks.account().addTemplateVersion("workers", image, "m6i.large"));
        eks.breakImage("ami-bad");
    }

    @Test
    void aFixAppliedWhileTheBadRollStillRunsIsTriedWhenThatFails() {
        givenImages("ami-one", "ami-bad", "ami-fixed");
        converge(WORKERS.formatted(1));
        start(WORKERS.formatted(2));
        stack.until(() -> !landed(UpdateNodegroupVersionRequest.class).isEmpty());
        pass(Duration.ofMinutes(2));

        assertThat(apply(WORKERS.formatted(3)).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(group("workers").launchTemplate().version()).isEqualTo("3");
    }

    @Test
    void aFixAppliedWhileTheBadCreateStillRunsIsTriedWhenThatFails() {
        givenImages("ami-bad", "ami-fixed");
        start(WORKERS.formatted(1));
        stack.until(() -> !landed(CreateNodegroupRequest.class).isEmpty());
        pass(Duration.ofMinutes(2));

        assertThat(apply(WORKERS.formatted(2)).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(group("workers").launchTemplate().version()).isEqualTo("2");
    }

    @Test
    void aClusterEditWaitsOutALongRollInsteadOfBeingRefused() {
        givenImages("ami-one", "ami-two");
        eks.setQuirks(Set.of(Quirk.CHILD_UPDATE_BLOCKS_CLUSTER));
        converge(WORKERS.formatted(1));
        eks.setDuration(Activity.NODEGROUP_ROLL, Duration.ofMinutes(90));
        start(WORKERS.formatted(2));
        stack.until(() -> !landed(UpdateNodegroupVersionRequest.class).isEmpty());
        pass(Duration.ofMinutes(2));

        assertThat(apply(WORKERS.formatted(2) + "logging: [api]").outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(landed(UpdateClusterConfigRequest.class)).hasSize(1);
    }

    @Test
    void aSizeIsSetOnceThoughReadsLag() {
        String spec =
                "nodegroups: [{name: a, manageDesiredSize: true, scalingConfig: {minSize: 1, maxSize: 20, desiredSize: %d}}]";
        converge(spec.formatted(10));
        eks.setDuration(Activity.NODEGROUP_CONFIG, Duration.ofSeconds(1));
        eks.setReadLag(Duration.ofSeconds(4));

        for (int size = 9; size > 1; size--) {
            pass(Duration.ofMinutes(1));
            assertThat(apply(spec.formatted(size)).outcome()).isEqualTo(Outcome.CONVERGED);
        }
        assertThat(landed(UpdateNodegroupConfigRequest.class)).hasSize(8);
    }

    @Test
    void aCanaryGoesFirstEvenIfOnlyItsFollowerStaysOnTheOldVersion() {
        String spec = """
                version: '%s'
                nodegroups:
                  - {name: canary, launchTemplate: {name: shared, version: '%2$d'}}
                  - {name: behind, version: '1.32', launchTemplate: {name: shared, version: '%2$d'}, rollAfter: [canary]}
                """;
        eks.account().addTemplateVersion("shared", null, "m6i.large");
        converge(spec.formatted("1.32", 1));
        eks.account().addTemplateVersion("shared", null, "m6i.xlarge");

        converge(spec.formatted("1.33", 2));

        assertThat(landed(UpdateNodegroupVersionRequest.class))
                .extracting(UpdateNodegroupVersionRequest::nodegroupName)
                .startsWith("canary", "behind");
    }

    @Test
    void aSuccessorThatCannotReachTheLiveSizeIsPointedOut() {
        String spec =
                "nodegroups: [{name: a, instanceTypes: [%s], scalingConfig: {minSize: 1, maxSize: %d, desiredSize: 3}}]";
        converge(spec.formatted("m6i.large", 10));
        eks.autoscale(CLUSTER, "a", 9);

        assertThat(finding(plan(spec.formatted("m7i.large", 4), "replace:nodegroup/a"), "SCALE_IN")
                        .message())
                .contains("at most 4 of the 9 nodes");
    }

    @Test
    void aDeleteInDoubtThatHasAlreadyFailedIsNotSentAgain() {
        converge("nodegroups: [{name: a}]");
        eks.setDuration(Activity.NODEGROUP_DELETE, Duration.ofSeconds(5));
        eks.blockDeletion(CLUSTER, "a", "sg-0123");
        eks.disturb(Disturbance.LOST_REPLY, "DeleteNodegroup", 1);

        assertThat(errors(apply("", "delete:nodegroup/a"))).containsExactly("DELETE_FAILED nodegroup/a");
        assertThat(landed(DeleteNodegroupRequest.class)).hasSize(1);
    }

    @Test
    void aMistypedAccessPolicyIsRejectedBeforeAnyWrite() {
        Result rejected = reject("""
        accessEntries:
          - principalArn: arn:aws:iam::000000000000:user/ada
            accessPolicies: [{policyArn: "arn:aws:eks::aws:cluster-access-policy/AmazonEKSVeiwPolicy", accessScope: {type: cluster}}]
        """);

        assertThat(finding(rejected, "INVALID_ACCESS_ENTRY").fix()).contains("AmazonEKSViewPolicy");
    }

    @Test
    void aLongWaitForSomeoneElseIsToldOnce() {
        converge("nodegroups: [{name: a}]");
        eks.startForeignUpdate(Target.ofNodegroup(CLUSTER, "a"), Duration.ofHours(3));

        assertThat(apply("nodegroups: [{name: a, labels: {team: data}}]").outcome())
                .isEqualTo(Outcome.CONVERGED);
        assertThat(stack.notifications).extracting(Stack.Notification::event).containsOnlyOnce("slow");
    }

    @Test
    void aCrashNamesItsErrorAndAClusterThatIsNoLongerAllowedIsNotRestarted() {
        Execution run = start("nodegroups: [{name: a}]");
        stack.until(() -> !landed(CreateNodegroupRequest.class).isEmpty());
        eks.disturb(Disturbance.ACCESS_DENIED, "Describe*", Control.ALWAYS);
        Settings was = stack.settings();
        stack.configure(new Settings(
                new Installation(was.installation().name(), List.of("other"), List.of("*")),
                was.retry(),
                was.handOverEvents(),
                was.sweep(),
                was.applyRole()));
        stack.awaitIdle();
        assertThat(run.cause()).contains("eks:Describe");

        stack.sweep();
        assertThat(stack.workflow.all()).containsExactly(run);
    }

    @Test
    void aSecondDeleteInDoubtThatFailsLikeTheFirstIsNotSentAgain() {
        converge("nodegroups: [{name: a}]");
        eks.setDuration(Activity.NODEGROUP_DELETE, Duration.ofSeconds(20));
        eks.blockDeletion(CLUSTER, "a", "sg-0123");
        apply("", "delete:nodegroup/a");
        eks.disturb(Disturbance.LOST_REPLY, "DeleteNodegroup", 1);

        assertThat(errors(reconcile())).containsExactly("DELETE_FAILED nodegroup/a");
        assertThat(landed(DeleteNodegroupRequest.class)).hasSize(2);
    }
}
