package eksreconciler.run;

import eksreconciler.plan.live.Catalog;
import eksreconciler.plan.live.Observation;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.ResourceId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a run last saw of its cluster, kept in a warm function so that each pass need not read everything again. It is
 * only a cache: it is used only if no other pass has written since, and a run still begins and ends with a full read.
 *
 * @param ledger as that pass left it
 */
record Sight(Ledger ledger, Observation live, Catalog catalog, Set<ResourceId> moving) {
    /** The last sights of the clusters that this instance is working on. A sweep can set it to work on many at once. */
    static final class Cache {
        private static final int MOST_RESOURCES = 2500;
        private final Map<String, Sight> sights = new LinkedHashMap<>();

        synchronized Optional<Sight> take(Ledger ledger) {
            return Optional.ofNullable(sights.remove(ledger.cluster()))
                    .filter(sight -> ledger.revision(Slot.CLUSTER).equals(sight.ledger.revision(Slot.CLUSTER)));
        }

        synchronized void keep(Ledger ledger, Observation live, Catalog catalog, Set<ResourceId> moving) {
            sights.put(ledger.cluster(), new Sight(ledger, live, catalog, moving));
            while (sights.size() > 1
                    && sights.values().stream()
                                    .mapToInt(sight -> sight.live.resources().size())
                                    .sum()
                            > MOST_RESOURCES) {
                sights.remove(sights.keySet().iterator().next());
            }
        }
    }
}
