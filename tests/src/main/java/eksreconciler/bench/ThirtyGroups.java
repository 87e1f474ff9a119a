package eksreconciler.bench;

import eksreconciler.bench.Command.Usage;
import eksreconciler.simulator.Activity;
import eksreconciler.simulator.JournalEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;

/** Each tool with a cluster of 30 node groups that it made itself: planning them unchanged, and rolling them all. */
final class ThirtyGroups {
    private static final int GROUPS = 30;
    private static final int PLANS = 3;
    private static final Duration ROLL = Duration.ofMinutes(2);

    private record Entrant(ToolConfiguration contender, Tool tool, String template) {
        DesiredCluster at(int version) {
            return DesiredCluster.groups(GROUPS, group -> group.from(template, version));
        }
    }

    private final List<Entrant> entrants = new ArrayList<>();

    ThirtyGroups(BenchStack bed) {
        for (ToolConfiguration contender : ToolConfiguration.values()) {
            BenchCluster site = BenchCluster.create(bed, "thirty");
            entrants.add(new Entrant(contender, contender.at(site), site.template(null)));
        }
        entrants.stream()
                .map(each -> each.tool().apply(each.at(1)))
                .toList()
                .forEach(apply -> apply.await().orThrow());
        new Lambdas(bed).awaitQuiet();
    }

    /** The tools take turns, so that a change in the machine's load meets them all. */
    ResultTable plan() {
        Map<ToolConfiguration, List<Usage>> samples = new EnumMap<>(ToolConfiguration.class);
        // Our first plan makes the class archive. The peer's apply has filled the page cache for it.
        Entrant first = entrants.get(0);
        first.tool().plan(first.at(1)).await().orThrow();
        for (int round = 0; round < PLANS; round++) {
            for (Entrant entrant : entrants) {
                Usage usage = Command.measure(() -> entrant.tool().plan(entrant.at(1)));
                usage.exit().orThrow();
                samples.computeIfAbsent(entrant.contender(), any -> new ArrayList<>())
                        .add(usage);
            }
        }
        Function<List<Usage>, Duration> wall =
                runs -> ResultTable.median(runs, usage -> usage.exit().wall());
        Duration ours = wall.apply(Objects.requireNonNull(samples.get(ToolConfiguration.EKSR)));
        ResultTable figures = new ResultTable(
                "Plan of 30 unchanged groups, whole process",
                "Tool",
                "Time, median of " + PLANS,
                "CPU time",
                "Peak RSS",
                "Goal");
        samples.forEach((contender, runs) -> {
            long rss = runs.stream().mapToLong(Usage::peakRss).max().orElseThrow();
            double ratio = ResultTable.ratio(wall.apply(runs), ours);
            figures.row(
                    contender,
                    ResultTable.time(wall.apply(runs)),
                    ResultTable.time(ResultTable.median(runs, Usage::cpu)),
                    ResultTable.size(rss),
                    contender == ToolConfiguration.EKSR
                            ? ResultTable.goal("under 256 MB", rss < 256 << 20)
                            : ResultTable.format("%.1f times eksr's time; ", ratio)
                                    + ResultTable.goal("5 times", ratio >= 5));
        });
        return figures;
    }

    /** Returns once ours has ended. The peer's defaults take three times as long, mostly asleep, so that is left to run. */
    Supplier<ResultTable> roll() {
        Instant start = Instant.now();
        Map<Entrant, Command> applies = new HashMap<>();
        for (int i = entrants.size() - 1; i >= 0; i--) {
            Entrant entrant = entrants.get(i);
            BenchCluster site = entrant.tool().site();
            entrant.at(2)
                    .groups()
                    .forEach(group -> site.bed()
                            .simulator
                            .setDurationOf(Activity.NODEGROUP_ROLL, site.cluster(), group.name(), ROLL));
            Command apply = entrant.tool().apply(entrant.at(2));
            applies.put(entrant, apply);
            if (entrant.contender() == ToolConfiguration.EKSR) {
                apply.await().orThrow();
            } else {
                // One starts at a time, so that none slows another's first writes.
                Command.until(
                        "the first roll",
                        () -> !apply.running()
                                || !site.bed()
                                        .simulator
                                        .runningUpdates(site.cluster())
                                        .isEmpty());
            }
        }
        return () -> {
            ResultTable figures = new ResultTable(
                    "30 rolls of 2 minutes on the local stack",
                    "Tool",
                    "First write to exit",
                    "Against the critical path",
                    "First to last write",
                    "EKS calls",
                    "Goal");
            entrants.forEach(entrant -> row(
                    figures,
                    entrant,
                    start,
                    Objects.requireNonNull(applies.get(entrant)).await().orThrow()));
            return figures;
        };
    }

    private static void row(ResultTable figures, Entrant entrant, Instant start, Command.Exit exit) {
        BenchCluster site = entrant.tool().site();
        List<JournalEntry> calls = site.calls(start, exit.at());
        List<Instant> writes = calls.stream()
                .filter(JournalEntry::landed)
                .map(JournalEntry::time)
                .toList();
        if (writes.size() != GROUPS
                || !site.groups().stream()
                        .allMatch(group -> group.launchTemplate().version().equals("2"))) {
            throw new IllegalStateException(entrant.contender() + " did not roll each group once. See " + exit.log());
        }
        Duration took = Duration.between(writes.get(0), exit.at());
        double ratio = ResultTable.ratio(took, ROLL);
        figures.row(
                entrant.contender(),
                ResultTable.time(took),
                ResultTable.format("%.3f", ratio),
                ResultTable.time(Duration.between(writes.get(0), writes.get(GROUPS - 1))),
                calls.size(),
                entrant.contender() == ToolConfiguration.EKSR ? ResultTable.goal("1.15", ratio <= 1.15) : "");
    }
}
