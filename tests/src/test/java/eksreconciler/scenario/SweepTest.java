package eksreconciler.scenario;

import eksreconciler.plan.Action;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.state.HistoryEntry;
import eksreconciler.runner.Execution;
import eksreconciler.runner.Functions;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;
import software.amazon.awssdk.services.eks.model.CreateAddonRequest;
import software.amazon.awssdk.services.eks.model.DeleteNodegroupRequest;

/** What the sweep does besides finding drift: orphaned work, and slow retries. */
class SweepTest extends DriftScenario {
    @Test
    void reachesEveryClusterSpreadOverItsInterval() {
        List<String> fleet = List.of("a", "b", "c", "d", "e");
        for (String name : fleet) {
            eks.seedCluster(name, "1.32", AuthenticationMode.API);
            stack.await(stack.start(Map.of("spec", "cluster: " + name + "\nlogging: []")));
        }
        int before = eks.journal().size();
        stack.sweep();

        assertThat(stack.workflow.all()).hasSameSizeAs(fleet);
        assertThat(eks.journal().stream()
                        .skip(before)
                        .filter(call -> call.operation().equals("DescribeCluster"))
                        .map(call -> call.time().truncatedTo(ChronoUnit.MINUTES))
                        .distinct())
                .hasSameSizeAs(fleet);
    }

    @Test
    void finishesOrphanedWorkEvenUnderReport() {
        givenARollToMake();
        crashWhile(() -> !rolls().isEmpty()
                && stack.workflow.all().stream().noneMatch(run -> run.error().equals("CRASHED")));
        start(ROLLED.formatted(2) + "addons: [{name: coredns}]\npolicy: {drift: report}");
        stack.awaitIdle();
        assertThat(eks.truth().addons(CLUSTER)).isEmpty();
        sweepFor(Duration.ofMinutes(10));

        assertThat(status().outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(rolls()).hasSize(1);
        assertThat(landed(CreateAddonRequest.class)).hasSize(1);
        assertThat(told()).containsExactly("crashed", "recovered");
        assertThat(history())
                .last()
                .satisfies(entry -> assertThat(entry.origin().run().by()).isEqualTo("recovery, for a person"));
    }

    @Test
    void executionsThatKeepCrashingRestartOnlyWithTheSweep() {
        givenARollToMake();
        stack.deliverEvents();
        int before = stack.workflow.all().size();
        crashWhile(() -> !rolls().isEmpty());
        start(ROLLED.formatted(2));
        pass(Duration.ofHours(2));
        assertThat(stack.workflow.all()).as("the first and one restart").hasSize(before + 2);

        stack.sweep();
        pass(Duration.ofHours(1));
        assertThat(stack.workflow.all()).hasSize(before + 3);
        assertThat(told()).containsExactly("crashed");

        crashWhile(() -> false);
        stack.sweep();
        assertThat(told()).containsExactly("crashed", "recovered");
        assertThat(rolls()).hasSize(1);
    }

    @Test
    void aCrashBeforeTheRequestIsStoredIsToldOnce() {
        stack.routeEvents(event -> List.of(event, event).forEach(stack.queue::send));
        crashWhile(() -> true);
        Execution run = start(WORKERS);
        stack.awaitIdle();
        settle();

        assertThat(told()).containsExactly("crashed");
        assertThat(notice("crashed")).contains(run.name(), "start it again");
    }

    @Test
    void aFailedRollIsTriedTwiceMoreAnHourApart() {
        givenARollToMake();
        eks.blockRolls(CLUSTER, "workers");
        assertThat(finding(apply(ROLLED.formatted(2)), "ROLL_FAILED").fix()).contains("The sweep tries again after");
        assertSweepsDoNothing();
        sweepFor(Duration.ofHours(7));

        assertThat(rolls()).hasSize(3).noneMatch(roll -> Boolean.TRUE.equals(roll.force()));
        List<HistoryEntry> tries = history().stream()
                .filter(entry -> entry.action() == Action.ROLL)
                .toList();
        for (int i = 1; i < tries.size(); i++) {
            assertThat(tries.get(i).startedAt())
                    .isAfterOrEqualTo(tries.get(i - 1).endedAt().plus(Duration.ofHours(1)));
        }
        assertThat(told()).containsExactly("failed", "stalled");
        assertThat(notice("stalled")).contains("PodEvictionFailure", "RETRIES_SPENT", "eksr reconcile prod");
        assertThat(errors(status()))
                .containsExactly("ROLL_FAILED nodegroup/workers", "RETRIES_SPENT nodegroup/workers");
    }

    @Test
    void aRetryThatWorksIsARecoveryEvenUnderReport() {
        givenARollToMake();
        eks.blockRolls(CLUSTER, "workers");
        apply(ROLLED.formatted(2) + "policy: {drift: report}");
        eks.unblockRolls(CLUSTER, "workers");
        sweepFor(Duration.ofHours(2));

        assertThat(eks.hasMixedNodes(CLUSTER, "workers")).isFalse();
        assertThat(told()).containsExactly("failed", "recovered");
    }

    @Test
    void retriesCanBeTurnedOff() {
        givenARollToMake();
        eks.blockRolls(CLUSTER, "workers");
        apply(ROLLED.formatted(2) + "policy: {autoRetries: 0}");
        pass(Duration.ofHours(2));

        assertSweepsDoNothing();
        assertThat(rolls()).hasSize(1);
    }

    @Test
    @Tag("large")
    void aFailedDeleteIsTriedHourlyForADay() {
        converge(WORKERS);
        eks.blockDeletion(CLUSTER, "workers", "sg-0123");
        assertThat(apply("nodegroups: []", "delete:nodegroup/workers").outcome())
                .isEqualTo(Outcome.FAILED);
        for (int hour = 0; hour < 30; hour++) {
            pass(Duration.ofHours(1));
            stack.sweep();
        }

        assertThat(landed(DeleteNodegroupRequest.class)).hasSize(25);
        assertThat(told()).containsExactly("failed", "stalled");
        assertThat(notice("failed")).contains("sg-0123");
    }

    private void crashWhile(BooleanSupplier condition) {
        stack.functions.intercept((site, call) -> {
            if (site.function() == Functions.Name.RECONCILE && condition.getAsBoolean()) {
                throw new Functions.Killed();
            }
            return call.get();
        });
    }
}
