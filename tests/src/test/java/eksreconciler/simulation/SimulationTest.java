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
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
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

    /** A change to the engine can give a seed another story. {@code --without-safeguards} shows whether it has. */
    @ParameterizedTest
    @FieldSource("eksreconciler.simulation.Find#ALL")
    void aBugThatWasFoundStaysMended(Find find) {
        assertThat(find.seeds())
                .isNotEmpty()
                .allSatisfy(seed -> assertThat(Simulation.run(seed, false).violation())
                        .as("./eksr simulate --seed " + seed)
                        .isEmpty());
    }

    /** These found bugs that they no longer reach or that the oracle must excuse. RacesTest and PollTest hold the fixes. */
    @ParameterizedTest
    @ValueSource(longs = {1_108, 65_216, 107_734, 112_695})
    void aCallInDoubtSettles(long seed) {
        assertThat(Simulation.run(seed, false).violation()).isEmpty();
    }

    /** These once failed for a fault in the oracle. */
    @ParameterizedTest
    @ValueSource(longs = {4_183, 8_048, 68_773, 110_214, 113_551})
    void whatIsRightIsNoViolation(long seed) {
        assertThat(Simulation.run(seed, false).violation()).isEmpty();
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
        assertThat(Stream.concat(Safeguard.ALL.stream(), Find.ALL.stream().map(Find::fix)))
                .extracting(Safeguard::removed)
                .doesNotHaveDuplicates();
    }
}
