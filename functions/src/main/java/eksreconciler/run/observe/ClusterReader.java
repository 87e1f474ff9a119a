package eksreconciler.run.observe;

import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Observation;
import eksreconciler.run.port.Target;
import eksreconciler.run.state.Ledger;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.Spec;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads a cluster and its resources from EKS. */
@Internal
public record ClusterReader(Target target) {

    /** Everything of the given kinds. Empty if the cluster does not exist. */
    public Optional<Observation> read(Set<ResourceKind> kinds) {
        return read(kinds, Set.of(), Map.of());
    }

    /**
     * Everything that bears on a spec. Access is read only where it is managed, as it can run to thousands of calls.
     *
     * @param fresh readings just made, which are not made again
     */
    public Optional<Observation> read(Spec spec, Ledger ledger, Map<ResourceId, Optional<Live>> fresh) {
        Set<ResourceId> ours = ledger.records().keySet();
        Set<ResourceKind> kinds = EnumSet.of(ResourceKind.NODEGROUP, ResourceKind.ADDON);
        Stream.concat(spec.declared().stream(), ours.stream()).forEach(id -> kinds.add(id.kind()));
        if (spec.authenticationMode() != null) {
            kinds.add(ResourceKind.ACCESS);
        }
        if (spec.addons().stream().anyMatch(addon -> addon.podIdentityAssociations() != null)) {
            kinds.add(ResourceKind.PODIDENTITY);
        }
        return read(kinds, ours, fresh);
    }

    Map<ResourceId, Optional<Live>> describe(Collection<ResourceId> ids) {
        Map<ResourceId, Optional<Live>> readings = new TreeMap<>();
        target.readAll(ids, id -> Map.entry(id, target.eks().describe(target.name(), id)))
                .forEach(each -> readings.put(each.getKey(), each.getValue()));
        return readings;
    }

    private Optional<Observation> read(
            Set<ResourceKind> kinds, Set<ResourceId> ours, Map<ResourceId, Optional<Live>> fresh) {
        ResourceId id = new ResourceId(ResourceKind.CLUSTER, target.name());
        Optional<Live> cluster =
                fresh.containsKey(id) ? fresh.get(id) : target.eks().describe(target.name(), id);
        if (cluster.isEmpty()) {
            return Optional.empty();
        }
        Observation clusterOnly = new Observation(id, new TreeMap<>(Map.of(id, cluster.get())));
        Predicate<ResourceKind> readable =
                kind -> kind != ResourceKind.CLUSTER && (kind != ResourceKind.ACCESS || clusterOnly.hasAccessEntries());
        Map<ResourceId, Supplier<Optional<Live>>> readers = new TreeMap<>();
        target.readAll(
                        kinds.stream().filter(readable).toList(),
                        kind -> target.eks().list(target.name(), kind))
                .forEach(readers::putAll);
        // A list can lag, so a resource that we own is described even if it is not listed.
        ours.stream()
                .filter(each -> readable.test(each.kind()))
                .forEach(each -> readers.putIfAbsent(each, () -> target.eks().describe(target.name(), each)));
        readers.keySet().removeAll(fresh.keySet());
        Map<ResourceId, Optional<Live>> readings = new TreeMap<>(fresh);
        target.readAll(
                        readers.entrySet(),
                        reader -> Map.entry(reader.getKey(), reader.getValue().get()))
                .forEach(each -> readings.put(each.getKey(), each.getValue()));
        return Optional.of(clusterOnly.with(readings));
    }
}
