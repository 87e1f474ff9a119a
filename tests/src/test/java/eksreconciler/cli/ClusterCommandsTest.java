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
    private static final String WORKERS = Desk.HEAD + "nodegroups: [{name: workers, instanceTypes: [m6i.large]}]\n";

    private final Desk desk = new Desk();

    @ParameterizedTest
    @CsvSource({"ACCESS_DENIED, ACCESS_DENIED", "THROTTLED, STATUS_UNREADABLE"})
    void aPauseSucceedsThoughTheClusterCannotBeRead(Disturbance trouble, String code) {
        desk.runOn(WORKERS, "apply --yes");
        desk.simulator.disturb(trouble, "*", Control.ALWAYS);

        Desk.Output paused = desk.run("pause prod");

        assertThat(paused.exitCode()).isZero();
        assertThat(paused.out()).contains(code, "WAITING prod: Paused.").doesNotContain("Nothing was written");
        assertThat(desk.ports().load("prod").get(Slot.PAUSE)).isPresent();
    }

    @Test
    void needsAYesWhereAPersonCouldNotSeeTheQuestion() {
        desk.runOn(WORKERS, "apply --yes");
        desk.simulator
                .setup()
                .deleteNodegroup(group -> group.clusterName("prod").nodegroupName("workers"));
        desk.stack.scheduler.runFor(Duration.ofMinutes(30));
        int executions = desk.stack.workflow.all().size();
        desk.terminal = true;
        desk.errorsRedirected = true;

        for (String command : List.of("reconcile", "forget")) {
            Desk.Output refused = desk.run(command + " prod --json", "y\n");
            assertThat(refused.exitCode()).isEqualTo(3);
            assertThat(refused.out()).contains("CONFIRMATION_REQUIRED", "standard error is redirected");
        }
        assertThat(desk.stack.workflow.all()).hasSize(executions);
        assertThat(desk.run("reconcile prod --yes").exitCode()).isZero();
        assertThat(desk.run("forget prod --yes").exitCode()).isZero();
    }

    @Test
    void printsTheImportBlocksOfAForgetThatItLosesSightOf() {
        desk.runOn(WORKERS, "apply --yes");
        desk.beforeStart = () -> {
            throw Failure.failed("START_UNSURE", "No answer.", "Look.");
        };
        Desk.Output unsure = desk.run("forget prod --json");
        desk.beforeStart = () -> {};
        desk.beforePoll = () -> {
            throw SdkClientException.create("Connection reset");
        };
        Desk.Output lost = desk.run("forget prod");

        assertThat(unsure.out()).contains("START_UNSURE", "aws_eks_node_group.workers");
        assertThat(lost.err()).contains("LOST_CONTACT");
        assertThat(lost.out()).startsWith("import {").contains("aws_eks_node_group.workers");
        assertThat(List.of(unsure, lost)).allMatch(output -> output.exitCode() == 1);
    }

    @Test
    void aPauseSucceedsWhateverStateTheClusterIsIn() {
        desk.runOn(WORKERS, "apply --yes");
        Desk.Output healthy = desk.run("pause prod --json");
        desk.run("resume prod");
        desk.simulator.blockRolls("prod", "workers");
        desk.runOn(WORKERS + "version: '1.33'", "apply --yes");
        Desk.Output failed = desk.run("pause prod --json");

        assertThat(healthy.json().outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(failed.json().outcome()).isEqualTo(Outcome.WAITING);
        assertThat(failed.out()).contains("PodEvictionFailure");
        assertThat(List.of(healthy, failed))
                .allMatch(output ->
                        output.exitCode() == 0 && output.json().summary().startsWith("Paused."));
    }

    @Test
    void statusListsThePendingRequests() {
        desk.runOn(WORKERS, "apply --yes");
        desk.run("pause prod");
        desk.runOn(WORKERS + "version: '1.33'", "apply --yes");

        assertThat(desk.run("status prod").out())
                .containsPattern("upgrade cluster/prod +version: 1.32 -> 1.33 +" + Desk.ALICE + " +2026-01-05 09:")
                .containsPattern("roll nodegroup/workers +version: 1.32 -> 1.33 +2 +" + Desk.ALICE);
        desk.run("resume prod");
        assertThat(desk.run("status prod").out()).doesNotContain("PENDING REQUEST");
    }

    @Test
    void anExportWithoutTheStackNamesASuccessorAsTheSpecDid() {
        desk.runOn(WORKERS, "apply --yes");
        desk.runOn(
                WORKERS.replace("large", "xlarge"),
                "apply --yes --approve replace:nodegroup/workers --approve retire:nodegroup/workers");

        String exported = desk.run("export prod --no-stack").out();

        assertThat(exported).contains("name: workers\n").doesNotContain("workers-");
        assertThat(desk.runOn(exported, "plan --json").json().steps())
                .noneMatch(step -> step.resource().is(ResourceKind.NODEGROUP));
    }

    @Test
    void pausesAndResumesWithoutATerminal() {
        desk.runOn(WORKERS, "apply --yes");

        assertThat(desk.run("pause prod --reason \033[2Jnight").out()).contains("PAUSED", "\\u001b[2Jnight");
        assertThat(desk.run("status").out()).contains("Paused by " + Desk.ALICE);
        assertThat(desk.runOn(WORKERS + "logging: [api]", "apply --yes").exitCode())
                .isEqualTo(2);
        assertThat(desk.run("resume prod").out()).containsSubsequence("done    configure cluster/prod", "CONVERGED");
    }

    @Test
    void startsNoExecutionForInputThatItWouldReject() {
        assertThat(desk.run("pause prod --reason " + "x".repeat(501)).out()).contains("at most 500 characters");
        assertThat(desk.stack.workflow.all()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"status", "history", "reconcile", "pause", "resume", "forget"})
    void saysThatAClusterIsNotManaged(String command) {
        Desk.Output output = desk.run(command + " prod --json");

        assertThat(output.exitCode()).isEqualTo(3);
        assertThat(output.json().findings()).extracting(Finding::code).containsExactly("NOT_MANAGED");
    }

    @Test
    void forgetsAndPrintsOnlyImportBlocksForWhatItOwnedByItsNameInEks() {
        desk.seedGroup("stranger", group -> {});
        desk.runOn(WORKERS, "apply --yes");
        desk.runOn(
                WORKERS.replace("large", "xlarge"),
                "apply --yes --approve replace:nodegroup/workers --approve retire:nodegroup/workers");
        assertThat(desk.run("export prod").out()).contains("name: workers\n").doesNotContain("workers-");

        Desk.Output forgotten = desk.run("forget prod");

        assertThat(forgotten.exitCode()).isZero();
        assertThat(forgotten.out())
                .matches("import \\{\n  to = aws_eks_node_group.(workers-\\w{6})\n  id = \"prod:\\1\"\n}\n");
        assertThat(desk.run("status").out()).contains("no cluster yet");
    }

    @Test
    void forgetsNothingWhileAnOperationIsOpenOrWhenThePersonSaysNo() {
        desk.runOn(WORKERS, "apply --yes --no-wait");
        desk.stack.until(() -> !desk.ports().load("prod").operations().isEmpty());
        Desk.Output busy = desk.run("forget prod");
        desk.stack.awaitIdle();
        desk.terminal = true;
        Desk.Output declined = desk.run("forget prod", "n\n");

        assertThat(busy.err()).contains("OPERATION_OPEN");
        assertThat(declined.err()).contains("Release 1 resource", "Cancelled");
        assertThat(List.of(busy, declined))
                .allMatch(output -> output.exitCode() == 3 && output.out().isEmpty());
        assertThat(desk.stack.workflow.all()).hasSize(1);
    }

    @Test
    void showsAnUnfinishedReplacementBeforeItAsksWhetherToForget() {
        desk.runOn(WORKERS, "apply --yes");
        desk.runOn(WORKERS.replace("large", "xlarge"), "apply --yes --approve replace:nodegroup/workers");
        desk.terminal = true;

        Desk.Output forgotten = desk.run("forget prod", "y\n");

        assertThat(forgotten.err())
                .containsSubsequence("UNFINISHED nodegroup/workers", "[y/N]", "Left unfinished: nodegroup/workers.");
        assertThat(forgotten.out()).contains("prod:workers\"", "prod:workers-");
    }

    @ParameterizedTest
    @ValueSource(strings = {"reconcile prod", "status prod --follow"})
    void showsAnOperationThatItJoinsAsAlreadyRunning(String command) {
        desk.runOn(WORKERS, "apply --yes");
        desk.runOn(WORKERS + "version: '1.33'", "apply --yes --no-wait");
        desk.stack.until(() -> !desk.simulator.runningUpdates("prod").isEmpty());
        desk.stack.scheduler.runFor(Duration.ofMinutes(1));

        assertThat(desk.run(command).out())
                .containsSubsequence("already running: upgrade cluster/prod  for 1m", "started roll nodegroup/workers")
                .doesNotContain("started upgrade");
    }

    @Test
    void showsAnAddonsPodIdentityAsPartOfTheAddon() {
        desk.simulator.account().addRole(Arns.role("cni"));
        String spec = Desk.HEAD
                + "addons: [{name: vpc-cni, podIdentityAssociations: [{serviceAccount: aws-node, roleArn: '%s'}]}]\n";
        String row = "podidentity/kube-system/aws-node +%s +ACTIVE +part of addon/vpc-cni";
        desk.runOn(spec.formatted(Arns.role("cni")), "apply --yes");

        assertThat(desk.run("status prod").out()).containsPattern(row.formatted("matches"));
        assertThat(desk.runOn(spec.formatted(Arns.role("cni")), "plan").out()).doesNotContain("left alone");

        desk.runOn(
                Desk.HEAD
                        + "addons: [{name: vpc-cni}]\npodIdentityAssociations: [{namespace: a, serviceAccount: b, roleArn: '"
                        + Arns.role("cni") + "'}]",
                "apply --yes");
        assertThat(desk.run("status prod").out())
                .as("once the add-on no longer declares it")
                .containsPattern(row.formatted("unmanaged"));
    }

    @Test
    void saysThatRecordsAreNewerThanItCanRead() {
        desk.runOn(WORKERS, "apply --yes");
        Table.Item spec = desk.stack.table.get("prod", Slot.SPEC.key()).orElseThrow();
        desk.stack.table.commit(List.of(new Table.Put(
                "prod", new Table.Item(spec.key(), Ledger.FORMAT + 1, "newer", spec.body(), null), spec.revision())));

        assertThat(desk.run("status prod").err()).contains("eksr: This eksr is older than the stack's records.");
        assertThat(desk.run("status").out()).containsPattern("prod +FAILED .*has format " + (Ledger.FORMAT + 1));
    }
}
