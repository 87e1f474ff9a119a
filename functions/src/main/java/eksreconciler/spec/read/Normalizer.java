package eksreconciler.spec.read;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.spec.rules.Quoted;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Rewrites what people type into what the schema expects, wherever only one meaning is possible, and reports where
 * there are two. What it cannot make sense of it leaves for the validator.
 */
final class Normalizer {
    private final List<PathFinding> problems;

    Normalizer(List<PathFinding> problems) {
        this.problems = problems;
    }

    Source normalize(Source value, SpecSchema schema, List<String> path) {
        if (!schema.has("type")) {
            return value;
        }
        if (value.isNull()) {
            return empty(value, schema, path);
        }
        if (schema.is("configurationValues")) {
            return ConfigurationValues.normalize(value, path, problems);
        }
        if (value.isMap()) {
            return map(value, schema, path);
        }
        return value.isList()
                ? list(value, schema, path)
                : new ScalarNormalizer(schema, path, problems).normalize(value);
    }

    private Source empty(Source value, SpecSchema schema, List<String> path) {
        if (!schema.allows("null")) {
            return Source.ABSENT;
        }
        if (value.text().isEmpty()) {
            problems.add(PathFinding.error(
                    path,
                    "AMBIGUOUS",
                    PathFinding.subject(path) + " has no value, which could mean 'leave it alone' or 'take it away'.",
                    "Remove the key to leave it alone, or write null to take it away."));
        }
        return value;
    }

    private Source map(Source map, SpecSchema schema, List<String> path) {
        Map<String, Source> fields = new LinkedHashMap<>();
        map.fields().forEach((key, value) -> {
            List<String> below = PathFinding.below(path, key);
            Placeholders.find(key)
                    .ifPresent(found -> problems.add(
                            PathFinding.error(below, "PLACEHOLDER", Placeholders.message(found), Placeholders.FIX)));
            if (schema.hasFreeKeys() && value.isNull()) {
                problems.add(PathFinding.error(
                        below,
                        "AMBIGUOUS",
                        Quoted.of(key) + " has no value.",
                        "Give it a value, in quotes if it is empty or the word null, or remove the key."));
                fields.put(key, value);
            } else {
                fields.put(key, normalize(value, schema.field(key), below));
            }
        });
        return unlessEmptied(map, Source.map(map.line(), fields));
    }

    private Source list(Source list, SpecSchema schema, List<String> path) {
        List<Source> items = new ArrayList<>();
        Set<JsonNode> seen = new HashSet<>();
        for (Source item : list.items()) {
            int before = problems.size();
            Source normal = normalize(item, schema.item(), PathFinding.below(path, items.size()));
            if (normal.isAbsent() || (schema.has("uniqueItems") && !seen.add(normal.json()))) {
                problems.subList(before, problems.size()).clear();
            } else {
                items.add(normal);
            }
        }
        return unlessEmptied(list, Source.list(list.line(), items));
    }

    /** {@code []} and {@code {}} mean "none". A list or map of only leftover dashes or empty keys must not be taken to mean that. */
    private static Source unlessEmptied(Source written, Source normal) {
        return normal.children().isEmpty() && !written.children().isEmpty() ? Source.ABSENT : normal;
    }
}
