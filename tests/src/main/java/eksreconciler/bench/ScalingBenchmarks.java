package eksreconciler.bench;

import eksreconciler.bench.Meter.Reading;
import eksreconciler.runner.Stack;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Call;
import eksreconciler.simulator.Disturbance;
import eksreconciler.simulator.Quota;
import eksreconciler.simulator.eks.AddonProduct;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** The same work at one and at ten times the size, in virtual time. */
final class ScalingBenchmarks {
    /** Ten, and a tenth more for noise. */
    private static final double LINEAR = 11;

    private static final double THROTTLED = 0.3;

    private final ResultTable figures;
    private final Reading small;
    private final Reading large;

    private ScalingBenchmarks(ResultTable figures, Reading small, Reading large) {
        this.figures = figures;
        this.small = small;
        this.large = large;
    }

    static ResultTable cluster() {
        // The first run only warms the JIT.
        build(4);
        ScalingBenchmarks growth = new ScalingBenchmarks(
                new ResultTable(
                        "Building a cluster at ten times the usual size",
                        "Measure",
                        "10 groups, 5 add-ons, 50 access entries",
                        "100, 50 and 500",
                        "Ratio",
                        "Goal"),
                build(1),
                build(10));
        growth.linear("Virtual time", reading -> reading.virtual().toMillis(), ScalingBenchmarks::millis);
        growth.usage();
        growth.limited("Largest item", Reading::itemBytes, ResultTable::size, 400 << 10);
        growth.limited("Largest payload", Reading::payloadBytes, ResultTable::size, 256 << 10);
        growth.limited("Longest history", Reading::historyEvents, ScalingBenchmarks::count, 25_000);
        return growth.figures;
    }

    static ResultTable fleet() {
        sweep(100);
        Sweep small = sweep(100);
        Sweep large = sweep(1_000);
        ResultTable figures = new ResultTable(
                        "One sweep of a drifted fleet, with 30% of EKS calls throttled",
                        "Measure", "100 clusters", "1,000 clusters", "Ratio", "Goal")
                .row(
                        "Clusters reached and repaired",
                        small.repaired(),
                        large.repaired(),
                        "",
                        ResultTable.goal("all", small.repaired() == 100 && large.repaired() == 1_000));
        ScalingBenchmarks growth = new ScalingBenchmarks(figures, small.reading(), large.reading());
        growth.linear("Virtual time to the last repair", ScalingBenchmarks::lastWrite, ScalingBenchmarks::millis);
        growth.usage();
        return figures;
    }

    private static Reading build(int times) {
        Meter meter = new Meter();
        meter.seed(Meter.CLUSTER, "1.32");
        meter.eks.setQuota(Quota.NODEGROUPS_PER_CLUSTER, 100);
        List<String> addons =
                IntStream.range(0, 5 * times).mapToObj(i -> "addon-" + i).toList();
        addons.forEach(name -> meter.eks.addonCatalog().add(AddonProduct.simple(name, "v1.0.0-eksbuild.1")));
        List<String> admins = IntStream.range(0, 50 * times)
                .mapToObj(i -> Arns.role("team-" + i))
                .toList();
        admins.forEach(meter.eks.account()::addRole);
        return meter.converge(
                Meter.CLUSTER,
                DesiredCluster.groups(10 * times, group -> group)
                        .withAddons(addons)
                        .withAdmins(admins));
    }

    private record Sweep(Reading reading, long repaired) {}

    /** Every cluster has drifted with no event, so only one that the sweep reached gets repaired. */
    private static Sweep sweep(int size) {
        Meter meter = new Meter();
        List<String> fleet =
                IntStream.range(0, size).mapToObj(i -> "cluster-" + i).toList();
        for (String cluster : fleet) {
            meter.seed(cluster, "1.32");
            meter.stack.await(meter.stack.start(
                    Map.of("spec", DesiredCluster.groups(2, group -> group).spec(cluster))));
            Latency.relabel(meter.eks.setup(), cluster, "group-0");
        }
        meter.eks.clearJournal();
        meter.eks.disturbAtRandom(Disturbance.THROTTLED, THROTTLED);
        // The SDK's retries are part of how throttling is met.
        meter.stack.overTheWire(true);
        meter.stack.queue.send(Stack.SCHEDULED_EVENT);
        Instant end = meter.stack.scheduler.instant().plus(Duration.ofHours(1));
        meter.stack.scheduler.after(Duration.ofHours(1), () -> {});
        Reading reading = meter.until(() -> !meter.stack.scheduler.instant().isBefore(end));
        return new Sweep(
                reading,
                fleet.stream()
                        .filter(cluster -> "data"
                                .equals(meter.eks
                                        .truth()
                                        .nodegroup(cluster, "group-0")
                                        .orElseThrow()
                                        .labels()
                                        .get("team")))
                        .count());
    }

    private static long lastWrite(Reading reading) {
        return reading.calls().stream()
                .filter(Call::landed)
                .mapToLong(call -> Duration.between(reading.calls().get(0).time(), call.time())
                        .toMillis())
                .max()
                .orElse(0);
    }

    private void usage() {
        linear("CPU time", reading -> reading.cpu().toMillis(), ScalingBenchmarks::millis);
        linear("EKS calls", reading -> reading.calls().size(), ScalingBenchmarks::count);
        linear("Memory allocated in all", Reading::allocatedBytes, ResultTable::size);
        linear("Most allocated by one invocation", Reading::stepBytes, ResultTable::size);
    }

    private void linear(String measure, ToLongFunction<Reading> value, LongFunction<String> show) {
        row(
                measure,
                value,
                show,
                ResultTable.goal("linear", value.applyAsLong(large) <= LINEAR * value.applyAsLong(small)));
    }

    private void limited(String measure, ToLongFunction<Reading> value, LongFunction<String> show, long limit) {
        row(measure, value, show, ResultTable.goal("under " + show.apply(limit), value.applyAsLong(large) < limit));
    }

    private void row(String measure, ToLongFunction<Reading> value, LongFunction<String> show, String goal) {
        long before = value.applyAsLong(small);
        long after = value.applyAsLong(large);
        figures.row(
                measure,
                show.apply(before),
                show.apply(after),
                ResultTable.format("%.1f", (double) after / before),
                goal);
    }

    private static String millis(long millis) {
        return ResultTable.time(Duration.ofMillis(millis));
    }

    private static String count(long count) {
        return ResultTable.format("%,d", count);
    }
}
