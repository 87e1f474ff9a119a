package eksreconciler.cli;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.run.state.Ledger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Standard output is full or closed. */
class LostOutputTest {
    private static final String WORKERS = Desk.HEAD + "nodegroups: [{name: workers}]\n";

    private final Desk desk = new Desk();

    @BeforeEach
    void givenAManagedCluster() {
        desk.runOn(WORKERS, "apply --yes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"forget prod", "forget prod --json"})
    void forgetStartsNothing(String command) {
        desk.outputFull = true;

        Desk.Output refused = desk.run(command);

        assertThat(refused.exitCode()).isOne();
        assertThat(refused.err()).contains("Nothing was forgotten", "Cannot write to standard output");
        assertThat(desk.stack.workflow.all()).hasSize(1);
        desk.outputFull = false;
        assertThat(desk.run(command).out()).contains("aws_eks_node_group.workers");
    }

    @ParameterizedTest
    @ValueSource(strings = {"forget prod", "forget prod --json"})
    void theImportsSurviveADiskThatFillsDuringTheRun(String command) {
        desk.beforeStart = () -> desk.outputFull = true;

        Desk.Output output = desk.run(command);

        assertThat(Ledger.fleet(desk.stack.table)).isEmpty();
        assertThat(output.out() + output.err()).contains("to = aws_eks_node_group.workers", "Forgotten.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " --json"})
    void noCommandReportsSuccess(String form) {
        desk.outputFull = true;

        for (String command : new String[] {"validate", "convert", "plan", "plan --format markdown", "apply --yes"}) {
            assertFailed(command, desk.runOn(WORKERS, command + form));
        }
        for (String command : new String[] {
            "status",
            "status prod",
            "history prod",
            "reconcile prod",
            "pause prod",
            "resume prod",
            "export prod",
            "schema",
            "completion",
            "--version"
        }) {
            assertFailed(command, desk.run(command + form));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"help", "plan --help"})
    void helpDoesNotReportSuccess(String command) {
        desk.outputFull = true;

        assertFailed(command, desk.run(command));
    }

    private static void assertFailed(String command, Desk.Output output) {
        assertThat(output.exitCode()).as(command).isOne();
        assertThat(output.err()).as(command).contains("Cannot write to standard output");
    }
}
