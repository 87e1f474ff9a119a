package eksreconciler.cli.export;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.kind.nodegroup.NodegroupKind;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Observation;
import eksreconciler.run.Observer;
import eksreconciler.run.Ports;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.Spec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import software.amazon.awssdk.services.eks.EksClient;

/** Writes down a live cluster as a spec that changes nothing but our own tags when it is applied with adopt:*. */
public final class Exporter {
    public record Export(Spec spec, List<Finding> findings) {}

    private final Ports ports;
    private final Observation live;
    private final Map<ResourceId, ResourceRecord> records;
    private final List<Finding> findings = new ArrayList<>();

    private Exporter(Ports ports, Observation live, Ledger ledger) {
        this.ports = ports;
        this.live = live;
        this.records = ledger.records();
        ledger.get(Slot.SPEC)
                .ifPresent(stored -> findings.add(Finding.note(
                        "ALREADY_MANAGED",
                        live.clusterId(),
                        "The stack holds a spec for this cluster, whose policy, rollAfter and aliases EKS does not know.",
                        "Copy them over before you apply this one in its place.")));
    }

    /** Empty if there is no such cluster. */
    public static Optional<Export> export(Ports ports, EksClient eks, String cluster) {
        return new Observer(ports)
                .read(cluster, EnumSet.allOf(ResourceKind.class))
                .map(live -> new Exporter(ports, live, ports.load(cluster)).export(eks));
    }

    private Export export(EksClient eks) {
        ObjectNode draft = Declarations.cluster(live.cluster());
        Map<ResourceId, ObjectNode> parts = new HashMap<>();
        SortedMap<ResourceId, Live> chosen = choose();
        chosen.forEach((id, resource) -> parts.put(id, declare(draft, id, resource)));
        findings.addAll(Pruning.prune(draft, parts));
        ports.readAll(
                        chosen.values(),
                        new CloudFormationOwners(eks, live.clusterId().name())::check)
                .forEach(owned -> owned.ifPresent(findings::add));
        return new Export(Json.MAPPER.convertValue(draft, Spec.class), findings);
    }

    private ObjectNode declare(ObjectNode draft, ResourceId id, Live resource) {
        return switch (id.kind()) {
            case CLUSTER -> draft;
            case ACCESS -> append(draft, "accessEntries", Declarations.accessEntry(resource));
            case PODIDENTITY -> append(draft, "podIdentityAssociations", Declarations.podIdentity(resource));
            case ADDON -> append(draft, "addons", Declarations.addon(resource));
            case NODEGROUP ->
                append(
                        draft,
                        "nodegroups",
                        Declarations.nodegroup(
                                resource, id.name(), live.version().toString()));
        };
    }

    /** By name in the spec. If several groups have one name, as during a replacement, the newest that we own wins. */
    private SortedMap<ResourceId, Live> choose() {
        SortedMap<ResourceId, Live> chosen = new TreeMap<>();
        List<Live> candidates = live.resources().values().stream()
                .filter(resource -> record(resource).isPresent() || !madeByAws(resource))
                .sorted(Comparator.comparing((Live resource) -> record(resource).isPresent())
                        .thenComparing(Live::createdAt)
                        .reversed())
                .toList();
        for (Live resource : candidates) {
            ResourceId id =
                    record(resource).map(ResourceRecord::declaredAs).orElseGet(() -> NodegroupKind.specName(resource));
            boolean doomed = resource.failed() || resource.is(Live.DELETING);
            if (doomed && record(resource).isEmpty() && !id.is(ResourceKind.CLUSTER)) {
                findings.add(Pruning.leftOut(
                        id, "Left out, as it is " + resource.status() + " and adopting it would set off a repair."));
            } else if (chosen.putIfAbsent(id, resource) != null) {
                findings.add(Finding.warning(
                        "LEFT_OUT",
                        resource.id(),
                        "Left out, as the name " + id.name() + " stands for a successor.",
                        "Finish the replacement, then export again."));
            } else if (resource.busy()) {
                findings.add(Finding.warning(
                        "CHANGING",
                        id,
                        "It is " + resource.status() + ", so these values may be about to change.",
                        "Export again once it is ACTIVE."));
            }
        }
        return chosen;
    }

    private Optional<ResourceRecord> record(Live resource) {
        return Optional.ofNullable(records.get(resource.id()))
                .filter(record -> record.owns(resource, ports.settings().installation()));
    }

    private boolean madeByAws(Live resource) {
        if (resource.id().is(ResourceKind.ADDON)) {
            return "true".equals(resource.fields().get(Field.GUARD_DUTY_TAG));
        }
        if (!resource.id().is(ResourceKind.ACCESS)) {
            return resource.fields().has(Field.OWNING_ADDON);
        }
        String principal = resource.id().name();
        String type = resource.fields().text(Field.TYPE);
        boolean forGroup = live.all(ResourceKind.NODEGROUP).stream()
                .anyMatch(group -> principal.equals(group.fields().get(Field.NODE_ROLE)));
        // EC2 is the type of Auto Mode's nodes.
        return forGroup
                || type.equals("EC2")
                || type.equals("FARGATE_LINUX")
                || principal.contains(":role/aws-service-role/");
    }

    private static ObjectNode append(ObjectNode draft, String list, ObjectNode item) {
        draft.withArrayProperty(list).add(item);
        return item;
    }
}
