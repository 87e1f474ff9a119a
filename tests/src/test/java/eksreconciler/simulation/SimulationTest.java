package eksreconciler.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import eksreconciler.runner.Stack;
import eksreconciler.simulation.oracle.Invariant;
import eksreconciler.simulation.oracle.Violation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;

class SimulationTest {
    @Test
    void everyInvariantHoldsOnTheFirstSeeds() {
        List<Simulation.Report> reports = LongStream.rangeClosed(1, 400)
                .parallel()
                .mapToObj(seed -> Simulation.run(seed, false))
                .toList();

        assertThat(reports)
                .allSatisfy(report -> assertThat(report.violation())
                        .as("./eksr simulate --seed " + report.seed())
                        .isEmpty());
        assertThat(reports.stream().mapToInt(Simulation.Report::writes).sum()).isGreaterThan(reports.size());
    }

    @Test
    void aViolationDuringAParallelReadIsNotSwallowed() {
        Stack stack = new Stack(1);
        stack.simulator.seedCluster("prod", "1.32", AuthenticationMode.API);
        Violation violation = new Violation(Invariant.ONCE, "staged");
        List<Violation> once = new ArrayList<>(List.of(violation));
        stack.functions.intercept((site, call) -> {
            if (site.method().equals("list") && !once.isEmpty()) {
                throw once.remove(0);
            }
            return call.get();
        });

        assertThatThrownBy(() -> stack.await(stack.start(Map.of("spec", "cluster: prod"))))
                .isSameAs(violation);
    }

    @Test
    void aSeedReplaysExactly() {
        for (long seed = 1; seed <= 10; seed++) {
            Simulation.Report first = Simulation.run(seed, true);

            assertThat(first.trace())
                    .isNotEmpty()
                    .isEqualTo(Simulation.run(seed, true).trace());
            assertThat(Simulation.run(seed, false).writes()).isEqualTo(first.writes());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--seeds 0", "--threads 0", "--from 9223372036854775807 --seeds 2", "--sede 1"})
    void argumentsThatWouldRunNothingAreBadUsage(String arguments) {
        assertThat(new CommandLine(new Simulate()).execute(arguments.split(" ")))
                .isEqualTo(3);
    }

    @Test
    void everySafeguardIsWhereItsRemovalLooksForIt() {
        assertThat(Safeguard.ALL).extracting(Safeguard::removed).doesNotHaveDuplicates();
    }
}
