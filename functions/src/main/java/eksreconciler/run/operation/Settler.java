package eksreconciler.run.operation;

import eksreconciler.plan.Operation;
import eksreconciler.plan.live.Live;
import eksreconciler.run.Ports;
import eksreconciler.run.calls.OperationTracker;
import eksreconciler.run.state.HistoryEntry;
import eksreconciler.run.state.Ledger;
import eksreconciler.spec.ResourceId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Polls open operations and stages how they ended.
 *
 * @deprecated The engine no longer uses it. It stays for programs that were written against it.
 */
@Deprecated
public final class Settler {
    private Settler() {}

    /** What one round of polls found. */
    public record Round(
            Map<ResourceId, Optional<Live>> readings,
            Set<ResourceId> ended,
            List<HistoryEntry> history,
            Set<ResourceId> lapsed) {
        public boolean eventful() {
            return !ended.isEmpty() || !lapsed.isEmpty();
        }
    }

    public static Round settle(Ports ports, Ledger ledger, String run, Predicate<Operation> due, Runnable between) {
        OperationTracker.Round round = new OperationTracker(
                        ports.target(ledger.cluster()), ports.settings().retry(), ledger, run, ports.now())
                .poll(due, between);
        return new Round(round.readings(), round.ended(), round.history(), round.neverArrived());
    }
}
