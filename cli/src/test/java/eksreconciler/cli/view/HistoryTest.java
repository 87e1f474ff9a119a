package eksreconciler.cli.view;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.cli.term.Line;
import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Operation;
import eksreconciler.plan.Risk;
import eksreconciler.plan.Run;
import eksreconciler.plan.live.Problem;
import eksreconciler.run.state.HistoryEntry;
import eksreconciler.spec.ResourceId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class HistoryTest {
    private static final Instant NINE = Instant.parse("2026-01-05T09:00:00Z");
    private static final Run RUN = new Run("prod-apply-1", false, "alice", "4f2a", NINE);

    @Test
    void drawsEachOperationWhereItLayInItsRun() {
        History history = new History(
                "prod",
                List.of(
                        entry("addon/coredns", Action.UPDATE, 0, 30, List.of()),
                        entry("nodegroup/a", Action.ROLL, 30, 75, List.of(new Problem("Stuck", "A pod.", List.of())))),
                List.of(entry("nodegroup/b", Action.ROLL, 60, 90, List.of())));

        assertThat(history.lines())
                .map(Line::toString)
                .containsExactly(
                        "2026-01-05 09:00:00 UTC  1h30m  asked by alice, source 4f2a",
                        "execution prod-apply-1, generation 7",
                        "|██████████                    |  update addon/coredns  30m00s  done",
                        "|                              |    version: 1 -> 2",
                        "|          ███████████████     |  roll nodegroup/a      45m00s  failed",
                        "|                              |    version: 1 -> 2",
                        "|                              |    Stuck: A pod.",
                        "|                    ██████████|  roll nodegroup/b      30m00s  under way",
                        "|                              |    version: 1 -> 2",
                        "",
                        "prod: 3 operations in 1 run, 1 failed, 1 under way.");
    }

    @Test
    void givesAnOperationThatTookNoTimeABarToo() {
        History history = new History("prod", List.of(entry("addon/a", Action.TAG, 0, 0, List.of())), List.of());

        assertThat(history.lines().get(2).toString()).startsWith("|█ ");
    }

    private static HistoryEntry entry(String resource, Action action, int from, int to, List<Problem> problems) {
        ResourceId id = ResourceId.parse(resource);
        return new HistoryEntry(
                id,
                id.name(),
                action,
                List.of(new Change("version", "1", "2", Risk.NONE)),
                false,
                false,
                new Operation.Origin(RUN, 7, "round", null),
                NINE.plus(Duration.ofMinutes(from)),
                NINE.plus(Duration.ofMinutes(to)),
                null,
                problems);
    }
}
