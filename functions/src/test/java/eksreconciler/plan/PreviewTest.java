package eksreconciler.plan;

import static eksreconciler.plan.ScriptedSituation.GROUP;
import static eksreconciler.plan.ScriptedSituation.shown;
import static eksreconciler.plan.ScriptedSituation.step;
import static eksreconciler.plan.Situation.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a preview assumes, and what a person agrees to by applying it. */
class PreviewTest {
    private static final Need SHRINK = new Need(Approval.Verb.SHRINK, GROUP, "arn", "Why.");

    private final ScriptedSituation eks = new ScriptedSituation();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # EKS shows   | our open call | sent  | at rest
            UPDATING      |               | false | ACTIVE 1
            DELETING      |               | false | gone
            DEGRADED      |               | false | DEGRADED 1
            UPDATING      | configure     | true  | ACTIVE 2
            ACTIVE        | configure     | false | ACTIVE 1
            CREATE_FAILED | repair        | true  | ACTIVE 2
            CREATE_FAILED | adopt         | true  | CREATE_FAILED 2
            DEGRADED      | configure     | true  | DEGRADED 2
            ACTIVE        | delete        | true  | gone
            gone          | create        | true  | ACTIVE 2
            gone          | configure     | true  | gone
            """)
    void aPreviewStartsFromWhereWorkUnderWayWillEnd(String status, String call, boolean sent, String atRest) {
        eks.ours("nodegroup/a", status + " t=1");
        if (call != null) {
            Operation open = eks.operation(step(call + " nodegroup/a t=1>2")).sending(NOW);
            eks.records.put(GROUP, eks.record().with(sent ? open.started(new Operation.Start(NOW, null, null)) : open));
        }
        eks.live.values().removeIf(live -> live.is("gone"));
        World world = Forecast.afterRunningOperations(eks.world());

        assertThat(world.live()
                        .find(GROUP)
                        .map(live -> live.status() + " " + live.fields().get("t"))
                        .orElse("gone"))
                .isEqualTo(atRest);
        assertThat(world.record(GROUP).operation()).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # offered                 | findings                          | in the run
            shrink:nodegroup/a        |                                   | Ready
            shrink:nodegroup/b        | APPROVAL_REQUIRED APPROVAL_UNUSED | Blocked APPROVAL_REQUIRED
            shrink:nodegroup/a@000000 | APPROVAL_REQUIRED APPROVAL_UNUSED | Blocked APPROVAL_REQUIRED
            """)
    void onlyAnApprovalThatFitsIsGranted(String offered, String findings, String run) {
        eks.ours("nodegroup/a", "ACTIVE");
        eks.proposed.add(step("configure nodegroup/a t=2>1>DISRUPTIVE").needing(Optional.of(SHRINK)));
        Preview preview = eks.previewed(offered);
        eks.consent = preview.consent();

        assertThat(preview.findings())
                .extracting(Finding::code)
                .containsExactly(findings == null ? new String[0] : findings.split(" "));
        assertThat(shown(eks.plan())).isEqualTo(run);
    }

    @Test
    void aFulfilledStepUsesUpItsApprovalAndItsRequest() {
        eks.ours("nodegroup/a", "ACTIVE");
        Step shrink = step("configure nodegroup/a").needing(Optional.of(SHRINK));
        eks.ask(shrink);
        eks.ask(step("tag nodegroup/a t=1>2"));
        eks.grant(SHRINK);
        Approval used = eks.consent.approval(SHRINK);
        Intent intent = Intent.of(shrink, eks.world());
        assertThat(Restraint.asksBeyond(GROUP, intent, eks.consent)).isTrue();
        assertThat(Restraint.asksBeyond(
                        GROUP,
                        intent,
                        eks.consent.withPending(eks.consent.pending().subList(0, 1))))
                .isFalse();

        eks.consent = eks.consent.fulfilled(GROUP, intent);
        assertThat(eks.consent.pending()).extracting(RequestedChange::field).containsExactly("t");
        assertThat(eks.consent.granted()).isEmpty();
        assertThat(eks.asked("", used.toString()).approved(SHRINK)).isFalse();

        Consent full = new Consent(
                "",
                List.of(),
                Set.of(),
                IntStream.range(0, 5000).mapToObj(i -> "old" + i).toList());
        assertThat(full.spending(intent).spent()).hasSize(5000).endsWith(intent.approval());
    }

    @Test
    void aForceCoversOneAttemptOnItsOwnResource() {
        Need force = Need.force(GROUP, eks.ours("nodegroup/a", "ACTIVE"));
        Need other = Need.force(ResourceId.parse("nodegroup/b"), eks.ours("nodegroup/b", "ACTIVE"));
        World start = eks.asked("", "force:nodegroup/a", "force:nodegroup/b", "shrink:nodegroup/a");
        World shrunk = Forecast.after(List.of(step("configure nodegroup/a").needing(Optional.of(SHRINK))), start);
        World rolled = Forecast.after(List.of(step("roll nodegroup/a").needing(Optional.of(force))), shrunk);

        assertThat(Stream.of(force, other, SHRINK).filter(shrunk::approved)).containsExactly(force, other, SHRINK);
        assertThat(Stream.of(force, other, SHRINK).filter(rolled::approved)).containsExactly(other, SHRINK);
    }

    @Test
    void aKindThatMakesNoProgressCannotHangAPreview() {
        Planner planner = new Planner(List.of((world, out) -> out.add(step("create nodegroup/a"))));

        assertThat(Situation.codes(planner.preview(eks.asked("")).findings())).containsExactly("ERROR NO_PROGRESS");
    }

    @Test
    void aPlansIdChangesWithAnythingButOrderApprovalsAndTheAutoscaler() {
        Step tag = step("tag nodegroup/a t=1>2");
        Step delete = step("delete nodegroup/b");
        Step adopt = step("adopt nodegroup/a");
        Need namesake = new Need(Approval.Verb.SHRINK, GROUP, "another arn", "Why.");

        assertThat(List.of(
                        id(1, "", delete, tag),
                        id(1, "approve: ['adopt:nodegroup/a']", tag, delete),
                        id(1, "", tag.needing(Optional.of(SHRINK)), delete),
                        id(1, "", tag, delete, step("configure nodegroup/a scalingConfig.desiredSize=1>2"))))
                .containsOnly(id(1, "", tag, delete));
        assertThat(List.of(
                        id(1, "", tag),
                        id(2, "", tag),
                        id(1, "version: '1.32'", tag),
                        id(1, "", tag, delete),
                        id(1, "", step("tag nodegroup/a t=0>2")),
                        id(1, "", adopt.needing(Optional.of(SHRINK))),
                        id(1, "", adopt.needing(Optional.of(namesake)))))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource({"1.31, 1.32", "1.34, 1.34"})
    void theControlPlaneIsNeverRolledBack(String declared, String end) {
        assertThat(eks.unattended("version: '" + declared + "'").finalVersion()).hasToString(end);
    }

    private static String id(long generation, String yaml, Step... steps) {
        return new Preview(List.of(steps), List.of(), Consent.NONE).id(generation, Situation.spec(yaml));
    }
}
