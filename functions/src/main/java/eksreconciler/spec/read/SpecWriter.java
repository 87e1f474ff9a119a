package eksreconciler.spec.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.spec.Json;
import eksreconciler.spec.Spec;
import java.util.List;
import java.util.Map;

/** Writes a spec as a person would, in a form that reads back equal. */
public final class SpecWriter {
    private SpecWriter() {}

    public static String yaml(Spec spec) {
        ObjectNode tidy = JsonNodeFactory.instance.objectNode();
        for (Map.Entry<String, JsonNode> field : Json.MAPPER.valueToTree(spec).properties()) {
            JsonNode value = field.getValue();
            if (field.getKey().equals("nodegroups") && value.size() > 1) {
                ObjectNode defaults = takeShared(
                        value.valueStream().map(ObjectNode.class::cast).toList());
                if (!defaults.isEmpty()) {
                    tidy.set("nodegroupDefaults", defaults);
                }
            }
            // An empty logging list turns all logs off. The other empty sections say nothing.
            if (value.isValueNode() || !value.isEmpty() || field.getKey().equals("logging")) {
                tidy.set(field.getKey(), value);
            }
        }
        return YamlText.of(tidy);
    }

    /** Moves the fields on which all groups agree out of them. */
    private static ObjectNode takeShared(List<ObjectNode> groups) {
        ObjectNode shared = JsonNodeFactory.instance.objectNode();
        for (Map.Entry<String, JsonNode> field : groups.get(0).deepCopy().properties()) {
            String key = field.getKey();
            if (!key.equals("name")
                    && !key.equals("rollAfter")
                    && groups.stream().allMatch(group -> field.getValue().equals(group.get(key)))) {
                shared.set(key, field.getValue());
                groups.forEach(group -> group.remove(key));
            }
        }
        return shared;
    }
}
