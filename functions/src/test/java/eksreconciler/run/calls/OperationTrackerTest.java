package eksreconciler.run.calls;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.Action;
import eksreconciler.plan.Call;
import eksreconciler.plan.Change;
import eksreconciler.plan.Intent;
import eksreconciler.plan.Landed;
import eksreconciler.plan.Operation;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.Risk;
import eksreconciler.plan.Setback;
import eksreconciler.run.port.Table;
import eksreconciler.run.state.HistoryEntry;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a record remembers of how its operations ended. */
class OperationTrackerTest {
    private static final Intent ROLL = StagedEks.intent(Action.ROLL, Call.UpdateNodegroupVersion, "{}");
    private static final Change LABEL = new Change("labels.team", "old", "new", Risk.NONE);

    private final StagedEks eks = new StagedEks();
    private final Ledger ledger = new Ledger(Table.EMPTY, () -> "revision", "prod").load();

    @Test
    void beingTurnedAwayBacksOffAndCostsNoAttemptUntilItGoesOnForTooLong() {
        List<Long> waits = new ArrayList<>();
        for (int times = 1; times <= 30; times++) {
            OperationTracker.Round round = settle(refused(429));
            assertThat(round.history()).isEmpty();
            assertThat(round.eventful()).isTrue();
            waits.add(Duration.between(
                            StagedEks.NOW, record().attempts().deferral().until())
                    .toSeconds());
        }
        assertThat(waits).startsWith(7L, 15L, 30L, 60L, 120L, 120L);
        assertThat(record().attempts().setbacks()).isEmpty();

        assertThat(settle(refused(429)).history()).hasSize(1);
        assertThat(setback().retryAt()).isNull();
    }

    @Test
    void aPassingFailureGetsFourQuickTriesAndThenSlowOnes() {
        List<String> tries = new ArrayList<>();
        for (int times = 1; times <= 6; times++) {
            settle(refused(404));
            tries.add(setback().attempts() + "/" + setback().slowRetries() + " "
                    + (setback().retryAt() == null
                            ? "later"
                            : Duration.between(StagedEks.NOW, setback().retryAt())
                                    .toSeconds()));
        }

        assertThat(tries).containsExactly("1/0 30", "2/0 60", "3/0 120", "4/0 later", "1/1 30", "2/1 60");
        assertThat(setback().slowlyRetried()).isTrue();
    }

    @Test
    void aPersonsNewRequestStartsTheCountAgain() {
        settle(refused(404));
        settle(refused(404).joinedBy("another round"));

        assertThat(setback().attempts()).isOne();
    }

    @Test
    void whatNeedsAPersonIsNeverRetried() {
        settle(refused(403));

        assertThat(setback().retryAt()).isNull();
        assertThat(setback().slowlyRetried()).isFalse();
        assertThat(record().attempts().partial()).isFalse();
        assertThat(record().arn()).isNull();
    }

    @ParameterizedTest
    @CsvSource({"UpdateNodegroupVersion, true", "UpdateAddon, true", "UpdateNodegroupConfig, false"})
    void someUpdatesThatFailLeaveTheResourceHalfChanged(Call call, boolean partial) {
        eks.addUpdate("id", "any", "Failed");

        OperationTracker.Round round = settle(started(StagedEks.intent(Action.UPDATE, call, "{}")));

        assertThat(record().attempts().partial()).isEqualTo(partial);
        assertThat(record().landed().reference()).isEqualTo("id");
        assertThat(round.history()).extracting(HistoryEntry::updateId).containsExactly("id");
    }

    @Test
    void anAdoptionThatDidNotTakeMakesNothingOurs() {
        eks.group = StagedEks.group("ACTIVE");
        Operation adopt = StagedEks.unsent(StagedEks.intent(Action.ADOPT, Call.TagResource, "{}", LABEL), 1);

        settle(adopt.started(new Operation.Start(StagedEks.NOW.minusSeconds(121), null, null)));

        assertThat(record().arn()).isNull();
    }

    @Test
    void aDeleteIsRememberedByItsArnAndACreateWithoutItsFields() {
        settle(started(StagedEks.intent(Action.DELETE, Call.DeleteNodegroup, "{}")));
        assertThat(record().landed()).isEqualTo(new Landed("run", StagedEks.NOW, StagedEks.ARN, true, List.of()));

        eks.group = StagedEks.group("ACTIVE ours");
        OperationTracker.Round round =
                settle(StagedEks.unsent(StagedEks.intent(Action.CREATE, Call.CreateNodegroup, "{}", LABEL), 1)
                        .sending(StagedEks.NOW));
        assertThat(record().landed()).isEqualTo(new Landed("run", StagedEks.NOW, StagedEks.ARN, false, List.of()));
        assertThat(round.history().get(0).updateId()).isNull();
    }

    @Test
    void aCallThatNeverArrivedCausesAPlanAndOneThatRunsDoesNot() {
        eks.addUpdate("id", "any", "InProgress");

        assertThat(settle(started(ROLL)).eventful()).isFalse();
        assertThat(settle(StagedEks.unsent(ROLL, 1)).eventful()).isTrue();
    }

    @Test
    void droppingAnOperationIsInTheHistoryOnlyIfItWasSent() {
        Slot<HistoryEntry> entry =
                new Slot<>("history#00" + StagedEks.NOW.toEpochMilli() + "#token", HistoryEntry.class);
        for (Operation neverArrived :
                List.of(StagedEks.unsent(ROLL, 1), StagedEks.unsent(ROLL, 1).sending(StagedEks.NOW))) {
            settle(neverArrived);
            IntentWriter.drop(ledger, record(), StagedEks.NOW);

            assertThat(record().operation()).isNull();
            assertThat(ledger.get(entry).isPresent())
                    .isEqualTo(neverArrived.progress().deadline() != null);
        }
    }

    @ParameterizedTest
    @CsvSource({"4, false", "5, true"})
    void absenceEndsADeletionOnlyOnceNoReadCanBeFromBeforeTheCreation(int secondsAgo, boolean ended) {
        eks.group = StagedEks.group(null);
        ledger.put(record().with(
                        new Landed("run", StagedEks.NOW.minusSeconds(secondsAgo), StagedEks.ARN, false, List.of())));

        assertThat(settle(started(StagedEks.intent(Action.DELETE, Call.DeleteNodegroup, "{}")))
                        .eventful())
                .isEqualTo(ended);
        assertThat(record().operation() == null).isEqualTo(ended);
    }

    private static Operation refused(int status) {
        return StagedEks.unsent(ROLL, 1)
                .sending(StagedEks.NOW)
                .refused(new Operation.Refusal(status, StagedEks.problem("No")));
    }

    private static Operation started(Intent intent) {
        return StagedEks.unsent(intent, 1).started(new Operation.Start(StagedEks.NOW, "id", null));
    }

    private OperationTracker.Round settle(Operation operation) {
        ledger.put(record().with(operation));
        return new OperationTracker(eks.target(), Duration.ofSeconds(30), ledger, "run", StagedEks.NOW).pollAll();
    }

    private ResourceRecord record() {
        return ledger.get(Slot.of(StagedEks.GROUP)).orElse(ResourceRecord.blank(StagedEks.GROUP, StagedEks.GROUP));
    }

    private Setback setback() {
        return record().attempts().setback(Action.ROLL).orElseThrow();
    }
}
