package eksreconciler.run.state;

import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Intent;
import eksreconciler.plan.Operation;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.live.Problem;
import eksreconciler.spec.ResourceId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One finished operation.
 *
 * @param resource as the spec names it
 * @param changes the first of them
 * @param repair whether it undid drift, as opposed to doing what a person asked
 * @param problems why it failed; empty if it succeeded
 */
public record HistoryEntry(
        ResourceId resource,
        String physicalName,
        Action action,
        List<Change> changes,
        boolean disruptive,
        boolean repair,
        Operation.Origin origin,
        Instant startedAt,
        Instant endedAt,
        @Nullable String updateId,
        List<Problem> problems) {
    public static HistoryEntry of(ResourceRecord record, Operation operation, Instant now, List<Problem> problems) {
        Intent intent = operation.intent();
        Operation.Start start = operation.start();
        return new HistoryEntry(
                record.declaredAs(),
                record.id().name(),
                intent.action(),
                intent.changes().stream().limit(50).toList(),
                intent.disruptive(),
                intent.repairsDrift(),
                operation.origin(),
                operation.intendedAt(),
                now,
                start != null && intent.call().startsUpdate() ? start.reference() : null,
                problems);
    }

    public boolean succeeded() {
        return problems.isEmpty();
    }
}
