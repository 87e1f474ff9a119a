package eksreconciler.plan.live;

import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** One read of a cluster: the cluster and its resources, by their names in EKS. */
public record Observation(ResourceId clusterId, SortedMap<ResourceId, Live> resources) {
    public Observation {
        resources = Collections.unmodifiableSortedMap(resources);
    }

    public Optional<Live> find(ResourceId id) {
        return Optional.ofNullable(resources.get(id));
    }

    public Live cluster() {
        return find(clusterId).orElseThrow();
    }

    public KubernetesVersion version() {
        return cluster().version().orElseThrow();
    }

    public String authenticationMode() {
        return cluster().fields().text(Field.AUTHENTICATION_MODE);
    }

    public boolean hasAccessEntries() {
        return !authenticationMode().equals("CONFIG_MAP");
    }

    public List<Live> all(ResourceKind kind) {
        return resources.tailMap(new ResourceId(kind, "")).values().stream()
                .takeWhile(live -> live.id().is(kind))
                .toList();
    }

    /** Whether some managed group can run pods. */
    public boolean hasNodes() {
        return all(ResourceKind.NODEGROUP).stream()
                .anyMatch(group -> !group.failed() && group.fields().number(Field.DESIRED_SIZE) > 0);
    }

    /** With newer readings; an empty one means that the resource is gone. */
    public Observation with(Map<ResourceId, Optional<Live>> readings) {
        SortedMap<ResourceId, Live> merged = new TreeMap<>(resources);
        readings.forEach((id, reading) -> merged.compute(id, (key, old) -> reading.orElse(null)));
        return new Observation(clusterId, merged);
    }
}
