package eksreconciler.cli;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.run.state.Ledger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Standard output is full or closed. */
class LostOutputTest {
    private static final String WORKERS = CliHarness.HEAD + "nodegroups: [{name: workers}]\n";

    private final CliHarness cli = new CliHarness();

    @BeforeEach
    void givenAManagedCluster() {
        cli.runOn(WORKERS, "apply --yes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"forget prod", "forget prod --json"})
    void forgetStartsNothing(String command) {
        cli.outputFull = true;

        CliHarness.Output refused = cli.run(command);

        assertThat(refused.exitCode()).isOne();
        assertThat(refused.err()).contains("Nothing was forgotten", "Cannot write to standard output");
        assertThat(cli.stack.workflow.all()).hasSize(1);
        cli.outputFull = false;
        assertThat(cli.run(command).out()).contains("aws_eks_node_group.workers");
    }

    @ParameterizedTest
    @ValueSource(strings = {"forget prod", "forget prod --json"})
    void theImportsSurviveADiskThatFillsDuringTheRun(String command) {
        cli.beforeStart = () -> cli.outputFull = true;

        CliHarness.Output output = cli.run(command);

        assertThat(Ledger.fleet(cli.stack.table)).isEmpty();
        assertThat(output.out() + output.err()).contains("to = aws_eks_node_group.workers", "Forgotten.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " --json"})
    void noCommandReportsSuccess(String form) {
        cli.outputFull = true;

        for (String command : new String[] {"validate", "convert", "plan", "plan --format markdown", "apply --yes"}) {
            assertFailed(command, cli.runOn(WORKERS, command + form));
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
            assertFailed(command, cli.run(command + form));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"help", "plan --help"})
    void helpDoesNotReportSuccess(String command) {
        cli.outputFull = true;

        assertFailed(command, cli.run(command));
    }

    private static void assertFailed(String command, CliHarness.Output output) {
        assertThat(output.exitCode()).as(command).isOne();
        assertThat(output.err()).as(command).contains("Cannot write to standard output");
    }
}
