package eksreconciler.spec.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.SpecificationVersion;
import eksreconciler.spec.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

/** A place in the spec's JSON Schema, with references followed. */
public final class SpecSchema {
    private static final JsonNode DEFINITION = load();
    static final SpecSchema ROOT = new SpecSchema(DEFINITION);
    static final Validator VALIDATOR = new Validator(DEFINITION, SpecificationVersion.DRAFT_7);

    private final JsonNode node;
    private final String name;

    private SpecSchema(JsonNode start) {
        JsonNode target = start;
        String reference = "";
        while (target.has("$ref")) {
            reference = target.get("$ref").asText();
            target = DEFINITION.at(reference.substring(1));
        }
        this.node = target;
        this.name = reference.substring(reference.lastIndexOf('/') + 1);
    }

    /** The schema as editors take it. */
    public static String text() {
        try (InputStream in = SpecSchema.class.getResourceAsStream("/eksreconciler/spec/spec.schema.json")) {
            return new String(Objects.requireNonNull(in).readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static JsonNode load() {
        return Json.read(text(), JsonNode.class);
    }

    /** Whether a reference to this definition led here. */
    boolean is(String definition) {
        return name.equals(definition);
    }

    boolean allows(String type) {
        return Validator.texts(node.path("type")).contains(type);
    }

    boolean has(String keyword) {
        return node.has(keyword);
    }

    /** A map such as labels, whose keys the user picks. */
    boolean hasFreeKeys() {
        return node.path("additionalProperties").isObject();
    }

    SpecSchema field(String key) {
        return new SpecSchema(
                hasFreeKeys()
                        ? node.path("additionalProperties")
                        : node.path("properties").path(key));
    }

    SpecSchema item() {
        return new SpecSchema(node.path("items"));
    }

    /** All the values of a closed set, or the known ones of an open set. */
    List<String> words() {
        return Validator.texts(node.path(has("enum") ? "enum" : "examples"));
    }
}
