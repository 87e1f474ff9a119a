package eksreconciler.bench;

import eksreconciler.bench.Lambdas.Invocation;
import eksreconciler.run.Cause;
import eksreconciler.run.state.Mark;
import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Event;
import eksreconciler.simulator.JournalEntry;
import eksreconciler.simulator.Simulator;
import eksreconciler.simulator.account.MemoryAccount;
import eksreconciler.spec.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;
import software.amazon.awssdk.services.eventbridge.model.PutEventsRequestEntry;
import software.amazon.awssdk.services.sfn.model.DescribeExecutionResponse;
import software.amazon.awssdk.services.sfn.model.ExecutionStatus;

/** How fast the deployed functions start and respond, on a cluster of 10 groups and 5 add-ons. */
final class Latency {
    private static final int COLD_SAMPLES = 3;
    private static final int SAMPLES = 5;
    private static final int EVENTS = 1_000;
    private static final int EVENTS_PER_CALL = 10;

    private final BenchStack bed;
    private final Lambdas lambdas;
    private final BenchCluster site;
    private int drifted;

    Latency(BenchStack bed) {
        this.bed = bed;
        lambdas = new Lambdas(bed);
        site = BenchCluster.create(bed, "usual");
        new Eksr(site).apply(DesiredCluster.usual()).await().orThrow();
        lambdas.awaitDrained();
    }

    String measure() {
        List<Invocation> cold = new ArrayList<>();
        for (int i = 0; i < COLD_SAMPLES; i++) {
            lambdas.cool();
            List<Invocation> served = lambdas.during(this::repair);
            Lambdas.NAMES.forEach(name -> cold.add(served.stream()
                    .filter(each -> each.of(name) && each.initDurationMs() != null)
                    .findFirst()
                    .orElseThrow()));
        }
        Duration repair =
                ResultTable.median(Stream.generate(this::repair).limit(SAMPLES).toList(), time -> time);
        Duration rejection = rejection();
        int executions = storm();
        ResultTable starts = new ResultTable(
                "Cold starts and memory on the local stack",
                "Function",
                "Init, median of " + COLD_SAMPLES,
                "Goal",
                "Init and first invocation",
                "Goal",
                "Peak RSS",
                "Goal");
        for (String name : Lambdas.NAMES) {
            List<Invocation> own = cold.stream().filter(each -> each.of(name)).toList();
            Duration init = ResultTable.median(own, Invocation::init);
            Duration total = ResultTable.median(own, Invocation::total);
            long rss = lambdas.peakRss(name);
            starts.row(
                    name,
                    ResultTable.time(init),
                    ResultTable.goal("under 1.5 s", init.toMillis() < 1_500),
                    ResultTable.time(total),
                    ResultTable.goal("under 1.5 s", total.toMillis() < 1_500),
                    ResultTable.size(rss),
                    ResultTable.goal("512 MB", rss <= 512 << 20));
        }
        return starts.toString()
                + new ResultTable("Response on the warm local stack", "Measure", "Result", "Goal")
                        .row(
                                "Rejecting a bad size and a name clash, median of " + SAMPLES,
                                ResultTable.time(rejection),
                                ResultTable.goal("under 3 s", rejection.toMillis() < 3_000))
                        .row(
                                "A changed label to the repairing call, median of " + SAMPLES,
                                ResultTable.time(repair),
                                ResultTable.goal("under 5 s", repair.toMillis() < 5_000))
                        .row(
                                "Executions started by 1,000 events for one drifted cluster",
                                executions,
                                ResultTable.goal("at most 5", executions <= 5));
    }

    /** How long the Trigger takes over the sweep's check of this cluster, which has nothing to repair. */
    IdleCost.LookTime idleLook() {
        lambdas.awaitDrained();
        lambdas.cool();
        Duration cold = look();
        return new IdleCost.LookTime(
                ResultTable.median(Stream.generate(this::look).limit(SAMPLES).toList(), time -> time), cold);
    }

    private Duration look() {
        Instant start = Instant.now();
        List<Invocation> served = lambdas.during(() -> {
            lambdas.send(Json.write(
                    Map.of("look", Map.of("cluster", site.cluster(), "cause", Cause.SWEEP, "mark", Mark.ANONYMOUS))));
            lambdas.awaitQuiet();
        });
        if (site.calls(start, Instant.now()).isEmpty()) {
            throw new IllegalStateException("The Trigger did not take the sweep's message for one");
        }
        return served.stream().map(Invocation::total).reduce(Duration.ZERO, Duration::plus);
    }

    /** Each drift is in another group, as repeated repairs of one field are stopped. */
    private Duration repair() {
        Instant start = Instant.now();
        awaitRepair(drift());
        List<JournalEntry> writes = site.calls(start, Instant.now()).stream()
                .filter(JournalEntry::landed)
                .toList();
        return Duration.between(writes.get(0).time(), writes.get(1).time());
    }

    private String drift() {
        String group = "group-" + drifted++;
        bed.simulator.setDurationOf(Activity.NODEGROUP_CONFIG, site.cluster(), group, Duration.ZERO);
        relabel(bed.eks, site.cluster(), group);
        return group;
    }

    static void relabel(EksClient eks, String cluster, String group) {
        eks.updateNodegroupConfig(request -> request.clusterName(cluster)
                .nodegroupName(group)
                .labels(labels -> labels.addOrUpdateLabels(Map.of("team", "someone-else"))));
    }

    private void awaitRepair(String group) {
        Command.until(
                "the repair", () -> "data".equals(site.group(group).labels().get("team")));
        lambdas.awaitQuiet();
    }

    /** From the execution's start to its end, as Step Functions records them. */
    private Duration rejection() {
        BenchCluster data = BenchCluster.create(bed, "data");
        String template = data.template(null);
        DesiredCluster.Group system = FoundingCases.madeByHand(data);
        new Eksr(data).apply(FoundingCases.dataGroups(template, 1, 3)).await().orThrow();
        lambdas.awaitQuiet();
        String input = Json.write(
                Map.of("spec", FoundingCases.dataGroups(template, 2, 23, system).spec(data.cluster())));
        List<Duration> times = new ArrayList<>();
        for (int i = 0; i < SAMPLES; i++) {
            String arn = bed.sfn
                    .startExecution(
                            request -> request.stateMachineArn(bed.stateMachine).input(input))
                    .executionArn();
            lambdas.awaitQuiet();
            DescribeExecutionResponse ended = bed.sfn.describeExecution(request -> request.executionArn(arn));
            if (ended.status() != ExecutionStatus.FAILED || !ended.error().equals("REJECTED")) {
                throw new IllegalStateException(
                        "The bad spec was not rejected: " + ended.status() + " " + ended.error());
            }
            times.add(Duration.between(ended.startDate(), ended.stopDate()));
        }
        return ResultTable.median(times, time -> time);
    }

    private int storm() {
        int before = bed.executions(site.cluster()).size();
        String group = drift();
        Event event = eventOfDrift(group);
        PutEventsRequestEntry entry = PutEventsRequestEntry.builder()
                .source(Event.SOURCE)
                .detailType(event.detailType())
                .resources(event.resources())
                .detail(event.detail().toString())
                .build();
        EventBridgeClient bus = bed.client(EventBridgeClient.builder(), bed.awsUrl());
        for (int sent = 0; sent < EVENTS; sent += EVENTS_PER_CALL) {
            if (bus.putEvents(request -> request.entries(Collections.nCopies(EVENTS_PER_CALL, entry)))
                            .failedEntryCount()
                    > 0) {
                throw new IllegalStateException("EventBridge refused an event");
            }
        }
        awaitRepair(group);
        lambdas.awaitDrained();
        return bed.executions(site.cluster()).size() - before;
    }

    /** What EKS announces for that change, taken from a simulator in this process. */
    private Event eventOfDrift(String group) {
        Simulator duplicate = new Simulator(InstantSource.system(), 1);
        List<Event> events = new ArrayList<>();
        duplicate.seedCluster(site.cluster(), "1.32", AuthenticationMode.API);
        duplicate
                .setup()
                .createNodegroup(request -> request.clusterName(site.cluster())
                        .nodegroupName(group)
                        .nodeRole(MemoryAccount.NODE_ROLE)
                        .subnets(MemoryAccount.SUBNETS));
        duplicate.onEvent(events::add);
        relabel(duplicate.eks(), site.cluster(), group);
        return events.get(0);
    }
}
