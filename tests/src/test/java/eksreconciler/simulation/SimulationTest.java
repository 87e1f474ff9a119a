package eksreconciler.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

    /** A change to the generator gives the seed another story, so RacesTest stages this one too. */
    @Test
    void aStepThatWasAskedForTwiceDoesNotExcuseRestoringAccess() {
        assertThat(Simulation.run(1108, false).violation()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(longs = {26_952, 27_588, 27_926, 28_134, 62_989})
    void aStaleReadNeverMakesUsForgetWhatWeOwn(long seed) {
        assertThat(Simulation.run(seed, false).violation()).isEmpty();
    }

    @Test
    void workThatBeginsAndEndsDuringAPreviewMakesAcceptPreviewAgain() {
        assertThat(Simulation.run(27_334, false).violation()).isEmpty();
    }

    @Test
    void anApprovalForTheCreatorsEntryDoesNotAdoptOneMadeByHand() {
        assertThat(Simulation.run(64, false).violation()).isEmpty();
    }

    @Test
    void aReconcileDoesNotReviveTheApprovalOfAnEarlierGeneration() {
        assertThat(Simulation.run(107_193, false).violation()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(longs = {65_216, 107_734, 112_695})
    void aSecondDeleteInDoubtSettles(long seed) {
        assertThat(Simulation.run(seed, false).violation()).isEmpty();
    }

    @Test
    void aLateTwinOfReportDoesNotFreeTheLeaseDuringALook() {
        assertThat(Simulation.run(31_323, false).violation()).isEmpty();
    }

    /** These once failed for a fault in the oracle. */
    @ParameterizedTest
    @ValueSource(longs = {4_183, 68_773, 110_214, 113_551})
    void whatIsRightIsNoViolation(long seed) {
        assertThat(Simulation.run(seed, false).violation()).isEmpty();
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

    @Test
    void everySafeguardIsWhereItsRemovalLooksForIt() {
        assertThat(Safeguard.ALL).extracting(Safeguard::removed).doesNotHaveDuplicates();
    }
}
