package eksreconciler.cli;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.cli.backend.Failure;
import eksreconciler.run.port.Table;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Control;
import eksreconciler.simulator.Disturbance;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceKind;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.exception.SdkClientException;

class ClusterCommandsTest {
    private static final String WORKERS =
            CliHarness.HEAD + "nodegroups: [{name: workers, instanceTypes: [m6i.large]}]\n";

    private final CliHarness cli = new CliHarness();

    @ParameterizedTest
    @CsvSource({"ACCESS_DENIED, ACCESS_DENIED", "THROTTLED, STATUS_UNREADABLE"})
    void aPauseSucceedsThoughTheClusterCannotBeRead(Disturbance trouble, String code) {
        cli.runOn(WORKERS, "apply --yes");
        cli.simulator.disturb(trouble, "*", Control.ALWAYS);

        CliHarness.Output paused = cli.run("pause prod");

        assertThat(paused.exitCode()).isZero();
        assertThat(paused.out()).contains(code, "WAITING prod: Paused.").doesNotContain("Nothing was written");
        assertThat(cli.ports().load("prod").get(Slot.PAUSE)).isPresent();
    }

    @Test
    void needsAYesWhereAPersonCouldNotSeeTheQuestion() {
        cli.runOn(WORKERS, "apply --yes");
        cli.simulator.setup().deleteNodegroup(group -> group.clusterName("prod").nodegroupName("workers"));
        cli.stack.scheduler.runFor(Duration.ofMinutes(30));
        int executions = cli.stack.workflow.all().size();
        cli.terminal = true;
        cli.errorsRedirected = true;

        for (String command : List.of("reconcile", "forget")) {
            CliHarness.Output refused = cli.run(command + " prod --json", "y\n");
            assertThat(refused.exitCode()).isEqualTo(3);
            assertThat(refused.out()).contains("CONFIRMATION_REQUIRED", "standard error is redirected");
        }
        assertThat(cli.stack.workflow.all()).hasSize(executions);
        assertThat(cli.run("reconcile prod --yes").exitCode()).isZero();
        assertThat(cli.run("forget prod --yes").exitCode()).isZero();
    }

    @Test
    void printsTheImportBlocksOfAForgetThatItCannotFollow() {
        cli.runOn(WORKERS, "apply --yes");
        cli.beforeStart = () -> {
            throw Failure.failed("START_UNSURE", "No answer.", "Look.");
        };
        CliHarness.Output unsure = cli.run("forget prod --json");
        cli.beforeStart = () -> {};
        cli.beforePoll = () -> {
            throw SdkClientException.create("Connection reset");
        };
        CliHarness.Output lost = cli.run("forget prod");

        assertThat(unsure.out()).contains("START_UNSURE", "aws_eks_node_group.workers");
        assertThat(lost.err()).contains("LOST_CONTACT");
        assertThat(lost.out()).startsWith("import {").contains("aws_eks_node_group.workers");
        assertThat(List.of(unsure, lost)).allMatch(output -> output.exitCode() == 1);
    }

    @Test
    void aPauseSucceedsWhateverStateTheClusterIsIn() {
        cli.runOn(WORKERS, "apply --yes");
        CliHarness.Output healthy = cli.run("pause prod --json");
        cli.run("resume prod");
        cli.simulator.blockRolls("prod", "workers");
        cli.runOn(WORKERS + "version: '1.33'", "apply --yes");
        CliHarness.Output failed = cli.run("pause prod --json");

        assertThat(healthy.json().outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(failed.json().outcome()).isEqualTo(Outcome.WAITING);
        assertThat(failed.out()).contains("PodEvictionFailure");
        assertThat(List.of(healthy, failed))
                .allMatch(output ->
                        output.exitCode() == 0 && output.json().summary().startsWith("Paused."));
    }

    @Test
    void statusListsThePendingRequests() {
        cli.runOn(WORKERS, "apply --yes");
        cli.run("pause prod");
        cli.runOn(WORKERS + "version: '1.33'", "apply --yes");

        assertThat(cli.run("status prod").out())
                .containsPattern(
                        "upgrade cluster/prod +version: 1.32 -> 1.33 +" + CliHarness.ALICE + " +2026-01-05 09:")
                .containsPattern("roll nodegroup/workers +version: 1.32 -> 1.33 +2 +" + CliHarness.ALICE);
        cli.run("resume prod");
        assertThat(cli.run("status prod").out()).doesNotContain("PENDING REQUEST");
    }

    @Test
    void anExportWithoutTheStackNamesASuccessorAsTheSpecDid() {
        cli.runOn(WORKERS, "apply --yes");
        cli.runOn(
                WORKERS.replace("large", "xlarge"),
                "apply --yes --approve replace:nodegroup/workers --approve retire:nodegroup/workers");

        String exported = cli.run("export prod --no-stack").out();

        assertThat(exported).contains("name: workers\n").doesNotContain("workers-");
        assertThat(cli.runOn(exported, "plan --json").json().steps())
                .noneMatch(step -> step.resource().is(ResourceKind.NODEGROUP));
    }

    @Test
    void pausesAndResumesWithoutATerminal() {
        cli.runOn(WORKERS, "apply --yes");

        assertThat(cli.run("pause prod --reason \033[2Jnight").out()).contains("PAUSED", "\\u001b[2Jnight");
        assertThat(cli.run("status").out()).contains("Paused by " + CliHarness.ALICE);
        assertThat(cli.runOn(WORKERS + "logging: [api]", "apply --yes").exitCode())
                .isEqualTo(2);
        assertThat(cli.run("resume prod").out()).containsSubsequence("done    configure cluster/prod", "CONVERGED");
    }

    @Test
    void startsNoExecutionForInputThatItWouldReject() {
        assertThat(cli.run("pause prod --reason " + "x".repeat(501)).out()).contains("at most 500 characters");
        assertThat(cli.stack.workflow.all()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"status", "history", "reconcile", "pause", "resume", "forget"})
    void saysThatAClusterIsNotManaged(String command) {
        CliHarness.Output output = cli.run(command + " prod --json");

        assertThat(output.exitCode()).isEqualTo(3);
        assertThat(output.json().findings()).extracting(Finding::code).containsExactly("NOT_MANAGED");
    }

    @Test
    void forgetsAndPrintsOnlyImportBlocksForWhatItOwnedByItsNameInEks() {
        cli.seedGroup("stranger", group -> {});
        cli.runOn(WORKERS, "apply --yes");
        cli.runOn(
                WORKERS.replace("large", "xlarge"),
                "apply --yes --approve replace:nodegroup/workers --approve retire:nodegroup/workers");
        assertThat(cli.run("export prod").out()).contains("name: workers\n").doesNotContain("workers-");

        CliHarness.Output forgotten = cli.run("forget prod");

        assertThat(forgotten.exitCode()).isZero();
        assertThat(forgotten.out())
                .matches("import \\{\n  to = aws_eks_node_group.(workers-\\w{6})\n  id = \"prod:\\1\"\n}\n");
        assertThat(cli.run("status").out()).contains("no cluster yet");
    }

    @Test
    void forgetsNothingWhileAnOperationIsOpenOrWhenThePersonSaysNo() {
        cli.runOn(WORKERS, "apply --yes --no-wait");
        cli.stack.until(() -> !cli.ports().load("prod").operations().isEmpty());
        CliHarness.Output busy = cli.run("forget prod");
        cli.stack.awaitIdle();
        cli.terminal = true;
        CliHarness.Output declined = cli.run("forget prod", "n\n");

        assertThat(busy.err()).contains("OPERATION_OPEN");
        assertThat(declined.err()).contains("Release 1 resource", "Cancelled");
        assertThat(List.of(busy, declined))
                .allMatch(output -> output.exitCode() == 3 && output.out().isEmpty());
        assertThat(cli.stack.workflow.all()).hasSize(1);
    }

    @Test
    void showsAnUnfinishedReplacementBeforeItAsksWhetherToForget() {
        cli.runOn(WORKERS, "apply --yes");
        cli.runOn(WORKERS.replace("large", "xlarge"), "apply --yes --approve replace:nodegroup/workers");
        cli.terminal = true;

        CliHarness.Output forgotten = cli.run("forget prod", "y\n");

        assertThat(forgotten.err())
                .containsSubsequence("UNFINISHED nodegroup/workers", "[y/N]", "Left unfinished: nodegroup/workers.");
        assertThat(forgotten.out()).contains("prod:workers\"", "prod:workers-");
    }

    @ParameterizedTest
    @ValueSource(strings = {"reconcile prod", "status prod --follow"})
    void showsAnOperationThatItJoinsAsAlreadyRunning(String command) {
        cli.runOn(WORKERS, "apply --yes");
        cli.runOn(WORKERS + "version: '1.33'", "apply --yes --no-wait");
        cli.stack.until(() -> !cli.simulator.runningUpdates("prod").isEmpty());
        cli.stack.scheduler.runFor(Duration.ofMinutes(1));

        assertThat(cli.run(command).out())
                .containsSubsequence("already running: upgrade cluster/prod  for 1m", "started roll nodegroup/workers")
                .doesNotContain("started upgrade");
    }

    @Test
    void showsAnAddonsPodIdentityAsPartOfTheAddon() {
        cli.simulator.account().addRole(Arns.role("cni"));
        String spec = CliHarness.HEAD
                + "addons: [{name: vpc-cni, podIdentityAssociations: [{serviceAccount: aws-node, roleArn: '%s'}]}]\n";
        String row = "podidentity/kube-system/aws-node +%s +ACTIVE +part of addon/vpc-cni";
        cli.runOn(spec.formatted(Arns.role("cni")), "apply --yes");

        assertThat(cli.run("status prod").out()).containsPattern(row.formatted("matches"));
        assertThat(cli.runOn(spec.formatted(Arns.role("cni")), "plan").out()).doesNotContain("left alone");

        cli.runOn(
                CliHarness.HEAD
                        + "addons: [{name: vpc-cni}]\npodIdentityAssociations: [{namespace: a, serviceAccount: b, roleArn: '"
                        + Arns.role("cni") + "'}]",
                "apply --yes");
        assertThat(cli.run("status prod").out())
                .as("once the add-on no longer declares it")
                .containsPattern(row.formatted("unmanaged"));
    }

    @Test
    void saysThatRecordsAreNewerThanItCanRead() {
        cli.runOn(WORKERS, "apply --yes");
        Table.Item spec = cli.stack.table.get("prod", Slot.SPEC.key()).orElseThrow();
        cli.stack.table.commit(List.of(new Table.Put(
                "prod", new Table.Item(spec.key(), Ledger.FORMAT + 1, "newer", spec.body(), null), spec.revision())));

        assertThat(cli.run("status prod").err()).contains("eksr: This eksr is older than the stack's records.");
        assertThat(cli.run("status").out()).containsPattern("prod +FAILED .*has format " + (Ledger.FORMAT + 1));
    }
}
