package eksreconciler.cli.follow;

import eksreconciler.cli.term.Line;
import eksreconciler.cli.term.Screen;
import eksreconciler.cli.term.Style;
import eksreconciler.cli.view.History;
import eksreconciler.cli.view.Words;
import eksreconciler.plan.live.Problem;
import eksreconciler.run.Ports;
import eksreconciler.run.state.HistoryEntry;
import eksreconciler.spec.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Shows operations as the table records them: redrawn in place on a terminal, and line by line in a log. */
final class Progress {
    private static final int MOST_ROWS = 12;
    private static final Duration HEARTBEAT = Duration.ofMinutes(1);

    /** An entry is dated before it is stored, by up to a function's time-out. */
    private static final Duration OVERLAP = Duration.ofMinutes(5);

    private final Ports ports;
    private final String cluster;
    private final Screen screen;
    private final Instant began;
    private final Instant joinedAt;
    private final Set<List<Object>> started = new HashSet<>();
    private final Set<List<Object>> ended = new HashSet<>();
    private Instant since;
    private Instant spokeAt;

    /** An operation from before {@code joinedAt} was not started by whoever is following. */
    Progress(Ports ports, String cluster, Screen screen, Instant since, Instant joinedAt, Instant now) {
        this.ports = ports;
        this.cluster = cluster;
        this.screen = screen;
        this.since = since;
        this.joinedAt = joinedAt;
        this.began = now;
        this.spokeAt = now;
    }

    void refresh(Instant now) {
        History history = History.read(ports.load(cluster), since, now);
        List<Line> news = new ArrayList<>();
        for (HistoryEntry entry : history.operations()) {
            if (ended.add(History.identity(entry))) {
                news.add(ending(entry, now));
            }
            since = Collections.max(List.of(since, entry.endedAt().minus(OVERLAP)));
        }
        for (HistoryEntry entry : history.running()) {
            if (started.add(History.identity(entry)) && !screen.redraws()) {
                news.add(beginning(entry, now));
            }
        }
        if (news.isEmpty() && !screen.redraws() && !now.isBefore(spokeAt.plus(HEARTBEAT))) {
            List<String> titles =
                    history.running().stream().map(Progress::title).toList();
            news.add(stamp(now).add(titles.isEmpty() ? "waiting" : "still running: " + Text.some(titles, 5)));
        }
        spokeAt = news.isEmpty() ? spokeAt : now;
        screen.print(news, footer(history.running(), now));
    }

    void clear() {
        screen.print(List.of());
    }

    private List<Line> footer(List<HistoryEntry> running, Instant now) {
        List<Line> rows = new ArrayList<>();
        running.stream()
                .sorted(Comparator.comparing(HistoryEntry::startedAt))
                .limit(MOST_ROWS)
                .forEach(entry -> rows.add(Line.of(" ".repeat(9))
                        .add(Style.CYAN, "running ")
                        .add(title(entry))
                        .add(Style.DIM, "  " + Words.between(entry.startedAt(), now))));
        rows.add(stamp(now)
                .add(
                        Style.DIM,
                        running.size() + " under way, " + ended.size() + " ended. Ctrl-C only stops following."));
        return rows;
    }

    private Line beginning(HistoryEntry entry, Instant now) {
        return entry.startedAt().isBefore(joinedAt)
                ? stamp(now)
                        .add("already running: " + title(entry))
                        .add(Style.DIM, "  for " + Words.between(entry.startedAt(), now))
                : stamp(now).add("started " + title(entry));
    }

    private Line ending(HistoryEntry entry, Instant now) {
        return stamp(now)
                .add(entry.succeeded() ? Line.of(Style.GREEN, "done    ") : Line.of(Style.RED, "failed  "))
                .add(title(entry))
                .add(Style.DIM, "  " + Words.between(entry.startedAt(), entry.endedAt()))
                .add(entry.succeeded() ? "" : "  " + Problem.describe(entry.problems()));
    }

    private Line stamp(Instant now) {
        return Line.of(Style.DIM, "[%6s] ".formatted(Words.between(began, now)));
    }

    private static String title(HistoryEntry entry) {
        return entry.action() + " " + Words.name(entry.resource(), entry.physicalName());
    }
}
