package eksreconciler.bench;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.run.port.Table;
import eksreconciler.run.port.Telemetry;
import eksreconciler.runner.Checkout;
import eksreconciler.runner.Stack;
import eksreconciler.simulator.Arns;
import eksreconciler.spec.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The monthly bill for watching a cluster of 10 groups and 5 add-ons that never changes, at us-east-1's list prices. */
final class IdleCost {
    private static final Duration MONTH = Duration.ofDays(30);
    private static final double GB = 1 << 30;
    private static final double FUNCTION_GB = 0.5;
    /** Lambda gives a full core at 1,769 MB, so all of the time measured here is taken to stretch by this much. */
    private static final double SLOWDOWN = 1_769 / 512.0;
    /** Assumed: Lambda's own start and report lines. */
    private static final int PLATFORM_LOG_BYTES = 1_000;
    /** Assumed: Lambda keeps five long polls of 20 seconds open on the queue. */
    private static final long EMPTY_POLLS = 5 * MONTH.toSeconds() / 20;
    /** Send, receive and delete. */
    private static final int REQUESTS_PER_MESSAGE = 3;

    /** Every read of EKS, EC2, IAM or SSM is a CloudTrail management event, which these charge for. */
    private static final double GUARDDUTY_PER_EVENT = 4 / 1e6;

    private static final double SECOND_TRAIL_PER_EVENT = 20 / 1e6;
    private static final int ACCESS_ENTRIES = 50;

    private record Month(Map<Price, Double> amounts, long managementEvents) {}

    /** What the Trigger takes over one drift check, on the local stack. */
    record LookTime(Duration warm, Duration cold) {}

    private enum Price {
        LAMBDA_TIME("Lambda, GB-seconds", 0.0000133334),
        LAMBDA_REQUESTS("Lambda requests", 0.20 / 1e6),
        READS("DynamoDB read units", 0.125 / 1e6),
        WRITES("DynamoDB write units", 0.625 / 1e6),
        STORAGE("DynamoDB storage, bytes", 0.25 / GB),
        QUEUE("SQS requests", 0.40 / 1e6),
        TRANSITIONS("Step Functions transitions", 0.025 / 1e3),
        LOGS("Logs, bytes", 0.50 / GB),
        METRICS("Metrics, if all are in use", 0.30),
        ALARMS("Alarms", 0.10),
        DASHBOARDS("Dashboards", 3);

        final String item;
        final double dollars;

        Price(String item, double dollars) {
            this.item = item;
            this.dollars = dollars;
        }
    }

    private IdleCost() {}

    static String work(LookTime look) {
        Month usual = month(List.of(DesiredCluster.usual()));
        List<String> admins = IntStream.range(0, ACCESS_ENTRIES)
                .mapToObj(i -> Arns.role("team-" + i))
                .toList();
        ResultTable events = new ResultTable(
                "What a month of drift checks adds as CloudTrail events",
                "Cluster",
                "Management events",
                "Where GuardDuty is on",
                "In each trail after the first");
        eventRow(events, "10 groups and 5 add-ons", usual);
        eventRow(
                events,
                "And " + ACCESS_ENTRIES + " access entries",
                month(List.of(DesiredCluster.usual().withAdmins(admins))));
        return bill(look, usual.amounts()).toString() + events;
    }

    private static void eventRow(ResultTable figures, String cluster, Month month) {
        long events = month.managementEvents();
        figures.row(cluster, events, dollars(events * GUARDDUTY_PER_EVENT), dollars(events * SECOND_TRAIL_PER_EVENT));
    }

    private static ResultTable bill(LookTime look, Map<Price, Double> one) {
        Map<Price, Double> none = month(List.of()).amounts();
        Map<Price, Double> cluster = new EnumMap<>(Price.class);
        one.forEach((price, amount) -> cluster.put(price, amount - none.getOrDefault(price, 0.0)));
        double looks = cluster.getOrDefault(Price.LAMBDA_REQUESTS, 0.0);
        cluster.put(Price.LAMBDA_TIME, looks * gbSeconds(look.warm()));

        String template = Disk.read(Checkout.root().resolve("template.yaml"));
        Map<Price, Double> fixed = new EnumMap<>(none);
        fixed.put(Price.LAMBDA_TIME, none.getOrDefault(Price.LAMBDA_REQUESTS, 0.0) * gbSeconds(look.warm()));
        fixed.merge(Price.QUEUE, (double) EMPTY_POLLS, Double::sum);
        fixed.put(Price.METRICS, (double) Telemetry.Metric.values().length);
        fixed.put(Price.ALARMS, (double) template.lines()
                .filter(line -> line.endsWith("AWS::CloudWatch::Alarm"))
                .count());
        fixed.put(Price.DASHBOARDS, (double) template.lines()
                .filter(line -> line.endsWith("AWS::CloudWatch::Dashboard"))
                .count());

        ResultTable figures =
                new ResultTable("Idle cost for a month", "Item", "Each cluster", "Cost", "The stack", "Cost");
        for (Price price : Price.values()) {
            double each = cluster.getOrDefault(price, 0.0);
            double stack = fixed.getOrDefault(price, 0.0);
            figures.row(
                    price.item,
                    Math.round(each),
                    dollars(each * price.dollars),
                    Math.round(stack),
                    dollars(stack * price.dollars));
        }
        figures.row(
                "**Total**, at " + ResultTable.time(look.warm()) + " a drift check",
                ResultTable.goal("under $1", total(cluster) < 1),
                dollars(total(cluster)),
                "",
                dollars(total(fixed)));
        cluster.put(Price.LAMBDA_TIME, looks * gbSeconds(look.cold()));
        return figures.row(
                "Were every drift check a cold start, at " + ResultTable.time(look.cold()),
                "",
                dollars(total(cluster)),
                "",
                "");
    }

    /** Counts a day of sweeps in virtual time. */
    private static Month month(List<DesiredCluster> clusters) {
        Meter meter = new Meter();
        Stack stack = meter.stack;
        for (int i = 0; i < clusters.size(); i++) {
            clusters.get(i).admins().forEach(meter.eks.account()::addRole);
            meter.seed("cluster-" + i, "1.32");
            meter.converge("cluster-" + i, clusters.get(i));
        }
        Map<Price, Double> counts = new EnumMap<>(Price.class);
        BiConsumer<Price, Long> daily =
                (price, amount) -> counts.merge(price, (double) amount * MONTH.toDays(), Double::sum);
        stack.functions.intercept((site, call) -> {
            Object answer = call.get();
            if (site.port() == Table.class && site.method().equals("commit")) {
                daily.accept(Price.WRITES, writeUnits((List<?>) site.arguments().get(0)));
            } else if (site.port() == Table.class) {
                daily.accept(Price.READS, readUnits((String) site.arguments().get(0), answer));
            }
            return answer;
        });
        stack.log.clear();
        meter.eks.clearJournal();
        stack.scheduleSweeps();
        Instant end = stack.scheduler
                .instant()
                .plus(Duration.ofDays(1))
                .plus(stack.settings().sweep().dividedBy(2));
        stack.scheduler.after(Duration.between(stack.scheduler.instant(), end), () -> {});
        Meter.Reading day = meter.until(() -> !stack.scheduler.instant().isBefore(end));
        // Each sweep and each drift check is one message and, at worst, one invocation.
        long messages = stack.log.stream()
                .map(line -> Json.read(line, JsonNode.class))
                .filter(line -> line.has(Telemetry.Metric.Sweeps.name()) || line.has(Telemetry.Metric.Looks.name()))
                .count();
        daily.accept(Price.LAMBDA_REQUESTS, messages);
        daily.accept(Price.QUEUE, messages * REQUESTS_PER_MESSAGE);
        daily.accept(
                Price.LOGS,
                messages * PLATFORM_LOG_BYTES
                        + stack.log.stream().mapToLong(String::length).sum());
        // A history has at least two events for each transition.
        daily.accept(Price.TRANSITIONS, day.executions() * day.historyEvents() / 2);
        stack.table
                .items()
                .forEach((partition, items) -> items.forEach(
                        item -> counts.merge(Price.STORAGE, (double) Meter.bytes(partition, item), Double::sum)));
        return new Month(counts, meter.eks.journal().size() * MONTH.toDays());
    }

    /** A consistent read takes a unit for each 4 KB, and at least one. */
    private static long readUnits(String partition, @Nullable Object answer) {
        Stream<?> items =
                answer instanceof Optional<?> one ? one.stream() : ((List<?>) Objects.requireNonNull(answer)).stream();
        return Math.max(
                1,
                (items.mapToLong(item -> Meter.bytes(partition, (Table.Item) item))
                                        .sum()
                                + 4_095)
                        / 4_096);
    }

    /** A transaction takes two units for each 1 KB of each item. */
    private static long writeUnits(List<?> writes) {
        return 2
                * writes.stream()
                        .mapToLong(write -> write instanceof Table.Put put
                                ? (Meter.bytes(put.partition(), put.item()) + 1_023) / 1_024
                                : 1)
                        .sum();
    }

    private static double gbSeconds(Duration measured) {
        return measured.toMillis() / 1000.0 * SLOWDOWN * FUNCTION_GB;
    }

    private static double total(Map<Price, Double> amounts) {
        return amounts.entrySet().stream()
                .mapToDouble(each -> each.getKey().dollars * each.getValue())
                .sum();
    }

    private static String dollars(double amount) {
        return ResultTable.format("$%.3f", amount);
    }
}
