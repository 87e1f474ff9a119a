package eksreconciler.cli;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.run.port.Table;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Finding;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterCommandsTest {
    private static final String WORKERS = Desk.HEAD + "nodegroups: [{name: workers, instanceTypes: [m6i.large]}]\n";

    private final Desk desk = new Desk();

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
    void saysThatRecordsAreNewerThanItCanRead() {
        desk.runOn(WORKERS, "apply --yes");
        Table.Item spec = desk.stack.table.get("prod", Slot.SPEC.key()).orElseThrow();
        desk.stack.table.commit(List.of(new Table.Put(
                "prod", new Table.Item(spec.key(), Ledger.FORMAT + 1, "newer", spec.body(), null), spec.revision())));

        assertThat(desk.run("status prod").err()).contains("eksr: This eksr is older than the stack's records.");
        assertThat(desk.run("status").out()).containsPattern("prod +FAILED .*has format 2");
    }
}
