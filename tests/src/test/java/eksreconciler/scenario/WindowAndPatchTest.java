package eksreconciler.scenario;

import eksreconciler.plan.Action;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.result.StepView;
import eksreconciler.run.state.HistoryEntry;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Disruptive steps wait for the roll window, and AMI releases are taken inside it. The clock starts on a Monday. */
class WindowAndPatchTest extends DriftScenario {

    private static final String OLD = "1.32.5-20251007";
    private static final String NEW = "1.32.9-20260104";
    private static final String LATEST = """
            nodegroups:
              - {name: canary, releaseVersion: latest, launchTemplate: {name: workers, version: '1'}}
              - {name: workers, releaseVersion: latest, rollAfter: [canary]}
            """;
    private static final String PATCHED = LATEST + "policy: {autoPatch: true, " + WINDOW + "}";

    @Test
    void aReleaseThatIsTakenBeforeAGroupIsCreatedDoesNotVoidItsUpgrade() {
        String window = "rollWindow: {days: [Mon], start: '00:00', hours: 23}";
        converge("");
        act("pause");
        apply("version: '1.33'\nnodegroups: [{name: workers, releaseVersion: latest}]\npolicy: {autoPatch: true, "
                + window + "}");
        eks.publishRelease("AL2023_x86_64_STANDARD", "1.32", "1.32.9-20260104");

        assertThat(act("resume").outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(group("workers").version()).isEqualTo("1.33");
    }

    @Test
    void aRollWaitsForItsWindowWhileLabelsDoNot() {
        givenARollToMake();
        Result waiting = apply(ROLLED.formatted(2).replace("data", "ml") + "policy: {drift: report, " + WINDOW + "}");

        assertThat(waiting.outcome()).isEqualTo(Outcome.WAITING);
        assertThat(team()).isEqualTo("ml");
        goTo(OPENING.minus(Duration.ofMinutes(20)));
        assertThat(finding(status(), "OUTSIDE_WINDOW").message()).contains(OPENING.toString());
        assertSweepsDoNothing();

        goTo(OPENING);
        stack.sweep();
        assertThat(group("workers").launchTemplate().version()).isEqualTo("2");
        assertThat(status().outcome()).isEqualTo(Outcome.CONVERGED);
    }

    @Test
    void aFailureIsNotOverWhileItsNextTryWaitsForTheWindow() {
        givenARollToMake();
        eks.blockRolls(CLUSTER, "workers");
        apply(ROLLED.formatted(2));
        eks.unblockRolls(CLUSTER, "workers");

        assertThat(apply(ROLLED.formatted(2) + "policy: {" + WINDOW + "}").outcome())
                .isEqualTo(Outcome.WAITING);
        assertSweepsDoNothing();
        assertThat(told()).containsExactly("failed");
        goTo(OPENING);
        stack.sweep();
        assertThat(told()).containsExactly("failed", "recovered");
    }

    @Test
    void withoutAutoPatchANewReleaseWaitsForAnApplyThatShowsOldToNew() {
        givenANewRelease(LATEST);
        assertSweepsDoNothing();

        assertThat(finding(status(), "UPDATE_AVAILABLE").message()).contains(OLD, NEW);
        assertThat(converge(LATEST).steps())
                .hasSize(2)
                .allSatisfy(step -> assertThat(step.changes())
                        .containsExactly(new StepView.FieldChange("releaseVersion", OLD, NEW)));
    }

    @Test
    void autoPatchRollsInsideTheWindowCanaryFirst() {
        givenANewRelease(PATCHED);
        assertSweepsDoNothing();
        assertThat(finding(status(), "UPDATE_AVAILABLE").fix()).contains("autoPatch");
        goTo(OPENING);
        stack.sweep();

        List<HistoryEntry> patches = history().stream()
                .filter(entry -> entry.action() == Action.ROLL)
                .toList();
        assertThat(patches).extracting(HistoryEntry::physicalName).containsExactly("canary", "workers");
        assertThat(patches.get(1).startedAt()).isAfterOrEqualTo(patches.get(0).endedAt());
        assertThat(patches).noneMatch(HistoryEntry::repair);
        assertThat(group("workers").releaseVersion()).isEqualTo(NEW);
        assertSweepsDoNothing();
    }

    @Test
    void aPatchThatOutlastsTheWindowGoesOnInTheNext() {
        givenANewRelease(PATCHED);
        goTo(OPENING.plus(Duration.ofMinutes(235)));
        stack.sweep();
        assertThat(group("canary").releaseVersion()).isEqualTo(NEW);
        assertThat(group("workers").releaseVersion()).isEqualTo(OLD);
        assertSweepsDoNothing();

        goTo(OPENING.plus(Duration.ofDays(7)));
        stack.sweep();
        assertThat(group("workers").releaseVersion()).isEqualTo(NEW);
    }

    @Test
    void aFailingCanaryHoldsTheRest() {
        givenANewRelease(PATCHED);
        eks.breakImage(NEW);
        goTo(OPENING);
        sweepFor(Duration.ofHours(5));
        goTo(OPENING.plus(Duration.ofDays(7)));
        sweepFor(Duration.ofHours(3));

        assertThat(rolls())
                .hasSizeBetween(1, 3)
                .allMatch(roll -> roll.nodegroupName().equals("canary"));
        assertThat(told()).startsWith("failed").doesNotHaveDuplicates().doesNotContain("recovered");
        assertThat(errors(status())).contains("ROLL_FAILED nodegroup/canary");
    }

    @Test
    void aCanaryThatHasDriftedHoldsTheRest() {
        givenANewRelease(PATCHED);
        eks.account().addTemplateVersion("workers", null, "m6i.xlarge");
        alice.updateNodegroupVersion(request -> request.clusterName(CLUSTER)
                .nodegroupName("canary")
                .releaseVersion(OLD)
                .launchTemplate(template -> template.name("workers").version("2")));
        goTo(OPENING);
        sweepFor(Duration.ofMinutes(30));

        assertThat(rolls()).isEmpty();
        assertThat(told()).containsExactly("drift left");
    }

    @Test
    void aPausedClusterIsNotPatched() {
        givenANewRelease(PATCHED);
        act("pause");
        goTo(OPENING);

        assertSweepsDoNothing();
    }

    private void givenANewRelease(String spec) {
        eks.account().addTemplateVersion("workers", null, "m6i.large");
        converge(spec);
        eks.publishRelease("AL2023_x86_64_STANDARD", "1.32", NEW);
    }
}
