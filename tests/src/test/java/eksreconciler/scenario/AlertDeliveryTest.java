package eksreconciler.scenario;

import eksreconciler.run.Settings;
import eksreconciler.run.port.Notifier;
import eksreconciler.run.result.Outcome;
import eksreconciler.runner.Execution;
import eksreconciler.runner.Functions;
import eksreconciler.runner.Stack;
import eksreconciler.simulation.Fault;
import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Target;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each alert arrives once, whatever happens to the run or to SNS meanwhile. */
@Tag("large")
class AlertDeliveryTest extends DriftScenario {
    private static final String RELABELLED = WORKERS.replace("data", "web");

    private boolean snsDown;
    private boolean planCrashes;

    AlertDeliveryTest() {
        stack.functions.intercept((site, call) -> {
            if (planCrashes && site.invocation().task().equals("Plan")) {
                throw new Functions.Killed();
            }
            return snsDown && site.port() == Notifier.class
                    ? Fault.LOST_REQUEST.strike(stack, site, call, Duration.ZERO)
                    : call.get();
        });
    }

    @Test
    void aLongForeignUpdateIsToldOnceAcrossHandOvers() {
        Settings was = stack.settings();
        stack.configure(new Settings(was.installation(), was.retry(), 1, was.sweep(), was.applyRole()));
        converge(WORKERS);
        Execution run = waitForSomeoneElse(Duration.ofMinutes(150));

        assertThat(stack.await(run).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(stack.workflow.latest(run).name()).contains("continued");
        assertThat(told()).containsExactly("slow");
    }

    @Test
    void aLongForeignUpdateIsToldOnceAcrossCrashesAndNewRuns() {
        converge(WORKERS);
        waitForSomeoneElse(Duration.ofHours(5));
        pass(Duration.ofMinutes(115));
        planCrashes = true;
        stack.awaitIdle();
        pass(Duration.ofMinutes(5));
        planCrashes = false;
        stack.queue.send(Stack.SCHEDULED_EVENT);
        pass(Duration.ofMinutes(20));
        assertThat(told()).containsExactly("crashed", "slow");

        assertThat(apply(RELABELLED).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(told()).containsOnlyOnce("slow");
    }

    @Test
    void aForeignUpdateIsTimedFromItsOwnStartAndEachOneIsTold() {
        converge(WORKERS + "addons: [{name: vpc-cni}]");
        eks.startForeignUpdate(Target.ofNodegroup(CLUSTER, "workers"), Duration.ofMinutes(100));
        Execution run = start(WORKERS + "addons: [{name: vpc-cni}]");
        pass(Duration.ofMinutes(90));
        eks.startForeignUpdate(Target.ofAddon(CLUSTER, "vpc-cni"), Duration.ofMinutes(170));
        pass(Duration.ofMinutes(100));
        assertThat(told()).as("neither has run for two hours").isEmpty();

        stack.await(run);
        assertThat(told()).containsExactly("slow");
        assertThat(notice("slow")).contains("addon/vpc-cni").doesNotContain("workers");

        eks.startForeignUpdate(Target.ofAddon(CLUSTER, "vpc-cni"), Duration.ofMinutes(130));
        stack.sweep();
        assertThat(told()).containsExactly("slow", "slow");
    }

    @Test
    void aLongForeignUpdateIsToldAsSoonAsSnsIsBack() {
        converge(WORKERS);
        snsDown = true;
        Execution run = waitForSomeoneElse(Duration.ofHours(3));
        pass(Duration.ofMinutes(150));
        snsDown = false;
        pass(Duration.ofMinutes(1));
        assertThat(told()).containsExactly("slow");

        assertThat(stack.await(run).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(run.taskErrors()).isEmpty();
        assertThat(told()).containsExactly("slow");
    }

    @Test
    void alertsThatOutlastTheirRunsArriveInOrderWithTheNextSweep() {
        snsDown = true;
        eks.setDuration(Activity.NODEGROUP_CREATE, Duration.ofMinutes(70));
        converge(WORKERS);
        eks.failAddon(CLUSTER, "vpc-cni", "AdmissionRequestDenied", 1);
        assertThat(apply(WORKERS + "addons: [{name: vpc-cni}]").outcome()).isEqualTo(Outcome.FAILED);
        assertThat(reconcile().outcome()).isEqualTo(Outcome.CONVERGED);
        stack.log.clear();
        stack.sweep();
        assertThat(stack.log).as("what raises the alarm").anyMatch(line -> line.contains("FailedRuns"));

        snsDown = false;
        stack.sweep();

        assertThat(told()).containsExactly("slow", "failed", "recovered");
        assertThat(notice("failed")).startsWith("Delayed: ").contains("AdmissionRequestDenied");
        assertThat(stack.functions.exceptions()).isEmpty();
        assertSweepsDoNothing();
    }

    @Test
    void aCrashIsRecoveredAtOnceWhileSnsIsDownAndToldLater() {
        converge(WORKERS);
        snsDown = true;
        planCrashes = true;
        start(RELABELLED);
        stack.awaitIdle();
        planCrashes = false;
        stack.sweep();
        assertThat(team()).isEqualTo("web");

        snsDown = false;
        stack.sweep();

        assertThat(told()).containsExactly("crashed", "recovered");
    }

    private Execution waitForSomeoneElse(Duration duration) {
        eks.startForeignUpdate(Target.ofNodegroup(CLUSTER, "workers"), duration);
        return start(RELABELLED);
    }
}
