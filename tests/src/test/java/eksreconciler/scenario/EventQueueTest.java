package eksreconciler.scenario;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import eksreconciler.run.port.Eks;
import eksreconciler.run.result.Outcome;
import eksreconciler.runner.Execution;
import eksreconciler.runner.Functions;
import eksreconciler.simulator.Activity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;
import software.amazon.awssdk.services.eks.model.EksException;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupConfigRequest;

/** What the Trigger function makes of its queue. */
class EventQueueTest extends DriftScenario {
    private static final String ABOUT = "{\"source\": \"aws.eks\", \"detail\": {\"clusterName\": \"%s\"}}";

    @Test
    void aStormOfEventsCostsAHandfulOfReadsAndOneRepair() {
        List<String> events = new ArrayList<>();
        stack.routeEvents(events::add);
        converge(WORKERS + "addons: [{name: vpc-cni}]");
        assertThatThrownBy(() -> raiseMaxSize(1)).isInstanceOf(EksException.class);
        relabel("web");
        int executions = stack.workflow.all().size();
        stack.deliverEvents();
        storm(events);

        assertThat(team()).isEqualTo("data");
        assertThat(landed(UpdateNodegroupConfigRequest.class)).hasSize(1);
        assertThat(stack.workflow.all()).hasSizeBetween(executions + 1, executions + 5);

        long looks = looks();
        int ran = stack.workflow.all().size();
        storm(events);
        assertThat(looks() - looks).as("looks at a clean cluster").isBetween(1L, 10L);
        assertThat(stack.workflow.all()).hasSize(ran);
        assertThat(stack.queue.deadLetters()).isEmpty();
    }

    @Test
    void aChangeAmidNoiseIsRepairedWithItsCaller() {
        converge(WORKERS);
        stack.deliverEvents();
        IntStream.range(0, 50).forEach(i -> stack.queue.send(ABOUT.formatted(CLUSTER)));
        pass(Duration.ofSeconds(2));
        relabel("web");
        settle();

        assertThat(notice("drift repaired")).contains(ALICE);
    }

    @Test
    void aChangeThatReadsDoNotShowYetIsCaughtByTheRecheck() {
        converge(WORKERS);
        stack.queue.send(ABOUT.formatted(CLUSTER));
        pass(Duration.ofSeconds(5));
        relabel("web");
        settle();

        assertThat(team()).isEqualTo("data");
    }

    @Test
    void aChangeDuringAPersonsRunIsRepairedByThatRun() {
        converge(WORKERS);
        stack.deliverEvents();
        eks.setDuration(Activity.ADDON_CREATE, Duration.ofMinutes(10));
        Execution run = start(WORKERS + "addons: [{name: coredns}]");
        int executions = stack.workflow.all().size();
        pass(Duration.ofMinutes(2));
        relabel("web");

        assertThat(stack.await(run).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(team()).isEqualTo("data");
        assertThat(stack.workflow.all()).hasSize(executions);
        assertThat(notice("drift repaired")).contains(ALICE);
    }

    @Test
    void ourOwnCallsRefusedCallsAndUnmanagedClustersCostNoRead() {
        eks.seedCluster("theirs", "1.32", AuthenticationMode.API);
        stack.deliverEvents();
        converge(WORKERS);
        assertThatThrownBy(() -> raiseMaxSize(1)).isInstanceOf(EksException.class);
        alice.createAddon(request -> request.clusterName("theirs").addonName("vpc-cni"));
        settle();

        assertThat(eks.journal()).noneMatch(call -> call.caller().equals(Functions.Name.TRIGGER.caller()));
        assertThat(stack.queue.deadLetters()).isEmpty();
    }

    @Test
    void unreadableMessagesGoToTheDeadLetterQueueAndTheirBatchGoesOn() {
        converge(WORKERS);
        relabel("web");
        List<String> junk =
                List.of("{", "null", "[1]", "{\"source\": \"aws.s3\"}", ABOUT.formatted("../x"), "[".repeat(5000));
        junk.forEach(stack.queue::send);
        stack.queue.send(ABOUT.formatted(CLUSTER));
        pass(Duration.ofMinutes(5));

        assertThat(team()).isEqualTo("data");
        assertThat(stack.queue.deadLetters()).containsExactlyInAnyOrderElementsOf(junk);
    }

    @Test
    void onlyTheMessagesOfAClusterThatCannotBeReadComeAgain() {
        eks.seedCluster("other", "1.32", AuthenticationMode.API);
        stack.await(stack.start(Map.of("spec", "cluster: other\nlogging: []")));
        converge(WORKERS);
        relabel("web");
        stack.functions.intercept((site, call) -> {
            if (site.port() == Eks.class && site.arguments().contains("other")) {
                throw new IllegalStateException("Rate exceeded");
            }
            return call.get();
        });
        List<String> replies = new ArrayList<>();
        stack.functions.onReply((invocation, reply) -> replies.add(reply.payload()));

        Stream.of("other", CLUSTER, "other").map(ABOUT::formatted).forEach(stack.queue::send);
        settle();

        assertThat(replies.get(0)).contains("message-1", "message-3").doesNotContain("message-2");
        assertThat(team()).isEqualTo("data");
    }

    private void storm(List<String> events) {
        Random random = new Random(7);
        IntStream.range(0, 1000).forEach(i -> stack.queue.send(events.get(random.nextInt(events.size()))));
        settle();
    }

    private long looks() {
        return stack.log.stream().filter(line -> line.contains("\"Looks\":1")).count();
    }
}
