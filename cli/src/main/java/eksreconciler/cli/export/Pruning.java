package eksreconciler.cli.export;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.read.SpecReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Takes out of a draft whatever the spec's own rules refuse. What is left out is unmanaged, and stays as it is. */
final class Pruning {
    /** A spec may declare only some keys of these maps. Any other value is compared as a whole, so it is removed as a whole. */
    private static final Set<String> PARTIAL = Set.of("labels", "tags", "taints", "accessPolicies");

    private static final Set<String> IDENTITY =
            Set.of("name", "principalArn", "namespace", "serviceAccount", "roleArn");

    private Pruning() {}

    /** {@code parts} are the draft's resources, with the draft itself standing for the cluster. An error that no removal fixes is kept. */
    static List<Finding> prune(ObjectNode draft, Map<ResourceId, ObjectNode> parts) {
        List<Finding> findings = new ArrayList<>();
        while (true) {
            List<Finding> errors = SpecReader.read(draft).findings().stream()
                    .filter(Finding::blocks)
                    .toList();
            // One removal for each resource in each pass, as a removal shifts the items of a list.
            Set<ResourceId> cut = new HashSet<>();
            for (Finding error : errors) {
                ResourceId id = error.resource();
                ObjectNode part = id == null ? null : parts.get(id);
                if (id != null && part != null && !cut.contains(id)) {
                    remove(draft, part, Objects.requireNonNullElse(error.field(), ""))
                            .ifPresent(what -> {
                                cut.add(id);
                                findings.add(leftOut(id, "Left out " + what + ". " + error.message()));
                            });
                }
            }
            if (cut.isEmpty()) {
                errors.forEach(error -> findings.add(Finding.error(
                        error.code(),
                        error.resource(),
                        "As it is, this spec is refused. " + error.message(),
                        error.fix())));
                return findings;
            }
        }
    }

    static Finding leftOut(ResourceId id, String message) {
        return Finding.warning("LEFT_OUT", id, message, "Nothing. It stays as it is in EKS, unmanaged.");
    }

    /** Says what it removed, if anything. */
    @SuppressWarnings("ReferenceEquality") // Equal declarations may stand for different resources.
    private static Optional<String> remove(ObjectNode draft, ObjectNode part, String field) {
        String[] path = field.split("\\.", 2);
        JsonNode value = part.path(path[0]);
        if (value.isMissingNode() || IDENTITY.contains(path[0])) {
            return draft.valueStream().anyMatch(list -> removeItem(list, item -> item == part))
                    ? Optional.of("the resource")
                    : Optional.empty();
        }
        String member = path.length == 2 && PARTIAL.contains(path[0]) ? path[1] : "";
        String index = member.split("\\.", 2)[0];
        if (value instanceof ObjectNode map && map.size() > 1 && map.has(member)) {
            map.remove(member);
        } else if (value instanceof ArrayNode list && list.size() > 1 && index.matches("\\d+")) {
            return Optional.of(path[0] + " " + list.remove(Integer.parseInt(index)));
        } else {
            part.remove(path[0]);
            return Optional.of(path[0]);
        }
        return Optional.of(field);
    }

    private static boolean removeItem(JsonNode list, Predicate<JsonNode> chosen) {
        int before = list.size();
        return list instanceof ArrayNode items && items.removeIf(chosen).size() < before;
    }
}
