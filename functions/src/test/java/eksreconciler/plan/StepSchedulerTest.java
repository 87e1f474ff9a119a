package eksreconciler.plan;

import static eksreconciler.plan.ScriptedSituation.GROUP;
import static eksreconciler.plan.ScriptedSituation.shown;
import static eksreconciler.plan.ScriptedSituation.step;
import static eksreconciler.plan.Situation.NOW;
import static eksreconciler.plan.Situation.codes;
import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What stands between a step that was asked for and its start. */
class StepSchedulerTest {
    private static final Finding ERROR = Finding.error("BAD", GROUP, "Bad.", "Fix.");

    private final ScriptedSituation eks = new ScriptedSituation();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # obstacles             | in a run                  | a preview reports     | and rejects
            none                    | Ready                     |                       | false
            error unapproved paused | Blocked BAD               | BAD APPROVAL_REQUIRED | true
            unapproved paused       | Blocked APPROVAL_REQUIRED | APPROVAL_REQUIRED     | true
            unretired               | Parked RETIRE_PENDING     | RETIRE_PENDING        | false
            paused closed           | Parked PAUSED             | OUTSIDE_WINDOW        | false
            closed refused          | Parked OUTSIDE_WINDOW     | OUTSIDE_WINDOW BAD    | true
            refused                 | Blocked BAD               | BAD                   | true
            warned                  | Ready HMM                 | HMM                   | false
            """)
    void aRunStopsAtTheFirstObstacleAndAPreviewShowsThemAll(
            String obstacles, String run, String preview, boolean rejected) {
        eks.ours("nodegroup/a", "ACTIVE");
        Need need = new Need(
                obstacles.contains("unretired") ? Approval.Verb.RETIRE : Approval.Verb.SHRINK, GROUP, "arn", "Why.");
        Map<String, Finding> checks = Map.of("refused", ERROR, "warned", Finding.warning("HMM", GROUP, "Hmm.", "Fix."));
        eks.ask(step("roll nodegroup/a")
                .needing(Optional.of(need).filter(any -> obstacles.contains("un")))
                .checking(out -> Stream.of(obstacles.split(" "))
                        .filter(checks::containsKey)
                        .map(checks::get)
                        .forEach(out)));
        eks.found.addAll(obstacles.contains("error") ? List.of(ERROR) : List.of());
        eks.halt = Optional.of(Finding.note("PAUSED", null, "Paused.", "Resume."))
                .filter(any -> obstacles.contains("paused"));
        eks.yaml = "policy: {rollWindow: {start: '%s', hours: 2}}"
                .formatted(obstacles.contains("closed") ? "10:00" : "09:00");

        assertThat(shown(eks.plan())).isEqualTo(run);
        assertThat(eks.plan().failed()).isEqualTo(run.startsWith("Blocked"));
        assertThat(eks.plan().parked()).isEqualTo(run.startsWith("Parked"));
        assertThat(eks.plan().active()).isEqualTo(run.startsWith("Ready"));
        assertThat(eks.previewed().steps()).isEqualTo(eks.proposed);
        assertThat(eks.previewed().findings())
                .extracting(Finding::code)
                .containsExactly(preview == null ? new String[0] : preview.split(" "));
        assertThat(eks.previewed().rejected()).isEqualTo(rejected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            configure nodegroup/a t=1>2>GUARDED    | Ready
            configure nodegroup/a t=1>2>DISRUPTIVE | Parked OUTSIDE_WINDOW
            delete nodegroup/a DISRUPTIVE          | Parked OUTSIDE_WINDOW
            """)
    void theWindowBindsOnlyDisruptiveSteps(String text, String verdict) {
        eks.yaml = "policy: {rollWindow: {start: '10:00', hours: 2}}";
        eks.ask(step(text));

        assertThat(shown(eks.plan())).isEqualTo(verdict);
    }

    @Test
    void anErrorHoldsWhatDependsOnItsResourceAndNothingElse() {
        eks.found.add(ERROR);
        eks.ask(step("upgrade cluster/prod"));
        eks.ask(step("tag nodegroup/b"));

        assertThat(shown(eks.plan())).isEqualTo("Held Ready BAD");
    }

    @Test
    void driftThatIsLeftHoldsNothingUp() {
        eks.proposed.add(step("roll nodegroup/a v=1>2>DISRUPTIVE"));
        eks.ask(step("upgrade cluster/prod"));

        assertThat(shown(eks.plan())).isEqualTo("Left Ready DRIFT_LEFT");
    }

    @Test
    void aHoldThatNothingWillLiftFailsTheRunAndWarnsInAPreview() {
        eks.ask(step("delete nodegroup/a").heldBy(Optional.of("waits for b")));

        assertThat(codes(eks.plan().findings())).containsExactly("ERROR BLOCKED");
        assertThat(eks.plan().findings().get(0).message()).isEqualTo("The delete cannot start: it waits for b.");
        assertThat(codes(eks.previewed().findings())).containsExactly("WARNING BLOCKED");
        assertThat(eks.previewed().steps()).isEqualTo(eks.proposed);
    }

    @ParameterizedTest
    @CsvSource({"owned, Held", "declared, Held", "called, Held", "foreign, Ready"})
    void onlyMovementOfOurOwnResourcesIsWaitedFor(String group, String verdict) {
        eks.unowned("nodegroup/a", group.equals("called") ? "ACTIVE" : "UPDATING");
        switch (group) {
            case "owned" -> eks.ours("nodegroup/a", "UPDATING");
            case "declared" -> eks.yaml = "nodegroups: [{name: a}]";
            case "called" -> eks.records.put(GROUP, eks.record().with(eks.operation(step("tag nodegroup/a"))));
            default -> {}
        }
        eks.ask(step("upgrade cluster/prod"));

        assertThat(shown(eks.plan())).isEqualTo(verdict);
        assertThat(eks.plan().moving().contains(GROUP)).isEqualTo(verdict.equals("Held"));
    }

    @Test
    void aResourceInMidChangeIsNotJudged() {
        eks.ours("nodegroup/a", "UPDATING");
        eks.found.add(ERROR);
        eks.proposed.addAll(List.of(step("tag nodegroup/a"), step("roll nodegroup/a v=1>2>DISRUPTIVE")));

        assertThat(shown(eks.plan())).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # confirmed      | by run  | seconds ago | automatic | EKS shows | believed
            t=2              | run     | 29          | true      | t=1       | false
            t=2              | run     | 30          | true      | t=1       | true
            t=2              | run     | 0           | true      | t=2       | true
            t=2              | run     | 0           | true      |           | false
            t=2              | earlier | 4           | true      | t=1       | false
            t=2              | earlier | 5           | true      | t=1       | true
            t=2              | earlier | 29          | false     | t=1       | false
            deleted          | run     | 0           | true      | t=1       | false
            deleted          | run     | 0           | true      |           | true
            deleted namesake | run     | 0           | true      | t=1       | true
            """)
    void aReadThatDeniesWhatWasJustConfirmedIsNotBelieved(
            String confirmed, String run, int ago, boolean automatic, String shows, boolean believed) {
        String arn = eks.ours("nodegroup/a", "ACTIVE " + (shows == null ? "t=0" : shows))
                .arn();
        eks.live.keySet().removeIf(id -> shows == null && id.equals(GROUP));
        eks.automatic = automatic;
        eks.records.put(
                GROUP,
                eks.record()
                        .with(new Landed(
                                run,
                                NOW.minusSeconds(ago),
                                confirmed.endsWith("namesake") ? "other" : arn,
                                confirmed.startsWith("deleted"),
                                List.of(ScriptedSituation.change("t=1>2")))));
        eks.ask(step("tag nodegroup/a"));

        assertThat(shown(eks.plan())).isEqualTo(believed ? "Ready" : "");
        assertThat(eks.plan().active()).isTrue();
    }

    @Test
    void aRecordGoesWithItsResourceUnlessSomethingStillNeedsIt() {
        eks.ours("nodegroup/a", "ACTIVE");
        eks.live.remove(GROUP);
        ResourceRecord plain = eks.record();
        assertThat(eks.plan().upkeep()).isEqualTo(Map.of(GROUP, Optional.empty()));

        for (ResourceRecord needed : List.of(
                plain.with(eks.operation(step("create nodegroup/a"))),
                plain.with(new Landed("earlier", NOW, null, false, List.of())))) {
            eks.records.put(GROUP, needed);
            assertThat(eks.plan().upkeep()).isEmpty();
        }
        eks.records.put(GROUP, plain);
        eks.ask(step("create nodegroup/a"));
        assertThat(eks.plan().upkeep()).isEmpty();
    }

    @Test
    void aStillResourceKeepsOnlyTheKeysAndFailuresThatStillApply() {
        Live group = eks.ours("nodegroup/a", "ACTIVE tags.kept=1 tags.same=1 tags.other=1", "tags.kept", "tags.gone");
        Stream.of(Action.TAG, Action.ROLL)
                .forEach(action -> eks.tried(eks.record()
                        .attempts()
                        .failed(new Setback(action, List.of(), "", NOW, "", 1, null, 0, false), false)));
        Planner planner = new Planner(List.of((world, out) -> {
            out.add(step("tag nodegroup/a")
                    .implying(Change.apply(
                            out.diffShared(group, Field.TAGS, Map.of("same", "1", "other", "2")), Fields.NONE)));
            out.remember(group, Map.of("preserve", "true"));
        }));

        ResourceRecord tidied = planner.next(eks.world()).upkeep().get(GROUP).orElseThrow();
        assertThat(tidied.keys()).containsExactly("tags.kept", "tags.same");
        assertThat(tidied.attempts().setbacks()).containsOnlyKeys(Action.TAG);
        assertThat(tidied.memo()).containsOnlyKeys("preserve");
        eks.unowned("nodegroup/a", "UPDATING");
        assertThat(planner.next(eks.world()).upkeep()).isEmpty();
    }
}
