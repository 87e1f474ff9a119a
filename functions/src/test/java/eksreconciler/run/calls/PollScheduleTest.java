package eksreconciler.run.calls;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.Action;
import eksreconciler.plan.Call;
import eksreconciler.plan.Operation;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PollScheduleTest {
    private static final Operation SENT =
            StagedEks.unsent(StagedEks.intent(Action.ROLL, Call.UpdateNodegroupVersion, "{}"), 1);
    private static final Operation STARTED = SENT.started(new Operation.Start(at(0), "id", null));

    @ParameterizedTest
    @CsvSource({"0, 2", "29, 2", "100, 10", "300, 30", "86400, 30"})
    void pollsComeEveryTenthOfTheAgeWithinBounds(int age, int seconds) {
        assertThat(PollSchedule.interval(STARTED, at(age))).hasSeconds(seconds);
    }

    @Test
    void anOperationThatEksCallsDoneIsYoungAgain() {
        Operation done = SENT.started(new Operation.Start(at(0), "id", at(600)));

        assertThat(PollSchedule.interval(done, at(601))).hasSeconds(2);
        assertThat(PollSchedule.due(done, at(599), at(600))).isTrue();
        assertThat(PollSchedule.due(done, at(600), at(601))).isFalse();
    }

    @Test
    void anOldOperationIsDueOnceInItsIntervalHoweverOftenTheLoopWakes() {
        assertThat(IntStream.range(600, 690).filter(second -> PollSchedule.due(STARTED, at(second), at(second + 1))))
                .containsExactly(629, 659, 689);
    }

    @Test
    void oneInDoubtIsAlwaysDue() {
        assertThat(PollSchedule.due(SENT, at(600), at(601))).isTrue();
    }

    private static Instant at(int seconds) {
        return StagedEks.NOW.plusSeconds(seconds);
    }
}
