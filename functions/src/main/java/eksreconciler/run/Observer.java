package eksreconciler.run;

import eksreconciler.plan.Generation;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.Stance;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Catalog;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Observation;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.Spec;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads EKS, and puts a reading together with a cluster's records. */
public final class Observer {
    private final Ports ports;

    public Observer(Ports ports) {
        this.ports = ports;
    }

    /** Everything of the given kinds. Empty if the cluster does not exist. */
    public Optional<Observation> read(String cluster, Set<ResourceKind> kinds) {
        return read(cluster, kinds, Set.of(), Map.of());
    }

    /**
     * Everything that bears on a spec. Access is read only where it is managed, as it can run to thousands of calls.
     *
     * @param fresh readings just made, which are not made again
     */
    Optional<Observation> read(Spec spec, Ledger ledger, Map<ResourceId, Optional<Live>> fresh) {
        Set<ResourceId> ours = ledger.records().keySet();
        Set<ResourceKind> kinds = EnumSet.of(ResourceKind.NODEGROUP, ResourceKind.ADDON);
        Stream.concat(spec.declared().stream(), ours.stream()).forEach(id -> kinds.add(id.kind()));
        if (spec.authenticationMode() != null) {
            kinds.add(ResourceKind.ACCESS);
        }
        if (spec.addons().stream().anyMatch(addon -> addon.podIdentityAssociations() != null)) {
            kinds.add(ResourceKind.PODIDENTITY);
        }
        return read(spec.cluster(), kinds, ours, fresh);
    }

    Map<ResourceId, Optional<Live>> describe(String cluster, Collection<ResourceId> ids) {
        Map<ResourceId, Optional<Live>> readings = new TreeMap<>();
        ports.readAll(ids, id -> Map.entry(id, ports.eks().describe(cluster, id)))
                .forEach(each -> readings.put(each.getKey(), each.getValue()));
        return readings;
    }

    World world(Generation generation, Observation live, Ledger ledger, Stance stance, Catalog catalog) {
        return new World(
                generation,
                live,
                ledger.records(),
                ledger.consent(),
                stance,
                ports.settings().installation(),
                catalog,
                ports.now(),
                List.of());
    }

    /**
     * Stages what a full read has shown about rolls, requests and approvals, and returns the world with that.
     *
     * @param between runs after each record that is staged
     */
    World reviewed(World world, Ledger ledger, Runnable between) {
        Map<ResourceId, ResourceRecord> records = new TreeMap<>(world.records());
        for (ResourceRecord record : RollHistory.read(ports, world, world::owns)) {
            records.put(record.id(), record);
            // The world leaves out an operation that has lapsed, and the ledger still has it.
            ledger.put(ledger.get(Slot.of(record.id())).orElseThrow().with(record.attempts()));
            between.run();
        }
        World reviewed = ports.planner().review(world.with(records));
        if (!reviewed.consent().equals(world.consent())) {
            ledger.put(Slot.CONSENT, reviewed.consent());
        }
        return reviewed;
    }

    /** Why nothing may start, if that is so. */
    static Optional<Finding> halt(Ledger ledger, boolean stopped) {
        ResourceId id = new ResourceId(ResourceKind.CLUSTER, ledger.cluster());
        return ledger.get(Slot.PAUSE)
                .map(pause -> Finding.warning(
                        "PAUSED",
                        id,
                        "Paused since " + pause.since().truncatedTo(ChronoUnit.SECONDS) + " by " + pause.by()
                                + (pause.reason() == null ? "." : ": " + pause.reason()),
                        "To go on, run: eksr resume " + ledger.cluster()))
                .or(() -> Optional.of(Finding.warning(
                                "STOPPED",
                                id,
                                "A person stopped the last execution, so nothing starts by itself.",
                                "To go on, apply again or run: eksr reconcile " + ledger.cluster()))
                        .filter(any -> stopped));
    }

    private Optional<Observation> read(
            String cluster, Set<ResourceKind> kinds, Set<ResourceId> ours, Map<ResourceId, Optional<Live>> fresh) {
        ResourceId id = new ResourceId(ResourceKind.CLUSTER, cluster);
        Optional<Live> itself =
                fresh.containsKey(id) ? fresh.get(id) : ports.eks().describe(cluster, id);
        if (itself.isEmpty()) {
            return Optional.empty();
        }
        Observation shell = new Observation(id, new TreeMap<>(Map.of(id, itself.get())));
        Predicate<ResourceKind> readable =
                kind -> kind != ResourceKind.CLUSTER && (kind != ResourceKind.ACCESS || shell.hasAccessEntries());
        Map<ResourceId, Supplier<Optional<Live>>> readers = new TreeMap<>();
        ports.readAll(
                        kinds.stream().filter(readable).toList(),
                        kind -> ports.eks().list(cluster, kind))
                .forEach(readers::putAll);
        // A list can lag, and what we own must not be taken for gone on its word alone.
        ours.stream()
                .filter(each -> readable.test(each.kind()))
                .forEach(each -> readers.putIfAbsent(each, () -> ports.eks().describe(cluster, each)));
        readers.keySet().removeAll(fresh.keySet());
        Map<ResourceId, Optional<Live>> readings = new TreeMap<>(fresh);
        ports.readAll(
                        readers.entrySet(),
                        reader -> Map.entry(reader.getKey(), reader.getValue().get()))
                .forEach(each -> readings.put(each.getKey(), each.getValue()));
        return Optional.of(shell.with(readings));
    }
}
