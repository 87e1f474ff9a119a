package eksreconciler.run.calls;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.Action;
import eksreconciler.plan.Call;
import eksreconciler.plan.Change;
import eksreconciler.plan.Intent;
import eksreconciler.plan.Operation;
import eksreconciler.plan.Risk;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Problem;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What one poll makes of an open operation, for each thing that EKS can show. */
class EksPollTest {
    private static final Instant NOW = StagedEks.NOW;
    private static final Change LABEL = new Change("labels.team", "old", "new", Risk.NONE);
    private static final Map<String, Intent> INTENTS = Map.of(
            "create", StagedEks.intent(Action.CREATE, Call.CreateNodegroup, "{}"),
            "delete", StagedEks.intent(Action.DELETE, Call.DeleteNodegroup, "{}"),
            "tag", StagedEks.intent(Action.TAG, Call.TagResource, "{}", LABEL),
            "release", StagedEks.intent(Action.RELEASE, Call.UntagResource, "{}", LABEL),
            "configure", StagedEks.intent(Action.CONFIGURE, Call.UpdateNodegroupConfig, "{}", LABEL),
            "resize",
                    StagedEks.intent(
                            Action.CONFIGURE,
                            Call.UpdateNodegroupConfig,
                            "{}",
                            new Change(Field.DESIRED_SIZE, "1", "5", Risk.NONE)));

    private final StagedEks eks = new StagedEks();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # call    | EKS shows               | at first         | after two minutes
            create    |                         | started          | Vanished
            create    | ACTIVE ours namesake    | started          | Vanished
            create    | CREATING                | started          | started
            create    | DEGRADED                | done on arn      | done on arn
            create    | CREATE_FAILED           | Issue on arn     | Issue on arn
            create    | DELETING                | started          | started
            create    | DELETE_FAILED           | Issue on arn     | Issue on arn
            delete    |                         | done on arn      | done on arn
            delete    | ACTIVE namesake         | done on arn      | done on arn
            delete    | DELETING                | started          | started
            delete    | ACTIVE                  | started          | DidNotTake on arn
            delete    | DELETE_FAILED           | Issue on arn     | Issue on arn
            tag       | ACTIVE changed          | done on arn      | done on arn
            tag       | CREATE_FAILED changed   | done on arn      | done on arn
            tag       | ACTIVE                  | started          | DidNotTake on arn
            tag       | ACTIVE changed namesake | started          | Vanished
            release   |                         | done on arn      | done on arn
            release   | ACTIVE                  | started          | DidNotTake on arn
            configure | ACTIVE changed          | done on arn      | done on arn
            configure | UPDATE_FAILED changed   | started          | DidNotTake on arn
            resize    | ACTIVE resized          | done on arn      | done on arn
            resize    | ACTIVE                  | started          | done on arn
            """)
    void aCallThatEksHasTakenEndsOnlyOnARead(String call, String shown, String atFirst, String later) {
        eks.group = StagedEks.group(shown);
        Operation open = sent(call, 1).started(new Operation.Start(NOW, StagedEks.ARN, NOW));

        assertThat(look(open, 120)).isEqualTo(atFirst);
        assertThat(look(open, 121)).isEqualTo(later);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # update   | EKS shows      | at first     | after two minutes
            InProgress | ACTIVE changed | started      | started
            Successful | ACTIVE changed | done on arn  | done on arn
            Successful | ACTIVE         | started      | started
            Failed     | ACTIVE changed | Error on arn | Error on arn
            Cancelled  | ACTIVE changed | Error on arn | Error on arn
                       | ACTIVE changed | started      | Vanished on arn
            """)
    void onlyItsUpdateSaysHowAnUpdateEnds(String status, String shown, String atFirst, String later) {
        eks.group = StagedEks.group(shown);
        Optional.ofNullable(status).ifPresent(any -> eks.addUpdate("ours", "ConfigUpdate", status));
        Operation open = sent("configure", 1).started(new Operation.Start(NOW, "ours", null));

        assertThat(look(open, 0)).isEqualTo(atFirst);
        assertThat(look(open, 121)).isEqualTo(later);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # call | EKS shows       | before its deadline | after it
            create |                 | in doubt            | never arrived
            create | ACTIVE          | in doubt            | never arrived
            create | CREATING ours   | started             | started
            delete | ACTIVE          | in doubt            | never arrived
            delete | DELETING        | in doubt            | started
            delete | DELETE_FAILED   | in doubt            | Issue on arn
            delete |                 | in doubt            | done on arn
            release |                | in doubt            | done on arn
            tag    | ACTIVE          | in doubt            | never arrived
            tag    | ACTIVE changed  | in doubt            | done on arn
            """)
    void aCallInDoubtIsLookedForOnceItCanNoLongerLand(String call, String shown, String before, String after) {
        eks.group = StagedEks.group(shown);

        assertThat(look(sent(call, 1), 39)).isEqualTo(before);
        assertThat(look(sent(call, 1), 40)).isEqualTo(after);
    }

    @Test
    void anUpdateInDoubtJoinsOnlyANewOneOfItsType() {
        eks.addUpdate("1-earlier", "ConfigUpdate", "Failed");
        eks.addUpdate("2-theirs", "VersionUpdate", "Failed");
        Operation open = sent("configure", 1, "1-earlier");
        assertThat(look(open, 40)).isEqualTo("never arrived");

        eks.addUpdate("3-ours", "ConfigUpdate", "InProgress");
        assertThat(stillOpen(open, 40).start().reference()).isEqualTo("3-ours");
    }

    @Test
    void aCreateInDoubtIsNotTakenForTheGroupThatItReplaces() {
        eks.group = StagedEks.group("ACTIVE ours");

        assertThat(look(sent("create", 1, StagedEks.ARN), 40)).isEqualTo("never arrived");
    }

    @Test
    void aSecondDeleteHasFailedOnlyOnceItWasSeenToRun() {
        Operation inDoubt = sent("delete", 1, Live.DELETE_FAILED);
        Operation started = inDoubt.started(new Operation.Start(NOW, null, null));
        eks.group = StagedEks.group("DELETE_FAILED");
        assertThat(look(stillOpen(inDoubt, 2), 40)).isEqualTo("never arrived");
        assertThat(look(started, 2)).isEqualTo("started");
        assertThat(look(started, 121)).isEqualTo("Issue on arn");

        eks.group = StagedEks.group("DELETING");
        List<Operation> seen = List.of(stillOpen(inDoubt, 2), stillOpen(started, 2));
        eks.group = StagedEks.group("DELETE_FAILED");
        assertThat(seen).extracting(open -> look(open, 40)).containsOnly("Issue on arn");
    }

    @Test
    void aRefusalSpeaksOnlyForItsOwnSend() {
        eks.group = StagedEks.group("ACTIVE changed");
        Operation.Refusal refusal = new Operation.Refusal(400, StagedEks.problem("Refused"));

        assertThat(look(sent("tag", 1).refused(refusal), 0)).isEqualTo("Refused");
        assertThat(look(sent("tag", 2).refused(refusal), 0)).isEqualTo("done on arn");
    }

    @Test
    void aRefusalForHavingNothingToDoStillNeedsARead() {
        Operation open = sent("configure", 1)
                .refused(new Operation.Refusal(400, new Problem("Invalid", "No changes needed", List.of())));

        eks.group = StagedEks.group("ACTIVE");
        assertThat(look(open, 0)).isEqualTo("started");
        eks.group = StagedEks.group("ACTIVE changed");
        assertThat(look(open, 0)).isEqualTo("done on arn");
    }

    @Test
    void anIntentThatWasNeverSentHasNoEffectToLookFor() {
        eks.group = StagedEks.group("ACTIVE changed");

        assertThat(look(StagedEks.unsent(INTENTS.get("tag"), 1), 0)).isEqualTo("never arrived");
    }

    @Test
    void theFifthSendThatNeverArrivesIsTheLast() {
        assertThat(look(sent("create", 4), 40)).isEqualTo("never arrived");
        assertThat(look(sent("create", 5), 40)).isEqualTo("NoAnswer");
    }

    @Test
    void theResourceIsReadWhenItsUpdateHasEndedAndNotBefore() {
        Operation open = sent("configure", 1).started(new Operation.Start(NOW, "ours", null));
        for (String status : List.of("InProgress", "Failed")) {
            eks.addUpdate("ours", "ConfigUpdate", status);
            EksPoll poll = poll(open, 0);
            poll.result();
            assertThat(poll.readings().containsKey(StagedEks.GROUP)).isEqualTo(status.equals("Failed"));
        }
    }

    private static Operation sent(String call, int sends, String... known) {
        return StagedEks.unsent(INTENTS.get(call), sends, known).sending(NOW.plusSeconds(40));
    }

    private EksPoll poll(Operation open, int seconds) {
        return new EksPoll(eks.target(), StagedEks.GROUP, open, NOW.plusSeconds(seconds), new HashMap<>());
    }

    private Operation stillOpen(Operation open, int seconds) {
        return ((PollResult.Open) poll(open, seconds).result()).operation();
    }

    private String look(Operation open, int seconds) {
        PollResult state = poll(open, seconds).result();
        if (state instanceof PollResult.Open still) {
            return still.operation().start() == null ? "in doubt" : "started";
        }
        if (state instanceof PollResult.Failed failed) {
            return failed.diagnosis().problems().get(0).code()
                    + failed.arn().map(" on "::concat).orElse("");
        }
        return state.equals(new PollResult.NeverArrived())
                ? "never arrived"
                : "done on " + ((PollResult.Succeeded) state).arn();
    }
}
