package eksreconciler.cli.view;

import eksreconciler.cli.term.Line;
import eksreconciler.cli.term.Style;
import eksreconciler.plan.Generation;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.run.Ports;
import eksreconciler.run.report.Outcomes;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.LastRun;
import eksreconciler.run.state.Lease;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Pause;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Every managed cluster as the table has it. EKS is not read, so this stays quick for any number.
 *
 * @param outcome the worst of the clusters'
 */
public record Fleet(Outcome outcome, List<Member> clusters) {
    /**
     * @param execution the one that has the cluster now
     * @param changing the resources with an open operation
     */
    public record Member(
            String cluster,
            Outcome outcome,
            String summary,
            @Nullable Long generation,
            @Nullable Instant lastRunEndedAt,
            @Nullable String execution,
            @Nullable Pause pause,
            List<ResourceId> changing) {}

    public static Fleet read(Ports ports) {
        List<Member> members = ports.readAll(Ledger.fleet(ports.table()), cluster -> member(ports, cluster));
        Outcome worst = members.stream()
                .map(Member::outcome)
                .max(Comparator.comparing(Outcome::bad).thenComparing(outcome -> outcome != Outcome.CONVERGED))
                .orElse(Outcome.CONVERGED);
        return new Fleet(worst, members);
    }

    public int exitCode() {
        return Result.of(outcome, null, "", List.of()).exitCode();
    }

    public List<Line> lines(Instant now) {
        if (clusters.isEmpty()) {
            return List.of(Line.of("The stack manages no cluster yet. Start with: eksr export CLUSTER > spec.yaml"));
        }
        List<List<Line>> rows = new ArrayList<>();
        rows.add(Reports.header("CLUSTER", "OUTCOME", "GENERATION", "LAST RUN", "DETAIL"));
        clusters.forEach(member -> rows.add(row(member, now)));
        return Line.columns(rows);
    }

    private static Member member(Ports ports, String cluster) {
        try {
            Ledger ledger = ports.load(cluster);
            Optional<LastRun> last = ledger.get(Slot.LAST_RUN);
            String holder = ledger.get(Slot.LEASE).map(Lease::holder).orElse(null);
            List<ResourceId> changing = ledger.records().values().stream()
                    .filter(record -> record.operation() != null)
                    .map(ResourceRecord::declaredAs)
                    .toList();
            Result standing = Outcomes.lastKnown(ledger.get(Slot.LEASE), last);
            return new Member(
                    cluster,
                    standing.outcome(),
                    standing.summary(),
                    ledger.get(Slot.SPEC).map(Generation::number).orElse(null),
                    last.map(LastRun::endedAt).orElse(null),
                    holder,
                    ledger.get(Slot.PAUSE).orElse(null),
                    changing);
        } catch (Ledger.NewerFormat e) {
            return new Member(
                    cluster, Outcome.FAILED, String.valueOf(e.getMessage()), null, null, null, null, List.of());
        }
    }

    private static List<Line> row(Member member, Instant now) {
        Pause pause = member.pause();
        Instant ended = member.lastRunEndedAt();
        String paused = pause == null
                ? ""
                : "Paused by " + pause.by() + (pause.reason() == null ? "" : " (" + pause.reason() + ")") + ". ";
        return List.of(
                Line.of(member.cluster()),
                Words.outcome(member.outcome()),
                Line.of(Objects.toString(member.generation(), "")),
                Line.of(ended == null ? "" : Words.between(ended, now) + " ago"),
                Line.of(Style.YELLOW, paused)
                        .add(member.summary())
                        .add(member.changing().isEmpty() ? "" : " Changing " + Text.some(member.changing(), 3) + "."));
    }
}
