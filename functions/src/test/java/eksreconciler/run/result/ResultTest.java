package eksreconciler.run.result;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Risk;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultTest {
    private static final ResourceId GROUP = ResourceId.parse("nodegroup/a");
    private static final Finding ERROR = Finding.error("BAD", GROUP, "It is bad.", "Mend it.");
    private static final Finding WARNING = Finding.warning("ODD", null, "It is odd.", "Look.");
    private static final Finding NOTE = Finding.note("SO", null, "It is so.", "Nothing.");

    @ParameterizedTest
    @CsvSource({
        "CONVERGED, 1, 0",
        "PLANNED, 0, 0",
        "PLANNED, 1, 2",
        "WAITING, 0, 2",
        "DRIFTED, 0, 2",
        "SUPERSEDED, 0, 2",
        "FAILED, 0, 1",
        "REJECTED, 0, 3"
    })
    void theExitCodeFollowsTheOutcome(Outcome outcome, int steps, int code) {
        assertThat(result(outcome, Collections.nCopies(steps, step(1)), List.of(), List.of())
                        .exitCode())
                .isEqualTo(code);
    }

    @Test
    void theTextOfAFailureHoldsOnlyItsErrors() {
        Finding located = ERROR.onLine(7).settledBy(Approval.parse("force:nodegroup/a"));

        assertThat(Result.rejected("prod", List.of(WARNING))
                        .adding(List.of(located))
                        .text())
                .endsWith("""
                Nothing was written.

                BAD nodegroup/a (line 7): It is bad.
                Fix: Mend it.
                Approval: force:nodegroup/a""")
                .startsWith("prod: Rejected");
    }

    @Test
    void anyOtherTextHoldsWarningsTooButNoNotes() {
        assertThat(Result.of(Outcome.DRIFTED, null, "Differs.", List.of(NOTE, WARNING))
                        .text())
                .isEqualTo("Differs.\n\nODD: It is odd.\nFix: Look.");
    }

    @Test
    void aLongTextCountsWhatItLeavesOut() {
        assertThat(Result.rejected("prod", errors(10, 2000)).text())
                .contains("10 errors", "BAD3")
                .doesNotContain("BAD4")
                .contains("... and 6 more findings");
    }

    @Test
    void aSmallResultFitsAsItIs() {
        Result small = result(Outcome.FAILED, List.of(step(100)), List.of(ERROR), List.of());

        assertThat(small.fitted()).isSameAs(small);
    }

    @Test
    void aLargeOneKeepsItsErrorsAndTheResourcesThatDiffer() {
        List<ResourceView> resources = new ArrayList<>(Collections.nCopies(5000, view(ResourceView.State.MATCHES)));
        resources.add(view(ResourceView.State.FAILED));

        Result fitted = result(Outcome.FAILED, List.of(step(100)), List.of(NOTE, ERROR), resources)
                .fitted();

        assertThat(fitted.truncated()).isTrue();
        assertThat(fitted.findings()).containsExactly(ERROR, NOTE);
        assertThat(fitted.resources()).hasSize(512).startsWith(view(ResourceView.State.FAILED));
        assertThat(fitted.steps().get(0).changes()).hasSize(64);
    }

    @Test
    void messagesAreCutOnlyWhenFewAreLeft() {
        assertThat(Result.rejected("prod", errors(40, 5000)).fitted().findings())
                .hasSize(16)
                .allMatch(finding -> finding.message().length() == 5000);
        assertThat(Result.rejected("prod", errors(40, 9000)).fitted().findings())
                .hasSize(8)
                .allMatch(finding -> finding.message().length() == 1000);
    }

    @Test
    void aStepShowsOnlyRealChangesAndAPhysicalNameThatDiffers() {
        assertThat(StepView.views(List.of(new Change("a", "1", "1", Risk.NONE), new Change("b", null, "2", Risk.NONE))))
                .singleElement()
                .hasToString("b: (none) -> 2");
        assertThat(StepView.physical(GROUP, "a")).isNull();
        assertThat(StepView.physical(GROUP, "a-3f9a1c")).isEqualTo("a-3f9a1c");
    }

    private static List<Finding> errors(int count, int length) {
        return IntStream.range(0, count)
                .mapToObj(i -> Finding.error("BAD" + i, GROUP, "x".repeat(length), ""))
                .toList();
    }

    private static StepView step(int changes) {
        return new StepView(
                GROUP,
                null,
                Action.TAG,
                Collections.nCopies(changes, new StepView.FieldChange("tags.a", null, "b")),
                false,
                null,
                StepView.State.PLANNED,
                null,
                null);
    }

    private static ResourceView view(ResourceView.State state) {
        return new ResourceView(GROUP, null, state, null, null, null, List.of(), null);
    }

    private static Result result(
            Outcome outcome, List<StepView> steps, List<Finding> findings, List<ResourceView> resources) {
        return new Result(outcome, "prod", 1L, null, "", steps, findings, resources, false, null);
    }
}
