package eksreconciler.scenario;

import eksreconciler.run.result.Outcome;
import eksreconciler.runner.Functions;
import eksreconciler.runner.Stack;
import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Target;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A task that is slow, or is invoked again late, acts on what it read before. */
class SlowTasksTest extends Scenario {
    @Test
    void aRevertIsPreviewedAgainIfAWholeRollHappenedDuringItsPreview() {
        String spec = "nodegroups: [{name: workers, launchTemplate: {name: workers, version: '%d'}}]";
        eks.account().addTemplateVersion("workers", null, "m6i.large");
        eks.account().addTemplateVersion("workers", null, "m6i.xlarge");
        eks.setDuration(Activity.NODEGROUP_ROLL, Duration.ofSeconds(30));
        converge(spec.formatted(1));
        eks.startForeignUpdate(Target.ofNodegroup(CLUSTER, "workers"), Duration.ofSeconds(30));
        start(spec.formatted(2));
        pass(Duration.ofSeconds(10));
        once("Accept", "nodegroup/workers", (site, call) -> {
            Object beforeTheRoll = call.get();
            pass(Duration.ofMinutes(3));
            return beforeTheRoll;
        });

        assertThat(apply(spec.formatted(1)).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(mutations())
                .filteredOn(call -> call.operation().equals("UpdateNodegroupVersion"))
                .hasSize(2);
        assertThat(group("workers").launchTemplate().version()).isEqualTo("1");
    }

    @Test
    void aLateSecondReportDoesNotEndARunThatIsReadingTheClusterAgain() {
        once("Report", CLUSTER, (report, call) -> {
            eks.setup()
                    .updateNodegroupConfig(request -> request.clusterName(CLUSTER)
                            .nodegroupName("workers")
                            .labels(labels -> labels.addOrUpdateLabels(Map.of("team", "z"))));
            stack.queue.send(Stack.SCHEDULED_EVENT);
            pass(Duration.ofSeconds(5));
            once("Plan", "nodegroup/workers", (plan, read) -> {
                stack.functions.invoke(report.function(), report.payload());
                return read.get();
            });
            return call.get();
        });

        assertThat(apply("nodegroups: [{name: workers, labels: {team: a}}]").outcome())
                .isEqualTo(Outcome.CONVERGED);
        assertThat(group("workers").labels()).containsEntry("team", "a");
    }

    /** Intercepts that task's next call with such an argument, and no other. */
    private void once(String task, String argument, Functions.Interceptor race) {
        stack.functions.intercept((site, call) -> {
            if (!site.invocation().task().equals(task)
                    || site.arguments().stream().map(String::valueOf).noneMatch(argument::equals)) {
                return call.get();
            }
            stack.functions.intercept((any, plain) -> plain.get());
            staged.add(site.invocation());
            return race.around(site, call);
        });
    }
}
