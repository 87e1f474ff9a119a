package eksreconciler.run.observe;

import eksreconciler.plan.live.Catalog;
import eksreconciler.plan.live.Observation;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What each run last read of its cluster, kept in a warm function so that every iteration need not read everything again. An entry is used only if no other task has planned since, and a run still begins and ends with a full read.
 */
@Internal
public final class ObservationCache {
    /** A sweep can set one function to work on many clusters at once. */
    private static final int MOST_RESOURCES = 2500;

    /**
     * What one iteration of the loop knew.
     *
     * @param revision of the cluster's item, which every commit of a Plan task changes
     * @param decoded the table's items, so that those which have not changed are not decoded again
     */
    @Internal
    public record Entry(
            Optional<String> revision,
            Ledger.Decoded decoded,
            Observation live,
            Catalog catalog,
            Set<ResourceId> moving) {}

    private final Map<String, Entry> entries = new LinkedHashMap<>();

    public synchronized Optional<Entry> take(Ledger ledger) {
        Optional<Entry> entry = Optional.ofNullable(entries.remove(ledger.cluster()))
                .filter(last -> last.revision().equals(ledger.revision(Slot.CLUSTER)));
        entry.ifPresent(last -> ledger.reuse(last.decoded()));
        return entry;
    }

    public synchronized void keep(Ledger ledger, Observation live, Catalog catalog, Set<ResourceId> moving) {
        entries.put(
                ledger.cluster(), new Entry(ledger.revision(Slot.CLUSTER), ledger.decoded(), live, catalog, moving));
        while (entries.size() > 1
                && entries.values().stream()
                                .mapToInt(entry -> entry.live().resources().size())
                                .sum()
                        > MOST_RESOURCES) {
            entries.remove(entries.keySet().iterator().next());
        }
    }
}
