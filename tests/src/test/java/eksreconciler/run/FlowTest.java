package eksreconciler.run;

import static org.assertj.core.api.Assertions.tuple;

import eksreconciler.run.state.Ledger;
import eksreconciler.runner.Execution;
import eksreconciler.runner.Functions;
import eksreconciler.scenario.Scenario;
import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Call;
import eksreconciler.simulator.Disturbance;
import eksreconciler.simulator.Target;
import eksreconciler.spec.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What passes between the workflow's states, and what a turn of its loop costs. */
class FlowTest extends Scenario {
    private static final String CHAIN =
            "addons: [{name: vpc-cni}, {name: coredns}]\nnodegroups: [{name: a}, {name: b}]";

    private final List<Flow> flows = new ArrayList<>();

    FlowTest() {
        stack.functions.onReply((invocation, reply) -> {
            if (invocation.function() == Functions.Name.RECONCILE && reply.error() == null) {
                flows.add(Json.read(reply.payload(), Flow.class));
            }
        });
    }

    @Test
    void theConsoleShowsWhatEachStateIsAbout() {
        apply(CHAIN);

        assertThat(flows.stream()
                        .map(flow -> flow.next() + " " + flow.summary())
                        .distinct())
                .containsExactly(
                        "PLAN Generation 1: 4 steps to take, 0 disruptive.",
                        "APPLY create addon/vpc-cni",
                        "WAIT create addon/vpc-cni",
                        "APPLY create nodegroup/a, create nodegroup/b",
                        "WAIT create nodegroup/a, create nodegroup/b",
                        "APPLY create addon/coredns",
                        "WAIT create addon/coredns",
                        "REPORT EKS matches the spec. 4 steps done.",
                        "SUCCEED EKS matches the spec. 4 steps done.");
    }

    @Test
    void theCountOfHistoryEventsKeepsUpWithTheHistory() {
        Execution run = start(CHAIN);
        stack.await(run);

        assertThat(run.historyEvents() - flows.get(flows.size() - 2).events()).isBetween(0, 20);
    }

    @Test
    void aWarmRunListsOnlyAtItsStartAndEnd() {
        apply(CHAIN);

        assertThat(calls("ListNodegroups"))
                .as("the preview, the first turn and the last")
                .isEqualTo(3);
    }

    @Test
    void aColdTurnReadsEverything() {
        Execution run = start("nodegroups: [{name: a}]");
        pass(Duration.ofSeconds(30));
        stack.functions.restart();
        stack.await(run);

        assertThat(calls("ListNodegroups")).isEqualTo(4);
    }

    @Test
    void aTurnInWhichNothingEndsPollsOnlyWhatIsDue() {
        eks.setDurationOf(Activity.NODEGROUP_CREATE, CLUSTER, "a", Duration.ofHours(1));
        start("nodegroups: [{name: a}]");
        pass(Duration.ofMinutes(10));
        eks.clearJournal();
        long commits = stack.table.commits();

        pass(Duration.ofMinutes(10));

        assertThat(eks.journal()).extracting(Call::operation).hasSize(20).containsOnly("DescribeNodegroup");
        assertThat(stack.table.commits()).isEqualTo(commits);
    }

    @Test
    void aDeleteWaitsForAFullRead() {
        converge("nodegroups: [{name: old}]");
        eks.clearJournal();

        apply("nodegroups: [{name: new}]", "delete:nodegroup/old");

        assertThat(calls("ListNodegroups")).isEqualTo(4);
    }

    @Test
    void whatIsAboutToChangeIsReadAgainFirst() {
        converge("nodegroups: [{name: a, labels: {team: web}}]");
        Execution run = start("logging: [api]\nnodegroups: [{name: a, labels: {team: data}}]");
        pass(Duration.ofSeconds(10));
        eks.setup()
                .updateNodegroupConfig(request -> request.clusterName(CLUSTER)
                        .nodegroupName("a")
                        .labels(labels -> labels.addOrUpdateLabels(Map.of("team", "data"))));

        assertThat(steps(stack.await(run))).containsExactly("configure cluster/prod");
    }

    @Test
    void aRunWithNothingOpenSaysWhatItWaitsForAndLooksAgainSoon() {
        converge("nodegroups: [{name: a}]");
        eks.startForeignUpdate(Target.ofNodegroup(CLUSTER, "a"), Duration.ofSeconds(10));
        flows.clear();

        apply("nodegroups: [{name: a}]");

        assertThat(flows)
                .filteredOn(flow -> flow.next() == Flow.Next.WAIT)
                .extracting(Flow::summary, Flow::waitSeconds)
                .hasSize(5)
                .containsOnly(tuple("Waiting for someone else's update, or to try again", 2L));
    }

    @Test
    void accessIsReadOnlyWhereTheSpecBearsOnIt() {
        plan("addons: [{name: vpc-cni}]");
        assertThat(calls("ListAccessEntries") + calls("ListPodIdentityAssociations"))
                .isZero();

        plan("authenticationMode: API_AND_CONFIG_MAP\naddons: [{name: vpc-cni, podIdentityAssociations: []}]");
        assertThat(List.of(calls("ListAccessEntries"), calls("ListPodIdentityAssociations")))
                .containsOnly(1L);
    }

    @Test
    void whatWeOwnIsDescribedEvenIfAListLeavesItOut() {
        converge("nodegroups: [{name: a}]");
        stack.functions.intercept((site, call) -> site.method().equals("list") ? Map.of() : call.get());

        assertThat(plan("nodegroups: [{name: a}]").steps()).isEmpty();
    }

    @Test
    void aSendSaysHowEksAnswered() {
        List<String> lines = new ArrayList<>();
        stack.functions.onReply((invocation, reply) -> {
            if (invocation.function() == Functions.Name.APPLY) {
                lines.add(Json.read(reply.payload(), String.class));
            }
        });
        eks.disturb(Disturbance.THROTTLED, "CreateNodegroup", 1);
        eks.disturb(Disturbance.SERVER_ERROR, "TagResource", 1);

        apply("nodegroups: [{name: a}]");
        apply("nodegroups: [{name: a, tags: {team: data}}]");

        assertThat(lines)
                .extracting(line -> line.replaceAll(":.*", ""))
                .containsExactly("Refused", "Accepted as arn", "In doubt", "Accepted");
        assertThat(Duration.between(
                        mutations().get(2).time(), mutations().get(3).time()))
                .as("EKS has replied, so the send's deadline need not pass")
                .isBetween(Duration.ofSeconds(30), Duration.ofSeconds(39));
    }

    @Test
    void aYoungOperationDoesNotMakeAnOldOneBePolledAsOften() {
        start("nodegroups: [{name: a}]");
        eks.setDuration(Activity.NODEGROUP_CREATE, Duration.ofHours(1));
        pass(Duration.ofMinutes(10));
        start("nodegroups: [{name: a}]\naddons: [{name: vpc-cni}]");
        pass(Duration.ofSeconds(5));
        eks.clearJournal();

        pass(Duration.ofSeconds(30));

        assertThat(calls("DescribeAddon")).isGreaterThan(10);
        assertThat(calls("DescribeNodegroup")).isOne();
    }

    @Test
    void aRunThatConvergesLeavesNoRecordOfWhatIsGoneAndNothingAskedFor() {
        converge("nodegroups: [{name: a}]");
        eks.setup().deleteNodegroup(request -> request.clusterName(CLUSTER).nodegroupName("a"));
        pass(Duration.ofMinutes(1));
        Execution run = start("logging: [api]");
        stack.until(() -> !flows.isEmpty() && flows.get(flows.size() - 1).next() == Flow.Next.PLAN);
        eks.setup()
                .updateClusterConfig(request -> request.name(CLUSTER)
                        .logging(logging -> logging.clusterLogging(
                                setup -> setup.enabled(true).typesWithStrings("api"))));

        assertThat(stack.await(run).steps()).isEmpty();

        Ledger ledger = stack.ports(Arns.DEFAULT_CALLER).load(CLUSTER);
        assertThat(ledger.records()).isEmpty();
        assertThat(ledger.consent().asks()).isEmpty();
    }

    private long calls(String operation) {
        return eks.journal().stream()
                .filter(call -> call.operation().equals(operation))
                .count();
    }
}
