package eksreconciler.plan;

import eksreconciler.plan.live.Catalog;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Observation;
import eksreconciler.spec.Internal;
import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.Spec;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The planner's whole input: the spec, a read of EKS, the stored records and the time.
 *
 *
 * @param records by the resource's name in EKS
 *
 * @param assumed the steps that a preview assumes to be done
 */
public record World(
        Generation generation,
        Observation live,
        Map<ResourceId, ResourceRecord> records,
        Consent consent,
        Stance stance,
        Installation installation,
        Catalog catalog,
        Instant now,
        List<Step> assumed) {
    public Spec spec() {
        return generation.spec();
    }

    public String cluster() {
        return spec().cluster();
    }

    public Spec previousSpec() {
        return stance.request().map(Stance.Request::previous).orElse(spec());
    }

    /** Where the control plane ends up. It is never rolled back. */
    public KubernetesVersion finalVersion() {
        KubernetesVersion declared = spec().version();
        return declared != null && declared.after(live.version()) ? declared : live.version();
    }

    public Optional<String> pin(String key) {
        return Optional.ofNullable(generation.pins().get(key));
    }

    public ResourceRecord record(ResourceId target) {
        return Objects.requireNonNullElseGet(records.get(target), () -> ResourceRecord.blank(target, target));
    }

    /** The spec names its cluster, so that needs no adoption. */
    public boolean owns(Live resource) {
        return resource.id().is(ResourceKind.CLUSTER) || record(resource.id()).owns(resource, installation);
    }

    /** The spec's name for a resource. */
    public ResourceId nameOf(Live resource) {
        return owns(resource) ? record(resource.id()).declaredAs() : resource.id();
    }

    public List<Live> owned(ResourceKind kind) {
        return live.all(kind).stream().filter(this::owns).toList();
    }

    /** Whether the read of a resource can be relied on: nothing is changing it, and it is not from before our last write. */
    @Internal
    public boolean settled(ResourceId target) {
        return record(target).operation() == null && readIsReliable(target);
    }

    /** The same, but ignoring an open operation of ours that does not show in EKS. */
    boolean readIsReliable(ResourceId target) {
        return live.find(target).filter(Live::busy).isEmpty() && !StaleReads.distrusted(record(target), this);
    }

    /** Whether a disruptive step would start now if nothing held it back. In a preview, each one would. */
    @Internal
    public boolean mayDisrupt() {
        return stance.request().isPresent()
                || (stance.halt().isEmpty() && spec().policy().allowsDisruptionAt(now));
    }

    /** Whether IAM says that an access entry's role does not exist. Users and other accounts' roles cannot be looked up. */
    @Internal
    public boolean principalGone(ResourceId entry) {
        String account = live.cluster().arn().split(":")[4];
        return entry.name().contains(":" + account + ":role/")
                && !entry.name().contains(":role/aws-service-role/")
                && catalog.role(entry.name()).missing();
    }

    public boolean approved(Need need) {
        return consent.granted().contains(consent.grant(need))
                || stance.request()
                        .filter(request ->
                                request.offered().stream().anyMatch(offer -> offer.covers(consent.approval(need))))
                        .isPresent();
    }

    /** The world as it is if every call whose outcome is unknown has arrived, and every read that contradicts our last write is stale. */
    public World withUnseenCalls() {
        Map<ResourceId, ResourceRecord> landed = new TreeMap<>(records);
        Map<ResourceId, Optional<Live>> later = new TreeMap<>();
        records.forEach((id, record) -> {
            Operation open = record.operation();
            if (open != null && open.inDoubt()) {
                landed.put(id, record.with(open.started(new Operation.Start(now, null, null))));
            }
            StaleReads.corrected(record, this).ifPresent(truly -> later.put(id, Optional.of(truly)));
        });
        return new World(generation, live.with(later), landed, consent, stance, installation, catalog, now, assumed);
    }

    public World with(Generation other) {
        return new World(other, live, records, consent, stance, installation, catalog, now, assumed);
    }

    World with(Stance other) {
        return new World(generation, live, records, consent, other, installation, catalog, now, assumed);
    }

    public World with(Consent other) {
        return new World(generation, live, records, other, stance, installation, catalog, now, assumed);
    }

    public World with(Map<ResourceId, ResourceRecord> others) {
        return new World(generation, live, others, consent, stance, installation, catalog, now, assumed);
    }
}
