package eksreconciler.scenario;

import eksreconciler.plan.Action;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.RequestView;
import eksreconciler.run.result.Result;
import eksreconciler.run.result.StepView;
import eksreconciler.runner.Execution;
import eksreconciler.simulator.Arns;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A request, and its approval, cover one change from one state. */
class RequestLifetimeTest extends ClusterScenario {
    private static final String AMI = "AL2023_x86_64_STANDARD";
    private static final String OLD = "1.32.5-20251007";
    private static final String NEW = "1.32.9-20260104";
    private static final String FIXED = "1.32.9-20260111";
    private static final String PATCHED =
            "nodegroups: [{name: workers, releaseVersion: latest}]\npolicy: {autoPatch: true, " + WINDOW + "}";
    private static final Duration WEEK = Duration.ofDays(7);

    RequestLifetimeTest() {
        stack.overTheWire(false);
    }

    @Test
    void theStatusSaysWhichPendingRollIsForced() {
        givenARollToMake();
        apply(ROLLED.formatted(2) + ON_SATURDAYS);
        assertThat(status().requests()).extracting(RequestView::forced).containsExactly(false);

        apply(ROLLED.formatted(2) + ON_SATURDAYS, "force:nodegroup/workers");

        assertThat(status().requests()).extracting(RequestView::forced).containsExactly(true);
    }

    @Test
    void aHotfixOnTheNewMinorEndsTheRequestForAPinnedRelease() {
        eks.publishRelease("AL2023_x86_64_STANDARD", "1.33", "1.33.8-20260101");
        eks.publishRelease("AL2023_x86_64_STANDARD", "1.33", "1.33.9-20260104");
        apply("version: '1.33'\nnodegroups: [{name: workers, releaseVersion: 1.33.8-20260101}]" + ON_SATURDAYS);
        eks.setup().updateClusterVersion(request -> request.name(CLUSTER).version("1.33"));
        rollByHand("workers", request -> request.version("1.33").releaseVersion("1.33.9-20260104"));

        sweepInTheWindow();

        assertThat(rolls()).isEmpty();
        assertThat(status().outcome()).isEqualTo(Outcome.DRIFTED);
    }

    @Test
    void aHotfixAfterOurFailedRollIsNotRolledAway() {
        givenARollToMake();
        eks.account().addTemplateVersion("workers", null, "m7i.large");
        eks.failRolls(CLUSTER, "workers", "PodEvictionFailure", 1);
        apply(ROLLED.formatted(2));

        rollToTemplate("workers", "3");
        sweepHoursLater();

        assertThat(group("workers").launchTemplate().version()).isEqualTo("3");
        assertThat(status().outcome()).isEqualTo(Outcome.DRIFTED);
        assertThat(told()).containsExactly("failed", "drift left");
    }

    @Test
    void unrelatedUnfinishedWorkDoesNotKeepAGrantAlive() {
        String team = role("team");
        converge("nodegroups: [{name: workers}]\n" + entries(entry(team)));
        String replaced = "nodegroups: [{name: workers, diskSize: 50}]\n";
        apply(replaced + entries(entry(team)), "replace:nodegroup/workers");
        stack.deliverEvents();
        act("pause");
        apply(replaced + entries(entry(team, ADMIN)));
        String admin = POLICY + "AmazonEKSClusterAdminPolicy";
        alice.associateAccessPolicy(request -> request.clusterName(CLUSTER)
                .principalArn(team)
                .policyArn(admin)
                .accessScope(scope -> scope.type("cluster")));
        act("resume");
        pass(Duration.ofDays(1));

        alice.disassociateAccessPolicy(
                request -> request.clusterName(CLUSTER).principalArn(team).policyArn(admin));
        settle();

        assertThat(policiesOf(team)).isEmpty();
        assertThat(codes(status())).contains("DRIFT_LEFT", "RETIRE_PENDING");
    }

    @Test
    void accessThatIsRevokedBeforeWeHaveReadItIsNotGrantedAgain() {
        String team = role("team");
        converge(entries(entry(team)));
        Execution run = start(entries(entry(team, ADMIN)));
        stack.until(() -> !policiesOf(team).isEmpty());

        eks.setup()
                .disassociateAccessPolicy(request -> request.clusterName(CLUSTER)
                        .principalArn(team)
                        .policyArn(POLICY + "AmazonEKSClusterAdminPolicy"));
        stack.await(run);
        sweepHoursLater();

        assertThat(policiesOf(team)).isEmpty();
        assertThat(status().outcome()).isEqualTo(Outcome.DRIFTED);
    }

    @Test
    void anUpgradeGoesOnFromAHopThatSomeoneTookByHand() {
        apply("version: '1.34'" + ON_SATURDAYS);
        eks.setup().updateClusterVersion(request -> request.name(CLUSTER).version("1.33"));

        sweepInTheWindow();

        assertThat(cluster().version()).isEqualTo("1.34");
    }

    @Test
    void aForceWhoseRollWasDoneByHandDoesNotForceALaterPatch() {
        converge(PATCHED);
        eks.publishRelease(AMI, "1.32", NEW);
        apply(PATCHED, "force:nodegroup/workers");
        rollByHand("workers", request -> request.releaseVersion(NEW));
        eks.publishRelease(AMI, "1.32", FIXED);

        sweepInTheWindow();

        assertThat(rolls())
                .extracting(roll -> roll.releaseVersion() + " " + roll.force())
                .containsExactly(FIXED + " null");
    }

    @Test
    void aForceThatStaysInTheSpecDoesNotFitALaterRoll() {
        givenARollToMake();
        eks.account().addTemplateVersion("workers", null, "m7i.large");
        eks.failRolls(CLUSTER, "workers", "PodEvictionFailure", 1);
        String force = "approve: ['" + approval(apply(ROLLED.formatted(2)), "ROLL_FAILED") + "']";
        rollToTemplate("workers", "2");

        Result later = apply(ROLLED.formatted(3) + force);

        assertThat(codes(later)).contains("APPROVAL_UNUSED");
        assertThat(rolls()).hasSize(2).allMatch(roll -> roll.force() == null);
    }

    @Test
    void aDeleteThatARevertCancelledDoesNotWorkLater() {
        converge(WORKERS);
        String delete = "approve: ['" + approval(reject(""), "APPROVAL_REQUIRED") + "']\n";
        assertThat(apply(delete + ON_SATURDAYS).outcome()).isEqualTo(Outcome.WAITING);
        apply(WORKERS + delete);

        assertThat(codes(reject(delete))).contains("APPROVAL_UNUSED", "APPROVAL_REQUIRED");
    }

    @Test
    void aSpentApprovalDoesNotWorkAfterForgetAndAdoption() {
        String sized = "nodegroups: [{name: workers, scalingConfig: {minSize: 1, maxSize: %d}}]\n";
        converge(sized.formatted(9));
        eks.autoscale(CLUSTER, "workers", 8);
        String shrink = "approve: ['" + approval(reject(sized.formatted(4)), "APPROVAL_REQUIRED") + "']";
        apply(sized.formatted(4) + shrink);
        act("forget");
        configureByHand(
                "workers",
                request -> request.scalingConfig(sizes -> sizes.maxSize(9).desiredSize(8)));

        assertThat(codes(reject(sized.formatted(4) + shrink, "adopt:*")))
                .contains("APPROVAL_UNUSED", "APPROVAL_REQUIRED");
    }

    @Test
    void aReleaseThatSomeoneWentBackFromIsNotTriedAgain() {
        converge(PATCHED);
        eks.publishRelease(AMI, "1.32", NEW);
        sweepInTheWindow();

        rollByHand("workers", request -> request.releaseVersion(OLD));
        stack.sweep();
        pass(WEEK);
        stack.sweep();

        assertThat(rolls()).hasSize(1);
        assertThat(told()).containsOnlyOnce("drift left");
        eks.publishRelease(AMI, "1.32", FIXED);
        stack.sweep();
        assertThat(group("workers").releaseVersion()).isEqualTo(FIXED);
    }

    @Test
    void norIsOneThatSomeoneTriedBeforeTheWindow() {
        converge(PATCHED);
        eks.publishRelease(AMI, "1.32", NEW);
        rollByHand("workers", request -> request.releaseVersion(NEW));
        rollByHand("workers", request -> request.releaseVersion(OLD));

        sweepInTheWindow();

        assertThat(rolls()).isEmpty();
        assertThat(finding(status(), "UPDATE_AVAILABLE").fix()).contains("apply the spec again");
    }

    @Test
    @Tag("large")
    void aFixedReleaseIsTakenAfterTheRetriesWereSpentOnABadOne() {
        converge(PATCHED);
        eks.publishRelease(AMI, "1.32", NEW);
        eks.breakImage(NEW);
        goTo(OPENING);
        sweepFor(Duration.ofHours(4));
        goTo(OPENING.plus(WEEK));
        sweepFor(Duration.ofHours(3));
        int failed = rolls().size();

        eks.publishRelease(AMI, "1.32", FIXED);
        goTo(OPENING.plus(WEEK).plus(WEEK));
        stack.sweep();

        assertThat(rolls()).hasSize(failed + 1);
        assertThat(group("workers").releaseVersion()).isEqualTo(FIXED);
        assertThat(status().outcome()).isEqualTo(Outcome.CONVERGED);
    }

    @Test
    void theWindowHoldsAnUpgradeButNotTheEndOfSomeonesAccess() {
        String team = role("team");
        converge(entries(entry(team, VIEW)));

        Result result = apply("version: '1.33'" + ON_SATURDAYS, "delete:access/" + team);

        assertThat(principals()).doesNotContain(team);
        assertThat(cluster().version()).isEqualTo("1.32");
        assertThat(result.steps())
                .filteredOn(StepView::disruptive)
                .extracting(StepView::action)
                .containsExactly(Action.UPGRADE);
        sweepInTheWindow();
        assertThat(cluster().version()).isEqualTo("1.33");
    }

    @Test
    void aMistypedNewEntryDoesNotKeepARemovedOnesAccess() {
        String team = role("team");
        converge(entries(entry(team, ADMIN)));

        Result result = apply(entries(entry(Arns.role("misspelt"), ADMIN)), "delete:access/" + team);

        assertThat(errors(result)).containsExactly("CREATE_FAILED access/" + Arns.role("misspelt"));
        assertThat(principals()).doesNotContain(team);
    }

    @Test
    void unlessThatIsTheLastAdmin() {
        String team = role("team");
        converge(entries(entry(team, ADMIN)));
        eks.setup().deleteAccessEntry(request -> request.clusterName(CLUSTER).principalArn(Arns.DEFAULT_CALLER));

        assertThat(apply(entries(entry(Arns.role("misspelt"), ADMIN)), "delete:access/" + team)
                        .outcome())
                .isEqualTo(Outcome.FAILED);
        assertThat(policiesOf(team)).containsExactly("AmazonEKSClusterAdminPolicy");
    }

    private void sweepHoursLater() {
        pass(Duration.ofHours(2));
        stack.sweep();
    }
}
