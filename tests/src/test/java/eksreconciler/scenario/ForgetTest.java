package eksreconciler.scenario;

import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Forgetting names the work that it abandons, and gives way to a pause. */
class ForgetTest extends DriftScenario {
    @Test
    void anUnfinishedReplacementIsNamedInThePlanAndInTheResult() {
        converge("nodegroups: [{name: workers}]");
        String successor =
                successorIn(apply("nodegroups: [{name: workers, diskSize: 50}]", "replace:nodegroup/workers"));

        Result plan = stack.await(stack.start(Map.of("cluster", CLUSTER, "action", "forget", "dryRun", true)));
        Result result = act("forget");

        assertThat(List.of(plan, result))
                .allSatisfy(each -> assertThat(finding(each, "UNFINISHED").message())
                        .containsSubsequence("replacement", "workers (ACTIVE, 2 nodes)", successor + " (ACTIVE"));
        assertThat(result.outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(result.summary()).endsWith("Left unfinished: nodegroup/workers.");
        assertThat(Ledger.fleet(stack.table)).isEmpty();
    }

    @Test
    void aRollThatFailedIsNamed() {
        givenARollToMake();
        eks.blockRolls(CLUSTER, "workers");
        apply(ROLLED.formatted(2));

        assertThat(act("forget").findings())
                .extracting(Finding::message)
                .anyMatch(message -> message.contains("failed midway"));
    }

    @Test
    void aRollThatWaitsForTheWindowIsNamed() {
        givenARollToMake();
        apply(ROLLED.formatted(2) + "policy: {rollWindow: {days: [Sat], start: '02:00', hours: 1, timezone: UTC}}");

        assertThat(finding(act("forget"), "UNFINISHED").message()).contains("The roll", "1 -> 2");
    }

    @Test
    void driftIsNotUnfinishedWork() {
        converge(WORKERS);
        raiseMaxSize(60);
        relabel("web");

        Result result = act("forget");

        assertThat(result.outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(result.findings()).isEmpty();
    }

    @Test
    void aPauseDuringThePreviewRejectsItAndKeepsTheSpec() {
        converge(WORKERS);
        pauseAt("Accept", "Eks.list");

        assertThat(errors(act("forget"))).containsExactly("PAUSED cluster/prod");
        assertThat(act("resume").outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(resource(status(), "nodegroup/workers").state().name()).isEqualTo("MATCHES");
    }

    @Test
    void aPauseJustBeforeItIsStoredRejectsIt() {
        converge(WORKERS);
        pauseAt("Accept", "Table.commit");

        assertThat(errors(act("forget"))).containsExactly("PAUSED cluster/prod");
    }

    @Test
    void aPauseAfterTheLastReleaseIsKept() {
        assertForgetWaitsForAPauseAt("Apply", "Eks.send");
    }

    @Test
    void aPauseJustBeforeTheReportIsKept() {
        assertForgetWaitsForAPauseAt("Report", "Table.range");
    }

    @Test
    void aPauseJustBeforeTheRecordsAreErasedIsKept() {
        assertForgetWaitsForAPauseAt("Report", "Table.commit");
    }

    private void assertForgetWaitsForAPauseAt(String task, String call) {
        converge(WORKERS);
        List<Result> pause = pauseAt(task, call);

        Result result = act("forget");

        assertThat(pause).hasSize(1).allMatch(answer -> answer.summary().startsWith("Paused."));
        assertThat(result.outcome()).isEqualTo(Outcome.WAITING);
        assertThat(result.summary()).startsWith("Not forgotten yet");
        assertThat(finding(result, "PAUSED").fix()).contains("eksr resume prod");
        assertSweepsDoNothing();
        assertThat(stack.table.get(CLUSTER, Slot.PAUSE.key())).isPresent();
        assertThat(act("resume").summary()).startsWith("Forgotten.");
        assertThat(Ledger.fleet(stack.table)).isEmpty();
    }

    /** Holds the pause's answer once it has been made. */
    private List<Result> pauseAt(String task, String call) {
        List<Result> answers = new ArrayList<>();
        stack.functions.intercept((site, real) -> {
            if (staged.isEmpty()
                    && site.invocation().task().equals(task)
                    && site.toString().equals(call)) {
                staged.add(site.invocation());
                answers.add(act("pause"));
            }
            return real.get();
        });
        return answers;
    }

    private static String successorIn(Result replaced) {
        return replaced.steps().get(0).physicalName();
    }
}
