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
    private static final String WORKERS =
            CliHarness.HEAD + "nodegroups: [{name: workers, instanceTypes: [m6i.large]}]\n";

    private final CliHarness cli = new CliHarness();

    @Test
    void showsAChangeOfPolicyAndAsksBeforeStoringIt() {
        cli.runOn("cluster: prod\npolicy: {drift: report}", "apply");
        String edited =
                "cluster: prod\npolicy: {autoRetries: 2, maxParallelRolls: 3, rollWindow: {start: '02:00', hours: 4}}";

        CliHarness.Output plan = cli.runOn(edited, "plan");
        CliHarness.Output unattended = cli.runOn(edited, "apply --json");
        cli.terminal = true;
        CliHarness.Output declined = cli.runOn(edited, "apply", "n");

        assertThat(plan.exitCode()).isZero();
        assertThat(plan.out())
                .contains(
                        "POLICY_CHANGED", "drift report -> repair", "maxParallelRolls 10 -> 3", "(none) -> daily 02:00")
                .doesNotContain("No changes", "autoRetries");
        assertThat(unattended.out()).contains("CONFIRMATION_REQUIRED");
        assertThat(declined.err()).contains("Cancelled");
        assertThat(cli.stack.workflow.all()).hasSize(1);

        assertThat(cli.runOn(edited, "apply", "y").exitCode()).isZero();
        assertThat(cli.runOn(edited, "plan").out()).contains("No changes.");
        assertThat(cli.run("status prod").out()).doesNotContain("POLICY_CHANGED");
        assertThat(cli.run("forget prod --yes").err()).doesNotContain("POLICY_CHANGED");
    }

    @Test
    void outlastsAFailureRightAfterALongSleep() {
        AtomicInteger pauses = new AtomicInteger();
        cli.ctrlC = () -> {
            if (pauses.incrementAndGet() == 1) {
                cli.stack.scheduler.runFor(Duration.ofMinutes(10));
            }
            return false;
        };
        cli.beforePoll = () -> {
            if (pauses.get() == 1) {
                throw SdkClientException.create("Network is unreachable");
            }
        };

        assertThat(cli.runOn(WORKERS, "apply --yes").exitCode()).isZero();
    }

    @Test
    void stopsFollowingAtTheFirstDenial() {
        AtomicInteger polls = new AtomicInteger();
        cli.beforePoll = () -> {
            polls.incrementAndGet();
            throw AwsServiceException.builder().statusCode(403).message("No").build();
        };

        assertThat(cli.runOn(WORKERS, "apply --yes").err()).contains("goes on in AWS", "AWS denied a call");
        assertThat(polls).hasValue(1);
    }

    @Test
    void namesAPlaceholderForTheRegion() {
        for (String command : List.of("plan", "apply --yes")) {
            assertThat(cli.runOn("kind: ClusterConfig\nmetadata: {name: prod, region: '${REGION}'}", command)
                            .out())
                    .contains("error PLACEHOLDER", "metadata.region, '${REGION}'")
                    .doesNotContain("WRONG_REGION");
        }
    }

    @Test
    void givesASuccessorTheOldOrderOfInstanceTypesWithoutListingIt() {
        cli.runOn(WORKERS.replace("m6i.large", "m6i.xlarge, m6i.large"), "apply --yes");

        CliHarness.Output replaced = cli.runOn(
                CliHarness.HEAD + "nodegroups: [{name: workers, diskSize: 99}]",
                "apply --yes --approve replace:nodegroup/workers --approve retire:nodegroup/workers");

        assertThat(replaced.exitCode()).isZero();
        assertThat(replaced.out()).doesNotContain("instanceType");
        assertThat(cli.run("export prod").out()).contains("diskSize: 99", "instanceTypes: [m6i.xlarge, m6i.large]");
    }

    @Test
    void showsThePlanThenEachOperationThenTheOutcome() {
        CliHarness.Output applied = cli.runOn(WORKERS, "apply --yes --source 4f2a");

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
        assertThat(cli.run("history prod").out()).contains("asked by " + CliHarness.ALICE + ", source 4f2a");
    }

    @Test
    void keepsStandardOutputForTheJson() {
        CliHarness.Output applied = cli.runOn(WORKERS, "apply --yes --json");

        assertThat(applied.out()).startsWith("{").endsWith("}\n");
        assertThat(applied.json().outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(applied.err()).contains("+ create nodegroup/workers", "started create");
    }

    @Test
    void startsNothingWithoutAYes() {
        CliHarness.Output unattended = cli.runOn(WORKERS, "apply", "yes");
        cli.terminal = true;
        CliHarness.Output piped = cli.run("apply -f -", WORKERS);
        CliHarness.Output declined = cli.runOn(WORKERS, "apply", "");

        assertThat(unattended.err()).contains("no terminal", "--yes");
        assertThat(piped.err()).contains("-f - takes standard input");
        assertThat(declined.err()).contains("Apply this plan to prod in us-east-1? [y/N]", "Cancelled");
        assertThat(List.of(unattended, piped, declined)).allMatch(output -> output.exitCode() == 3);
        assertThat(cli.stack.workflow.all()).isEmpty();
    }

    @Test
    void storesASpecThatChangesNothingWithoutAsking() {
        assertThat(cli.runOn("cluster: prod\npolicy: {drift: report}", "apply").exitCode())
                .isZero();
        assertThat(cli.ports()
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
        cli.runOn(WORKERS, "apply --yes");
        cli.terminal = true;
        cli.beforeStart = () -> cli.simulator
                .setup()
                .deleteNodegroup(request -> request.clusterName("prod").nodegroupName("workers"));

        CliHarness.Output applied = cli.runOn(WORKERS + "logging: [api]", "apply", "y");

        assertThat(applied.exitCode()).isEqualTo(3);
        assertThat(applied.out()).contains(".yaml:1: error PLAN_STALE");
    }

    @Test
    void neverTakesYesForAnApproval() {
        cli.seedGroup("workers", group -> group.instanceTypes("m6i.large"));
        cli.terminal = true;

        CliHarness.Output applied = cli.runOn(WORKERS, "apply --yes", "y", "y");

        assertThat(applied.exitCode()).isEqualTo(3);
        assertThat(applied.out()).contains(".yaml:5: error APPROVAL_REQUIRED", "--approve adopt:nodegroup/workers@");
        assertThat(cli.stack.workflow.all()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"y, 0, false", "n, 2, true"})
    void asksForReplaceAndThenForTheOptionalRetire(String retire, int exitCode, boolean oldRemains) {
        cli.runOn(WORKERS, "apply --yes");
        cli.terminal = true;

        CliHarness.Output applied = cli.runOn(WORKERS.replace("large", "xlarge"), "apply", "y", retire, "y");

        assertThat(applied.err())
                .containsSubsequence(
                        "Approve replace:nodegroup/workers@",
                        "Approve retire:nodegroup/workers@",
                        "(optional)",
                        "Apply this plan");
        assertThat(applied.exitCode()).isEqualTo(exitCode);
        assertThat(cli.simulator.truth().nodegroup("prod", "workers").isPresent())
                .isEqualTo(oldRemains);
    }

    @Test
    void offersToAdoptAllAndToReleaseInPlaceOfDeleting() {
        cli.seedGroup("a", group -> {});
        cli.seedGroup("b", group -> {});
        cli.terminal = true;

        assertThat(cli.runOn(CliHarness.HEAD + "nodegroups: [{name: a}, {name: b}]", "apply", "all", "y")
                        .exitCode())
                .isZero();
        assertThat(cli.runOn(CliHarness.HEAD + "nodegroups: [{name: a}]", "apply", "release", "y")
                        .exitCode())
                .isZero();
        assertThat(cli.run("status prod").out())
                .containsPattern("nodegroup/a +matches")
                .containsPattern("nodegroup/b +unmanaged");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void leavesARunGoingAndPicksItUpAgain(boolean byCtrlC) {
        cli.ctrlC = () -> !cli.ports().load("prod").operations().isEmpty();

        CliHarness.Output left = cli.runOn(WORKERS, "apply --yes --json --stack ours" + (byCtrlC ? "" : " --no-wait"));

        Execution execution = cli.stack.workflow.all().get(0);
        assertThat(left.exitCode()).isEqualTo(2);
        assertThat(left.json().continuedIn()).isEqualTo(cli.stack.workflow.arn(execution.name()));
        assertThat(left.json().summary()).endsWith("eksr status prod --follow --stack ours");
        assertThat(execution.running()).isTrue();

        cli.stack.until(cli.ctrlC);
        cli.ctrlC = () -> false;
        assertThat(cli.run("status").out()).containsPattern("prod +WAITING .* Changing nodegroup/workers");
        assertThat(cli.run("status prod --follow").out())
                .containsSubsequence("done    create nodegroup/workers", "CONVERGED prod");
    }

    @Test
    void followsAcrossHandOvers() {
        Settings usual = cli.stack.settings();
        cli.stack.configure(new Settings(Stack.INSTALLATION, usual.retry(), 30, usual.sweep(), usual.applyRole()));

        CliHarness.Output applied = cli.runOn(WORKERS, "apply --yes");

        assertThat(applied.out())
                .containsSubsequence("Handed over to prod-continued-", "done    create", "CONVERGED prod");
    }

    @ParameterizedTest
    @CsvSource({"30, 0", "3600, 1"})
    void outlastsAShortOutageAndReportsALongOne(int seconds, int exitCode) {
        Instant back = cli.stack.scheduler.instant().plusSeconds(seconds);
        cli.beforePoll = () -> {
            if (cli.stack.scheduler.instant().isBefore(back)) {
                throw SdkClientException.create("Connection reset");
            }
        };

        CliHarness.Output applied = cli.runOn(WORKERS, "apply --yes");

        assertThat(applied.exitCode()).isEqualTo(exitCode);
        assertThat(applied.err().contains("goes on in AWS")).isEqualTo(exitCode == 1);
    }

    @Test
    void showsAFailedRollWithTheWayOut() {
        cli.runOn(WORKERS, "apply --yes");
        cli.simulator.blockRolls("prod", "workers");

        CliHarness.Output applied = cli.runOn(WORKERS + "version: '1.33'", "apply --yes");

        assertThat(applied.exitCode()).isEqualTo(1);
        assertThat(applied.out())
                .containsSubsequence(
                        "# Hop 1 of 1: Kubernetes 1.32 -> 1.33",
                        "still running: ",
                        "failed  roll nodegroup/workers",
                        "--approve force:nodegroup/workers@",
                        "FAILED prod");
        assertThat(cli.run("status").exitCode()).isEqualTo(1);

        cli.simulator.unblockRolls("prod", "workers");
        assertThat(cli.run("reconcile prod").exitCode()).isZero();
        assertThat(cli.run("status").exitCode()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"plan", "apply --yes"})
    void refusesAnEksctlFileForAnotherRegion(String command) {
        CliHarness.Output refused =
                cli.runOn("kind: ClusterConfig\nmetadata: {name: prod, region: eu-west-1}", command);

        assertThat(refused.exitCode()).isEqualTo(3);
        assertThat(refused.out()).contains("WRONG_REGION", "--region eu-west-1");
        assertThat(cli.simulator.journal()).isEmpty();
    }

    @Test
    void plansButDoesNotApplyWithoutAStack() {
        cli.deployed = false;

        assertThat(cli.runOn(WORKERS, "plan").out()).contains("+ create nodegroup/workers", "note NO_STACK");
        assertThat(cli.runOn(WORKERS, "apply --yes").err()).contains("eksr: There is no stack named eks-reconciler");
    }
}
