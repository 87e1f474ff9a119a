package eksreconciler.plan;

import static eksreconciler.plan.ScriptedSituation.GROUP;
import static eksreconciler.plan.ScriptedSituation.shown;
import static eksreconciler.plan.ScriptedSituation.step;
import static eksreconciler.plan.Situation.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Problem;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a run may do without a person, and how often. */
class RestraintTest {
    private static final Problem EVICTION = new Problem("PodEvictionFailure", "Stuck.", List.of("ip-1"));

    private final ScriptedSituation eks = new ScriptedSituation();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # step                            | a person saw                      | policy.drift | verdict
            tag nodegroup/a t=1>2             |                                   | repair       | Ready
            tag nodegroup/a t=1>2             |                                   | report       | Left DRIFT_LEFT
            tag nodegroup/a t=1>2             | tag nodegroup/a t=1>2             | report       | Ready
            tag nodegroup/a t=1>2             | tag nodegroup/b t=1>2             | report       | Left DRIFT_LEFT
            create access/a GUARDED           |                                   | repair       | Left DRIFT_LEFT
            create access/a p=>1>GUARDED      | repair access/a                   | report       | Ready
            delete nodegroup/a DISRUPTIVE     | delete nodegroup/a                | repair       | Ready
            roll nodegroup/a v=1>2>DISRUPTIVE |                                   | repair       | Left DRIFT_LEFT
            roll nodegroup/a v=1>2>DISRUPTIVE | roll nodegroup/a v=1>2>DISRUPTIVE | report       | Ready
            roll nodegroup/a v=1>2>DISRUPTIVE | roll nodegroup/a v=0>2>DISRUPTIVE | repair       | Left DRIFT_LEFT
            roll nodegroup/a v=1>2>DISRUPTIVE | roll nodegroup/a v=1>3>DISRUPTIVE | repair       | Left DRIFT_LEFT
            roll nodegroup/a                  |                                   | repair       | Left DRIFT_LEFT
            roll nodegroup/a                  | roll nodegroup/a                  | report       | Ready
            roll nodegroup/a v=1>2>DISRUPTIVE | roll nodegroup/a                  | repair       | Left DRIFT_LEFT
            clean-up nodegroup/a              |                                   | report       | Ready
            create access/a GUARDED           | clean-up access/a                 | repair       | Left DRIFT_LEFT
            """)
    void onlyHarmlessDriftIsRepairedUnasked(String text, String seen, String drift, String verdict) {
        eks.yaml = drift.equals("report") ? "policy: {drift: report}" : "";
        eks.ours("nodegroup/a", "ACTIVE");
        Optional.ofNullable(seen).map(ScriptedSituation::step).ifPresent(eks::request);
        eks.proposed.add(step(text));

        assertThat(shown(eks.plan())).isEqualTo(verdict);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            create access/a GUARDED                 | It is missing from EKS.
            delete nodegroup/a DISRUPTIVE           | Matching the spec takes this step: delete.
            replace nodegroup/a d=1>2 GUARDED       | Matching the spec takes this step: replace.
            configure nodegroup/a t=>2 u=1> GUARDED | In EKS, t is absent (spec: 2)
            """)
    void driftThatIsLeftSaysWhatDiffers(String text, String message) {
        eks.proposed.add(step(text));

        assertThat(eks.plan().decisions().get(0).verdict().why().orElseThrow()).startsWith(message);
    }

    @ParameterizedTest
    @CsvSource({"SHRINK, true", "FORCE, false"})
    void driftThatIsLeftOffersTheApprovalThatUndoingItTakes(Approval.Verb verb, boolean offered) {
        Need need = new Need(verb, GROUP, "arn", "Why.");
        eks.proposed.add(step("configure nodegroup/a v=1>2>DISRUPTIVE").needing(Optional.of(need)));

        assertThat(shown(eks.plan())).isEqualTo("Left DRIFT_LEFT");
        assertThat(eks.plan().findings().get(0).fix().contains("--approve " + eks.consent.approval(need)))
                .isEqualTo(offered);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # repaired              | hours ago | now                     | verdict
            tag nodegroup/a t=1>2   | 2 1       | tag nodegroup/a t=1>2   | Ready
            tag nodegroup/a t=1>2   | 23 2 1    | tag nodegroup/a t=3>2   | Left REPAIR_LIMIT
            tag nodegroup/a t=1>2   | 24 2 1    | tag nodegroup/a t=1>2   | Ready
            tag nodegroup/a t=1>2   | 3 2 1     | tag nodegroup/a u=1>2   | Ready
            create nodegroup/a t=>2 | 3 2 1     | create nodegroup/a u=>2 | Left REPAIR_LIMIT
            clean-up nodegroup/a    | 3 2 1     | create nodegroup/a      | Ready
            """)
    void threeRepairsOfOneFieldInADayAreTheLast(String repaired, String hours, String next, String verdict) {
        eks.ours("nodegroup/a", "ACTIVE");
        Intent repair = Intent.of(step(repaired), eks.world());
        Stream.of(hours.split(" "))
                .map(ago -> NOW.minus(Duration.ofHours(Long.parseLong(ago))))
                .forEach(at -> eks.tried(eks.record().attempts().succeeded(repair, at)));
        // Another field's repair must not reset the count.
        eks.tried(eks.record().attempts().succeeded(Intent.of(step("tag nodegroup/a z=1>2"), eks.world()), NOW));
        eks.proposed.add(step(next));

        assertThat(shown(eks.plan())).isEqualTo(verdict);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # failed | minutes ago | slow retries | automatic | verdict
            roll     | 59          | 0            | true      | Blocked ROLL_FAILED
            roll     | 60          | 1            | true      | Ready ROLL_FAILED
            roll     | 60          | 0            | false     | Blocked ROLL_FAILED
            roll     | 60          | 2            | true      | Blocked ROLL_FAILED RETRIES_SPENT
            retire   | 60          | 23           | true      | Ready RETIRE_FAILED
            delete   | 60          | 24           | true      | Blocked DELETE_FAILED RETRIES_SPENT
            """)
    void theSweepRetriesAnHourApartAndBoundedly(
            String action, int minutes, int retries, boolean automatic, String verdict) {
        Step failed = step(action + " nodegroup/a");
        eks.ours("nodegroup/a", "ACTIVE");
        eks.ask(failed);
        eks.automatic = automatic;
        fail(new Setback(
                failed.action(),
                List.of(EVICTION),
                "Fix.",
                NOW.minusSeconds(60L * minutes),
                "",
                1,
                null,
                retries,
                true));

        assertThat(shown(eks.plan())).isEqualTo(verdict);
        assertThat(eks.plan().findings().get(0).fix().contains("The sweep tries again"))
                .isEqualTo(!verdict.endsWith("SPENT"));
    }

    @ParameterizedTest
    @CsvSource({"PodEvictionFailure, true", "NodeCreationFailure, false"})
    void aFailureStandsUntilAPersonAsksAgainAndOffersForceOnlyAgainstBudgets(String code, boolean force) {
        Live group = eks.ours("nodegroup/a", "ACTIVE");
        eks.yaml = "policy: {autoRetries: 0}";
        eks.ask(step("roll nodegroup/a"));
        fail(new Setback(
                Action.ROLL,
                List.of(new Problem(code, "Stuck.", List.of("ip-1"))),
                "Fix.",
                Instant.EPOCH,
                "",
                1,
                null,
                0,
                true));

        assertThat(shown(eks.plan())).isEqualTo("Blocked ROLL_FAILED");
        Finding failure = eks.plan().findings().get(0);
        assertThat(failure.message()).isEqualTo("The roll failed. " + code + ": Stuck. (ip-1)");
        assertThat(failure.approval())
                .isEqualTo(force ? eks.consent.approval(Need.force(GROUP, group, List.of())) : null);
        assertThat(eks.previewed().findings()).isEmpty();
        eks.consent = eks.previewed().consent();
        assertThat(shown(eks.plan())).isEqualTo("Ready");
    }

    @ParameterizedTest
    @CsvSource({"CREATE, 1, Later", "CREATE, 0, Ready", "TAG, 1, Ready"})
    void aBackOffDelaysItsOwnActionButNoPreview(Action action, int seconds, String verdict) {
        Instant due = NOW.plusSeconds(seconds);
        eks.ask(step("create nodegroup/a"));
        Setback quick = new Setback(action, List.of(EVICTION), "Fix.", NOW, "", 1, due, 0, false);
        for (Attempts attempts : List.of(
                Attempts.NONE.failed(quick, false),
                Attempts.NONE.deferred(new Attempts.Deferral(action, EVICTION, 1, due)))) {
            eks.tried(attempts);

            assertThat(shown(eks.plan())).isEqualTo(verdict);
            assertThat(eks.plan().active()).isTrue();
            assertThat(eks.plan().nextTry()).isEqualTo(Optional.of(due).filter(any -> verdict.equals("Later")));
            assertThat(Situation.steps(eks.previewed())).containsExactly("create nodegroup/a");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # failed midway | then succeeded | setback stays | still partial
            ROLL            | roll           | false         | false
            ROLL            | tag            | true          | true
            ROLL            | adopt          | true          | false
            UPDATE          | update         | false         | false
            CREATE          | repair         | false         | false
            REPLACE         | clean-up       | true          | false
            """)
    void onlyTheRightSuccessClearsAFailure(Action failed, String succeeded, boolean stays, boolean partial) {
        eks.ours("nodegroup/a", "ACTIVE");
        Setback setback = new Setback(failed, List.of(EVICTION), "Fix.", NOW, "", 1, null, 0, false);
        Attempts after = Attempts.NONE
                .failed(setback, true)
                .succeeded(Intent.of(step(succeeded + " nodegroup/a"), eks.world()), NOW);

        assertThat(after.setback(failed).isPresent()).isEqualTo(stays);
        assertThat(after.partial()).isEqualTo(partial);
    }

    private void fail(Setback setback) {
        eks.tried(Attempts.NONE.failed(setback, false));
    }
}
