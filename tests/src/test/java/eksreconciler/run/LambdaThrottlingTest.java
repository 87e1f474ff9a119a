package eksreconciler.run;

import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.runner.Execution;
import eksreconciler.runner.Functions;
import eksreconciler.runner.Invocation;
import eksreconciler.runner.Stack;
import eksreconciler.scenario.Scenario;
import eksreconciler.simulation.Fault;
import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Call;
import eksreconciler.spec.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A run waits while Lambda has no concurrency to spare. */
class LambdaThrottlingTest extends Scenario {
    private static final String WORKERS = "nodegroups: [{name: workers}]";

    LambdaThrottlingTest() {
        stack.overTheWire(false);
    }

    @ParameterizedTest
    @CsvSource({
        "Apply, PT1M",
        "Apply, PT3H",
        "Apply, P3D",
        "Accept, PT1M",
        "Accept, PT14M",
        "Plan, PT1M",
        "Plan, PT23H",
        "Report, PT23H",
        "HandOver, PT23H"
    })
    void aThrottledTaskWaitsAndTheCallIsSentOnce(String task, Duration time) {
        handOverAt(task.equals("HandOver") ? 30 : 15_000);
        Instant end = throttle(time, invocation -> invocation.task().equals(task));

        Result result = finish(start(WORKERS));

        assertThat(result.outcome()).as(result.text()).isEqualTo(Outcome.CONVERGED);
        assertThat(stack.scheduler.instant()).isBetween(end, end.plus(Duration.ofMinutes(10)));
        assertThat(mutations()).extracting(Call::operation).containsExactly("CreateNodegroup");
        assertThat(stack.notifications).extracting(Stack.Notification::event).doesNotContain("failed", "crashed");
    }

    @Test
    void moreThrottledStepsThanOneTransactionHoldsAllWait() {
        eks.account().addRole("arn:aws:iam::000000000000:role/loader");
        String spec = IntStream.range(0, 120)
                .mapToObj(i -> "{namespace: apps, serviceAccount: app-" + i
                        + ", roleArn: 'arn:aws:iam::000000000000:role/loader'}")
                .collect(Collectors.joining(", ", "podIdentityAssociations: [", "]"));
        handOverAt(15_000);
        throttle(Duration.ofHours(1), invocation -> invocation.task().equals("Apply"));

        Result result = finish(start(spec));

        assertThat(result.outcome()).as(result.text()).isEqualTo(Outcome.CONVERGED);
        assertThat(mutations()).hasSize(120);
    }

    @Test
    void statusSaysWhyTheStepWaits() {
        throttle(Duration.ofHours(1), invocation -> invocation.task().equals("Apply"));
        start(WORKERS);
        pass(Duration.ofMinutes(10));

        assertThat(Json.write(status())).contains("Lambda throttled the Apply function");
    }

    @Test
    void aStepIsPlannedAgainAfterTheWait() {
        converge("nodegroups: [{name: workers, labels: {team: a}}]");
        throttle(Duration.ofHours(1), invocation -> invocation.task().equals("Apply"));
        Execution run = start("nodegroups: [{name: workers, labels: {team: b}}]");
        pass(Duration.ofMinutes(10));
        eks.eks("arn:aws:iam::000000000000:user/alice")
                .updateNodegroupConfig(request -> request.clusterName(CLUSTER)
                        .nodegroupName("workers")
                        .labels(labels -> labels.addOrUpdateLabels(Map.of("team", "b"))));

        assertThat(finish(run).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(mutations()).extracting(Call::operation).containsExactly("CreateNodegroup");
    }

    @Test
    void aCallThatLandedBeforeItsRetriesWereThrottledIsNotSentAgain() {
        List<Invocation> sent = new ArrayList<>();
        stack.functions.intercept((site, call) -> {
            if (site.method().equals("send") && sent.isEmpty()) {
                sent.add(site.invocation());
                return Fault.KILLED_AFTER.strike(stack, site, call, Duration.ZERO);
            }
            return call.get();
        });
        // Step Functions saw only throttles, but a duplicate invocation ran.
        stack.functions.throttle(invocation -> {
            if (invocation.task().equals("Apply") && sent.isEmpty()) {
                stack.functions.invoke(Functions.Name.APPLY, invocation.payload());
            }
            return invocation.task().equals("Apply");
        });

        assertThat(finish(start(WORKERS)).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(mutations()).extracting(Call::operation).containsExactly("CreateNodegroup");
    }

    @Test
    void anApplyFunctionThatIsBrokenStillFailsTheStep() {
        stack.functions.intercept((site, call) -> site.function() == Functions.Name.APPLY
                ? Fault.LOST_REQUEST.strike(stack, site, call, Duration.ZERO)
                : call.get());

        assertThat(finish(start(WORKERS)).outcome()).isEqualTo(Outcome.FAILED);
    }

    @Test
    void retriesCountTowardsTheHandOverSoTheHistoryNeverFills() {
        handOverAt(15_000);
        eks.setDuration(Activity.NODEGROUP_CREATE, Duration.ofDays(10));
        Random random = new Random(1);
        stack.functions.throttle(invocation -> random.nextInt(5) > 0);

        assertThat(finish(start(WORKERS)).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(stack.workflow.all()).hasSizeGreaterThan(1).allMatch(each -> each.historyEvents() < 16_000);
    }

    private Instant throttle(Duration time, Predicate<Invocation> which) {
        Instant end = stack.scheduler.instant().plus(time);
        stack.functions.throttle(invocation -> invocation.startedAt().isBefore(end) && which.test(invocation));
        return end;
    }

    private Result finish(Execution run) {
        stack.until(() -> !stack.workflow.latest(run).running(), Duration.ofDays(11));
        return stack.await(run);
    }

    private void handOverAt(int events) {
        Settings usual = stack.settings();
        stack.configure(new Settings(usual.installation(), usual.retry(), events, usual.sweep(), usual.applyRole()));
    }
}
