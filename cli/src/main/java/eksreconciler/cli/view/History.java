package eksreconciler.cli.view;

import eksreconciler.cli.term.Line;
import eksreconciler.cli.term.Style;
import eksreconciler.plan.Operation;
import eksreconciler.plan.Run;
import eksreconciler.plan.live.Problem;
import eksreconciler.run.result.StepView;
import eksreconciler.run.state.HistoryEntry;
import eksreconciler.run.state.Ledger;
import eksreconciler.spec.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What was done to a cluster, run by run, with a bar for each operation on its run's own time scale.
 *
 * @param running the open operations, as if they ended now
 */
public record History(String cluster, List<HistoryEntry> operations, List<HistoryEntry> running) {
    private static final int WIDTH = 30;

    /** Takes a ledger that was loaded. */
    public static History read(Ledger ledger, Instant since, Instant now) {
        List<HistoryEntry> finished = ledger.history(since);
        Set<List<Object>> ended = finished.stream().map(History::identity).collect(Collectors.toSet());
        // One that ended between the two reads is in both.
        List<HistoryEntry> open = ledger.records().values().stream()
                .flatMap(record -> Stream.ofNullable(record.operation())
                        .map(operation -> HistoryEntry.of(record, operation, now, List.of())))
                .filter(entry -> !ended.contains(identity(entry)))
                .toList();
        return new History(ledger.cluster(), finished, open);
    }

    /** The same for an operation while it is open and once it has ended. */
    public static List<Object> identity(HistoryEntry entry) {
        return List.of(entry.resource(), entry.physicalName(), entry.action(), entry.startedAt());
    }

    public List<Line> lines() {
        Map<String, List<HistoryEntry>> runs = new LinkedHashMap<>();
        Stream.concat(operations.stream(), running.stream())
                .sorted(Comparator.comparing(HistoryEntry::startedAt))
                .forEach(entry -> runs.computeIfAbsent(entry.origin().run().id(), id -> new ArrayList<>())
                        .add(entry));
        List<Line> lines = new ArrayList<>();
        runs.values().forEach(run -> lines.addAll(run(run)));
        long failed = operations.stream().filter(entry -> !entry.succeeded()).count();
        lines.add(Line.of(cluster + ": " + Text.count(operations.size() + running.size(), "operation") + " in "
                + Text.count(runs.size(), "run") + ", " + failed + " failed, " + running.size() + " under way."));
        return lines;
    }

    private List<Line> run(List<HistoryEntry> entries) {
        Operation.Origin origin = entries.get(0).origin();
        Run run = origin.run();
        Instant start = Collections.min(List.of(run.startedAt(), entries.get(0).startedAt()));
        Instant end =
                Collections.max(entries.stream().map(HistoryEntry::endedAt).toList());
        List<Line> lines = new ArrayList<>();
        lines.add(Line.of(Style.BOLD, Words.time(start) + "  " + Words.between(start, end))
                .add("  asked by " + run.by())
                .add(run.source() == null ? "" : ", source " + run.source()));
        lines.add(Line.of(Style.DIM, "execution " + run.id() + ", generation " + origin.generation()));
        List<Line> rows = Line.columns(
                entries.stream().map(entry -> row(entry, start, end)).toList());
        for (int i = 0; i < entries.size(); i++) {
            lines.add(rows.get(i));
            details(entries.get(i))
                    .forEach(detail -> lines.add(Line.of(Style.DIM, "|" + " ".repeat(WIDTH) + "|    ")
                            .add(detail)));
        }
        lines.add(Line.BLANK);
        return lines;
    }

    private List<Line> row(HistoryEntry entry, Instant start, Instant end) {
        boolean open = running.contains(entry);
        Style style = open ? Style.CYAN : entry.succeeded() ? Style.GREEN : Style.RED;
        double whole = Math.max(1, Duration.between(start, end).toMillis());
        int from = Math.min(WIDTH - 1, cell(start, entry.startedAt(), whole));
        int to = Math.max(from + 1, cell(start, entry.endedAt(), whole));
        return List.of(
                Line.of(Style.DIM, "|" + " ".repeat(from))
                        .add(style, "█".repeat(to - from))
                        .add(Style.DIM, " ".repeat(WIDTH - to) + "|"),
                Line.of(entry.action() + " " + Words.name(entry.resource(), entry.physicalName())),
                Line.of(Words.between(entry.startedAt(), entry.endedAt())),
                Line.of(style, open ? "under way" : entry.succeeded() ? "done" : "failed"));
    }

    private static int cell(Instant start, Instant time, double whole) {
        return (int) Math.round(WIDTH * (Duration.between(start, time).toMillis() / whole));
    }

    private static List<Line> details(HistoryEntry entry) {
        List<Line> lines = new ArrayList<>();
        if (entry.repair()) {
            String culprit = entry.origin().changedBy();
            lines.add(Line.of("repairs drift" + (culprit == null ? "" : " caused by " + culprit)));
        }
        StepView.views(entry.changes()).forEach(change -> lines.add(Line.of(Style.DIM, change.toString())));
        if (!entry.succeeded()) {
            lines.add(Line.of(Style.RED, Problem.describe(entry.problems())));
        }
        return lines;
    }
}
