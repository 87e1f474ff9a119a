package eksreconciler.cli;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.run.Settings;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.state.Slot;
import eksreconciler.runner.Execution;
import eksreconciler.runner.Stack;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkClientException;

class ApplyCommandTest {
    private static final String WORKERS = Desk.HEAD + "nodegroups: [{name: workers, instanceTypes: [m6i.large]}]\n";

    private final Desk desk = new Desk();

    @Test
    void showsAChangeOfPolicyAndAsksBeforeStoringIt() {
        desk.runOn("cluster: prod\npolicy: {drift: report}", "apply");
        String edited =
                "cluster: prod\npolicy: {autoRetries: 2, maxParallelRolls: 3, rollWindow: {start: '02:00', hours: 4}}";

        Desk.Output plan = desk.runOn(edited, "plan");
        Desk.Output unattended = desk.runOn(edited, "apply --json");
        desk.terminal = true;
        Desk.Output declined = desk.runOn(edited, "apply", "n");

        assertThat(plan.exitCode()).isZero();
        assertThat(plan.out())
                .contains(
                        "POLICY_CHANGED", "drift report -> repair", "maxParallelRolls 10 -> 3", "(none) -> daily 02:00")
                .doesNotContain("No changes", "autoRetries");
        assertThat(unattended.out()).contains("CONFIRMATION_REQUIRED");
        assertThat(declined.err()).contains("Cancelled");
        assertThat(desk.stack.workflow.all()).hasSize(1);

        assertThat(desk.runOn(edited, "apply", "y").exitCode()).isZero();
        assertThat(desk.runOn(edited, "plan").out()).contains("No changes.");
        assertThat(desk.run("status prod").out()).doesNotContain("POLICY_CHANGED");
        assertThat(desk.run("forget prod --yes").err()).doesNotContain("POLICY_CHANGED");
    }

    @Test
    void outlastsAFailureRightAfterALongSleep() {
        AtomicInteger pauses = new AtomicInteger();
        desk.ctrlC = () -> {
            if (pauses.incrementAndGet() == 1) {
                desk.stack.scheduler.runFor(Duration.ofMinutes(10));
            }
            return false;
        };
        desk.beforePoll = () -> {
            if (pauses.get() == 1) {
                throw SdkClientException.create("Network is unreachable");
            }
        };

        assertThat(desk.runOn(WORKERS, "apply --yes").exitCode()).isZero();
    }

    @Test
    void stopsFollowingAtTheFirstDenial() {
        AtomicInteger polls = new AtomicInteger();
        desk.beforePoll = () -> {
            polls.incrementAndGet();
            throw AwsServiceException.builder().statusCode(403).message("No").build();
        };

        assertThat(desk.runOn(WORKERS, "apply --yes").err()).contains("goes on in AWS", "AWS denied a call");
        assertThat(polls).hasValue(1);
    }

    @Test
    void namesAPlaceholderForTheRegion() {
        for (String command : List.of("plan", "apply --yes")) {
            assertThat(desk.runOn("kind: ClusterConfig\nmetadata: {name: prod, region: '${REGION}'}", command)
                            .out())
                    .contains("error PLACEHOLDER", "metadata.region, '${REGION}'")
                    .doesNotContain("WRONG_REGION");
        }
    }

    @Test
    void givesASuccessorTheOldOrderOfInstanceTypesWithoutListingIt() {
        desk.runOn(WORKERS.replace("m6i.large", "m6i.xlarge, m6i.large"), "apply --yes");

        Desk.Output replaced = desk.runOn(
                Desk.HEAD + "nodegroups: [{name: workers, diskSize: 99}]",
                "apply --yes --approve replace:nodegroup/workers --approve retire:nodegroup/workers");

        assertThat(replaced.exitCode()).isZero();
        assertThat(replaced.out()).doesNotContain("instanceType");
        assertThat(desk.run("export prod").out()).contains("diskSize: 99", "instanceTypes: [m6i.xlarge, m6i.large]");
    }

    @Test
    void showsThePlanThenEachOperationThenTheOutcome() {
        Desk.Output applied = desk.runOn(WORKERS, "apply --yes --source 4f2a");

        assertThat(applied.exitCode()).isZero();
        assertThat(applied.out())
                .doesNotContain("\033")
                .containsSubsequence(
                        "+ create nodegroup/workers",
                        "https://console.aws.amazon.com/states/home?region=us-east-1#/v2/executions/details/arn:",
                        "started create nodegroup/workers",
                        "done    create nodegroup/workers",
                        "CONVERGED prod")
                .containsOnlyOnce("done    create");
        assertThat(desk.run("history prod").out()).contains("asked by " + Desk.ALICE + ", source 4f2a");
    }

    @Test
    void keepsStandardOutputForTheJson() {
        Desk.Output applied = desk.runOn(WORKERS, "apply --yes --json");

        assertThat(applied.out()).startsWith("{").endsWith("}\n");
        assertThat(applied.json().outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(applied.err()).contains("+ create nodegroup/workers", "started create");
    }

    @Test
    void startsNothingWithoutAYes() {
        Desk.Output unattended = desk.runOn(WORKERS, "apply", "yes");
        desk.terminal = true;
        Desk.Output piped = desk.run("apply -f -", WORKERS);
        Desk.Output declined = desk.runOn(WORKERS, "apply", "");

        assertThat(unattended.err()).contains("no terminal", "--yes");
        assertThat(piped.err()).contains("-f - takes standard input");
        assertThat(declined.err()).contains("Apply this plan to prod in us-east-1? [y/N]", "Cancelled");
        assertThat(List.of(unattended, piped, declined)).allMatch(output -> output.exitCode() == 3);
        assertThat(desk.stack.workflow.all()).isEmpty();
    }

    @Test
    void storesASpecThatChangesNothingWithoutAsking() {
        assertThat(desk.runOn("cluster: prod\npolicy: {drift: report}", "apply").exitCode())
                .isZero();
        assertThat(desk.ports()
                        .open("prod")
                        .get(Slot.SPEC)
                        .orElseThrow()
                        .spec()
                        .policy()
                        .drift())
                .isEqualTo("report");
    }

    @Test
    void appliesOnlyThePlanThatItShowed() {
        desk.runOn(WORKERS, "apply --yes");
        desk.terminal = true;
        desk.beforeStart = () -> desk.simulator
                .setup()
                .deleteNodegroup(request -> request.clusterName("prod").nodegroupName("workers"));

        Desk.Output applied = desk.runOn(WORKERS + "logging: [api]", "apply", "y");

        assertThat(applied.exitCode()).isEqualTo(3);
        assertThat(applied.out()).contains(".yaml:1: error PLAN_STALE");
    }

    @Test
    void neverTakesYesForAnApproval() {
        desk.seedGroup("workers", group -> group.instanceTypes("m6i.large"));
        desk.terminal = true;

        Desk.Output applied = desk.runOn(WORKERS, "apply --yes", "y", "y");

        assertThat(applied.exitCode()).isEqualTo(3);
        assertThat(applied.out()).contains(".yaml:5: error APPROVAL_REQUIRED", "--approve adopt:nodegroup/workers@");
        assertThat(desk.stack.workflow.all()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"y, 0, false", "n, 2, true"})
    void asksForReplaceAndThenForTheOptionalRetire(String retire, int exitCode, boolean oldRemains) {
        desk.runOn(WORKERS, "apply --yes");
        desk.terminal = true;

        Desk.Output applied = desk.runOn(WORKERS.replace("large", "xlarge"), "apply", "y", retire, "y");

        assertThat(applied.err())
                .containsSubsequence(
                        "Approve replace:nodegroup/workers@",
                        "Approve retire:nodegroup/workers@",
                        "(optional)",
                        "Apply this plan");
        assertThat(applied.exitCode()).isEqualTo(exitCode);
        assertThat(desk.simulator.truth().nodegroup("prod", "workers").isPresent())
                .isEqualTo(oldRemains);
    }

    @Test
    void offersToAdoptAllAndToReleaseInPlaceOfDeleting() {
        desk.seedGroup("a", group -> {});
        desk.seedGroup("b", group -> {});
        desk.terminal = true;

        assertThat(desk.runOn(Desk.HEAD + "nodegroups: [{name: a}, {name: b}]", "apply", "all", "y")
                        .exitCode())
                .isZero();
        assertThat(desk.runOn(Desk.HEAD + "nodegroups: [{name: a}]", "apply", "release", "y")
                        .exitCode())
                .isZero();
        assertThat(desk.run("status prod").out())
                .containsPattern("nodegroup/a +matches")
                .containsPattern("nodegroup/b +unmanaged");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void leavesARunGoingAndPicksItUpAgain(boolean byCtrlC) {
        desk.ctrlC = () -> !desk.ports().load("prod").operations().isEmpty();

        Desk.Output left = desk.runOn(WORKERS, "apply --yes --json --stack ours" + (byCtrlC ? "" : " --no-wait"));

        Execution execution = desk.stack.workflow.all().get(0);
        assertThat(left.exitCode()).isEqualTo(2);
        assertThat(left.json().continuedIn()).isEqualTo(desk.stack.workflow.arn(execution.name()));
        assertThat(left.json().summary()).endsWith("eksr status prod --follow --stack ours");
        assertThat(execution.running()).isTrue();

        desk.stack.until(desk.ctrlC);
        desk.ctrlC = () -> false;
        assertThat(desk.run("status").out()).containsPattern("prod +WAITING .* Changing nodegroup/workers");
        assertThat(desk.run("status prod --follow").out())
                .containsSubsequence("done    create nodegroup/workers", "CONVERGED prod");
    }

    @Test
    void followsAcrossHandOvers() {
        Settings usual = desk.stack.settings();
        desk.stack.configure(new Settings(Stack.INSTALLATION, usual.retry(), 30, usual.sweep(), usual.applyRole()));

        Desk.Output applied = desk.runOn(WORKERS, "apply --yes");

        assertThat(applied.out())
                .containsSubsequence("Handed over to prod-continued-", "done    create", "CONVERGED prod");
    }

    @ParameterizedTest
    @CsvSource({"30, 0", "3600, 1"})
    void outlastsAShortOutageAndReportsALongOne(int seconds, int exitCode) {
        Instant back = desk.stack.scheduler.instant().plusSeconds(seconds);
        desk.beforePoll = () -> {
            if (desk.stack.scheduler.instant().isBefore(back)) {
                throw SdkClientException.create("Connection reset");
            }
        };

        Desk.Output applied = desk.runOn(WORKERS, "apply --yes");

        assertThat(applied.exitCode()).isEqualTo(exitCode);
        assertThat(applied.err().contains("goes on in AWS")).isEqualTo(exitCode == 1);
    }

    @Test
    void showsAFailedRollWithTheWayOut() {
        desk.runOn(WORKERS, "apply --yes");
        desk.simulator.blockRolls("prod", "workers");

        Desk.Output applied = desk.runOn(WORKERS + "version: '1.33'", "apply --yes");

        assertThat(applied.exitCode()).isEqualTo(1);
        assertThat(applied.out())
                .containsSubsequence(
                        "# Hop 1 of 1: Kubernetes 1.32 -> 1.33",
                        "still running: ",
                        "failed  roll nodegroup/workers",
                        "--approve force:nodegroup/workers@",
                        "FAILED prod");
        assertThat(desk.run("status").exitCode()).isEqualTo(1);

        desk.simulator.unblockRolls("prod", "workers");
        assertThat(desk.run("reconcile prod").exitCode()).isZero();
        assertThat(desk.run("status").exitCode()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"plan", "apply --yes"})
    void refusesAnEksctlFileForAnotherRegion(String command) {
        Desk.Output refused = desk.runOn("kind: ClusterConfig\nmetadata: {name: prod, region: eu-west-1}", command);

        assertThat(refused.exitCode()).isEqualTo(3);
        assertThat(refused.out()).contains("WRONG_REGION", "--region eu-west-1");
        assertThat(desk.simulator.journal()).isEmpty();
    }

    @Test
    void plansButDoesNotApplyWithoutAStack() {
        desk.deployed = false;

        assertThat(desk.runOn(WORKERS, "plan").out()).contains("+ create nodegroup/workers", "note NO_STACK");
        assertThat(desk.runOn(WORKERS, "apply --yes").err()).contains("eksr: There is no stack named eks-reconciler");
    }
}
