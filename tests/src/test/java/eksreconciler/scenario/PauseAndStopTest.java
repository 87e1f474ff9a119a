package eksreconciler.scenario;

import eksreconciler.plan.Action;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.runner.Execution;
import eksreconciler.spec.Finding;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.UpdateClusterVersionRequest;

/** A person's hand on the brake. */
class PauseAndStopTest extends DriftScenario {
    private static final String AT = "version: '%s'\n" + WORKERS;

    @Test
    void aPausedClusterIsRepairedOnlyOnResume() {
        converge(WORKERS);
        stack.deliverEvents();
        stack.await(stack.start(Map.of("cluster", CLUSTER, "action", "pause", "reason", "incident 42", "by", "bob")));
        int executions = stack.workflow.all().size();
        relabel("web");
        assertSweepsDoNothing();
        assertThat(stack.workflow.all()).hasSize(executions);

        Result status = status();
        assertThat(status.outcome()).isEqualTo(Outcome.WAITING);
        assertThat(finding(status, "PAUSED").message()).contains("bob", "incident 42");
        assertThat(status.steps())
                .singleElement()
                .satisfies(step -> assertThat(step.changedBy()).startsWith(ALICE));

        assertThat(act("resume").outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(team()).isEqualTo("data");
        assertThat(notice("drift repaired")).contains(ALICE);
    }

    @Test
    void resumingUndoesNothingThatWouldDisrupt() {
        converge(WORKERS);
        act("pause");
        raiseMaxSize(60);

        assertThat(act("resume").outcome()).isEqualTo(Outcome.DRIFTED);
        assertThat(group("workers").scalingConfig().maxSize()).isEqualTo(60);
    }

    @Test
    void aPauseInMidUpgradeRecordsTheControlPlaneAndHoldsTheNodes() {
        Execution upgrade = startUpgrade();
        act("pause");

        assertThat(stack.await(upgrade).outcome()).isEqualTo(Outcome.WAITING);
        assertHeldAfterTheControlPlane("PAUSED");
        assertThat(act("resume").outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(group("workers").version()).isEqualTo("1.33");
    }

    @Test
    void aPauseThatIsLiftedInMidRunCostsNothing() {
        Execution upgrade = startUpgrade();
        act("pause");
        pass(Duration.ofMinutes(1));
        act("resume");

        assertThat(stack.await(upgrade).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(rolls()).hasSize(1);
    }

    @Test
    void aStoppedUpgradeIsRecordedAfterItsEventAndGoesNoFurther() {
        stack.deliverEvents();
        startUpgrade().stop();
        settle();

        assertHeldAfterTheControlPlane("STOPPED");
        assertThat(reconcile().outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(group("workers").version()).isEqualTo("1.33");
    }

    @Test
    void aStoppedUpgradeIsRecordedByTheSweepAndGoesNoFurther() {
        startUpgrade().stop();
        stack.sweep();

        assertHeldAfterTheControlPlane("STOPPED");
        assertThat(act("resume").outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(group("workers").version()).isEqualTo("1.33");
    }

    @Test
    void anApplyToAPausedClusterWaitsForTheResume() {
        givenARollToMake();
        act("pause");

        assertThat(apply(ROLLED.formatted(2)).outcome()).isEqualTo(Outcome.WAITING);
        assertSweepsDoNothing();
        assertThat(act("resume").outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(rolls()).hasSize(1);
    }

    @Test
    void onlyAManagedClusterCanBePaused() {
        assertThat(errors(act("pause"))).containsExactly("NOT_MANAGED cluster/prod");
    }

    private Execution startUpgrade() {
        converge(AT.formatted("1.32"));
        Execution upgrade = start(AT.formatted("1.33"));
        stack.until(() -> !landed(UpdateClusterVersionRequest.class).isEmpty());
        return upgrade;
    }

    private void assertHeldAfterTheControlPlane(String code) {
        assertThat(history()).last().satisfies(entry -> {
            assertThat(entry.action()).isEqualTo(Action.UPGRADE);
            assertThat(entry.succeeded()).isTrue();
        });
        relabel("web");
        assertSweepsDoNothing();
        assertThat(rolls()).isEmpty();
        assertThat(team()).isEqualTo("web");
        assertThat(status().outcome()).isEqualTo(Outcome.WAITING);
        assertThat(status().findings()).extracting(Finding::code).contains(code);
    }
}
