package eksreconciler.scenario;

import eksreconciler.run.state.HistoryEntry;
import eksreconciler.runner.Stack;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupConfigRequest;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupVersionRequest;

/** A scenario in which events and the sweep matter, and someone other than the reconciler changes EKS. */
public abstract class DriftScenario extends Scenario {
    protected static final String ALICE = "arn:aws:iam::000000000000:user/alice";
    protected static final String WORKERS = """
            nodegroups:
              - {name: workers, labels: {team: data}, scalingConfig: {minSize: 2, maxSize: 20, desiredSize: 3}}
            """;
    protected static final String ROLLED =
            "nodegroups: [{name: workers, labels: {team: data}, launchTemplate: {name: workers, version: '%s'}}]\n";

    /** The clock starts on a Monday. */
    protected static final String WINDOW =
            "rollWindow: {days: [Sat], start: '02:00', hours: 4, timezone: Europe/Berlin}";

    protected static final String ON_SATURDAYS = "\npolicy: {" + WINDOW + "}\n";
    protected static final Instant OPENING = Instant.parse("2026-01-10T01:00:00Z");

    protected final EksClient alice = eks.eks(ALICE);

    protected DriftScenario() {
        // These scenarios span hours of sweeps.
        stack.overTheWire(false);
    }

    /** The group "workers" runs version 1 of its template, and version 2 exists. */
    protected void givenARollToMake() {
        eks.account().addTemplateVersion("workers", null, "m6i.large");
        converge(ROLLED.formatted(1));
        eks.account().addTemplateVersion("workers", null, "m6i.xlarge");
    }

    protected void relabel(String team) {
        alice.updateNodegroupConfig(request -> request.clusterName(CLUSTER)
                .nodegroupName("workers")
                .labels(labels -> labels.addOrUpdateLabels(Map.of("team", team))));
        pass(Duration.ofSeconds(30));
    }

    protected void raiseMaxSize(int size) {
        alice.updateNodegroupConfig(request ->
                request.clusterName(CLUSTER).nodegroupName("workers").scalingConfig(scaling -> scaling.maxSize(size)));
        pass(Duration.ofSeconds(30));
    }

    protected String team() {
        return group("workers").labels().get("team");
    }

    /** Lets events arrive, and whatever they start end. */
    protected void settle() {
        pass(Duration.ofMinutes(15));
        stack.awaitIdle();
    }

    protected void goTo(Instant time) {
        pass(Duration.between(stack.scheduler.instant(), time));
    }

    protected void sweepInTheWindow() {
        goTo(OPENING);
        stack.sweep();
    }

    /** At once, and with no event. */
    protected void rollByHand(String group, Consumer<UpdateNodegroupVersionRequest.Builder> target) {
        eks.setup()
                .updateNodegroupVersion(
                        target.andThen(request -> request.clusterName(CLUSTER).nodegroupName(group)));
    }

    protected void rollToTemplate(String group, String version) {
        rollByHand(
                group,
                request -> request.launchTemplate(
                        template -> template.name("workers").version(version)));
    }

    protected void configureByHand(String group, Consumer<UpdateNodegroupConfigRequest.Builder> change) {
        eks.setup()
                .updateNodegroupConfig(
                        change.andThen(request -> request.clusterName(CLUSTER).nodegroupName(group)));
    }

    protected void sweepFor(Duration span) {
        Instant end = stack.scheduler.instant().plus(span);
        while (stack.scheduler.instant().isBefore(end)) {
            stack.sweep();
        }
    }

    protected void assertSweepsDoNothing() {
        int executions = stack.workflow.all().size();
        int writes = mutations().size();
        int notifications = stack.notifications.size();
        sweepFor(Duration.ofMinutes(15));
        assertThat(stack.workflow.all()).as("executions").hasSize(executions);
        assertThat(mutations()).as("writes").hasSize(writes);
        assertThat(stack.notifications).as("notifications").hasSize(notifications);
    }

    /** The changes of state that people were notified of, in order. */
    protected List<String> told() {
        return stack.notifications.stream().map(Stack.Notification::event).toList();
    }

    protected String notice(String event) {
        return stack.notifications.stream()
                .filter(notification -> notification.event().equals(event))
                .reduce((first, second) -> second)
                .orElseThrow(() -> new AssertionError("No " + event + " among " + told()))
                .text();
    }

    protected List<HistoryEntry> history() {
        return stack.ports(ALICE).open(CLUSTER).history(Instant.EPOCH);
    }

    protected List<UpdateNodegroupVersionRequest> rolls() {
        return landed(UpdateNodegroupVersionRequest.class);
    }
}
