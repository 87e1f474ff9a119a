package eksreconciler.spec.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Error;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.path.NodePath;
import eksreconciler.spec.rules.Quoted;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Checks a tree against a JSON Schema, in plain words. Nothing is ever loaded from a URL, a file or the class path. */
final class Validator {
    private final JsonNode definition;
    private final Schema schema;

    Validator(JsonNode definition, SpecificationVersion draft) {
        SchemaRegistryConfig config = SchemaRegistryConfig.builder()
                .preloadSchema(false)
                .formatAssertionsEnabled(false)
                .locale(Locale.ENGLISH)
                .build();
        this.definition = definition;
        this.schema = SchemaRegistry.withDefaultDialect(
                        draft,
                        registry -> registry.schemaRegistryConfig(config)
                                .schemaLoader(loader -> loader.allow(iri -> false)))
                .getSchema(definition);
    }

    List<PathFinding> check(JsonNode tree) {
        return schema.validate(tree).stream()
                .limit(Limits.SCHEMA_PROBLEMS)
                .map(this::explain)
                .distinct()
                .toList();
    }

    static List<String> texts(JsonNode oneOrMany) {
        return oneOrMany.isArray()
                ? oneOrMany.valueStream().map(JsonNode::asText).toList()
                : oneOrMany.isTextual() ? List.of(oneOrMany.asText()) : List.of();
    }

    private PathFinding explain(Error error) {
        List<String> path = steps(error.getInstanceLocation());
        JsonNode value = error.getInstanceNode();
        JsonNode limit = error.getSchemaNode();
        String subject = PathFinding.subject(path);
        String is = subject + " is " + describe(value);
        return switch (String.valueOf(error.getKeyword())) {
            case "additionalProperties" -> unknownKey(path, error.getProperty(), owner(error));
            case "required" ->
                PathFinding.error(
                        PathFinding.below(path, error.getProperty()),
                        "MISSING_KEY",
                        "The key " + Quoted.of(error.getProperty()) + " is missing or has no value.",
                        ("Add it. "
                                        + referent(owner(error)
                                                        .path("properties")
                                                        .path(error.getProperty()))
                                                .path("description")
                                                .asText())
                                .strip());
            case "type" -> wrongType(path, value, texts(limit));
            case "enum" ->
                invalid(
                        path,
                        is + ", which is not one of " + Suggestions.choices(texts(limit)) + ".",
                        Suggestions.didYouMean(value.asText(), texts(limit)).orElse("Write one of these."));
            case "pattern" ->
                invalid(
                        path,
                        is + ", which does not have the right form.",
                        owner(error).path("patternErrorMessage").asText("It must match " + limit.asText()));
            case "minimum" -> invalid(path, is + ", which is too low.", "The minimum is " + limit.asText() + ".");
            case "maximum" -> invalid(path, is + ", which is too high.", "The maximum is " + limit.asText() + ".");
            case "minLength" ->
                invalid(path, is + ", which is too short.", "Give it a length of at least " + limit.asText() + ".");
            case "maxLength" ->
                invalid(
                        path,
                        subject + " has " + value.asText().length() + " characters.",
                        "Use at most " + limit.asText() + ".");
            case "minItems" ->
                invalid(
                        path,
                        subject + " has " + value.size() + " items.",
                        "List at least " + limit.asText() + ", or leave the key out.");
            case "maxItems" ->
                invalid(path, subject + " has " + value.size() + " items.", "List at most " + limit.asText() + ".");
            default ->
                invalid(path, subject + " " + Quoted.escape(error.getMessage()) + ".", "Change it to suit the schema.");
        };
    }

    private static PathFinding invalid(List<String> path, String message, String fix) {
        return PathFinding.error(path, "INVALID_VALUE", message, fix);
    }

    private PathFinding unknownKey(List<String> path, String key, JsonNode owner) {
        List<String> known = new ArrayList<>();
        owner.path("properties").fieldNames().forEachRemaining(known::add);
        known.remove("$schema");
        String fix = known.stream()
                .filter(each -> referent(owner.path("properties").path(each))
                        .path("properties")
                        .has(key))
                .findFirst()
                .map(parent -> "It belongs under " + Quoted.of(parent) + ".")
                .or(() -> Suggestions.didYouMean(key, known))
                .orElse(
                        known.isEmpty()
                                ? "Remove it."
                                : "Remove it or check its indentation. The keys here are " + Suggestions.choices(known)
                                        + ".");
        return PathFinding.error(
                PathFinding.below(path, key), "UNKNOWN_KEY", "The key " + Quoted.of(key) + " is not known here.", fix);
    }

    private static PathFinding wrongType(List<String> path, JsonNode value, List<String> types) {
        String wanted = types.stream().map(Validator::typeName).collect(Collectors.joining(" or "));
        String fix = "Write " + wanted + ".";
        if (types.contains("array")) {
            fix = "Put the items in [ ], or start each with '- '.";
        } else if (types.contains("object")) {
            fix = "Write 'key: value' pairs, with a space after each ':' and no '- ' before them.";
        } else if (types.contains("string") && value.isValueNode() && !value.isNull()) {
            fix = "Put it in quotes: \"" + value.asText() + "\".";
        }
        return PathFinding.error(
                path,
                "WRONG_TYPE",
                PathFinding.subject(path) + " must be " + wanted + ", but is " + describe(value) + ".",
                fix);
    }

    private static String typeName(String type) {
        return switch (type) {
            case "object" -> "a map";
            case "array" -> "a list";
            case "string" -> "text";
            case "integer" -> "a whole number";
            case "number" -> "a number";
            case "boolean" -> "true or false";
            default -> type;
        };
    }

    private static String describe(JsonNode value) {
        if (value.isContainerNode()) {
            return value.isArray() ? "a list" : "a map";
        }
        return value.isTextual() ? Quoted.of(value.asText()) : value.asText();
    }

    private JsonNode referent(JsonNode property) {
        String reference = property.path("$ref").asText();
        return reference.startsWith("#/") ? definition.at(reference.substring(1)) : property;
    }

    /** The schema that holds the keyword which failed. */
    private JsonNode owner(Error error) {
        List<String> path = steps(error.getSchemaLocation().getFragment());
        JsonNode node = definition;
        for (String step : path.subList(0, Math.max(0, path.size() - 1))) {
            node = node.isArray() && step.matches("\\d{1,9}") ? node.path(Integer.parseInt(step)) : node.path(step);
        }
        return node;
    }

    private static List<String> steps(NodePath path) {
        return IntStream.range(0, path.getNameCount()).mapToObj(path::getName).toList();
    }
}
