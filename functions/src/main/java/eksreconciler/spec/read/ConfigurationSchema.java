package eksreconciler.spec.read;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.SpecificationVersion;
import eksreconciler.spec.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks an add-on's {@code configurationValues} against the schema that EKS publishes for that add-on. */
public final class ConfigurationSchema {
    /** The field is dotted, and below {@code configurationValues}, such as {@code env.WARM_IP_TARGET}. */
    public record Violation(String field, String message, String fix) {}

    private ConfigurationSchema() {}

    /** Empty if the schema cannot be used, as when it is malformed or refers to another document. */
    public static Optional<List<Violation>> check(String schemaJson, JsonNode values) {
        try {
            if (!(Json.MAPPER.readTree(schemaJson) instanceof ObjectNode schema)) {
                return Optional.empty();
            }
            // Publishers spell the drafts' URLs in several ways, and the library would try to load an odd one.
            SpecificationVersion draft = draft(schema.path("$schema").asText());
            schema.remove("$schema");
            return Optional.of(new Validator(schema, draft)
                    .check(values).stream()
                            .map(problem ->
                                    new Violation(String.join(".", problem.path()), problem.message(), problem.fix()))
                            .toList());
        } catch (JsonProcessingException | RuntimeException | StackOverflowError unusable) {
            // The overflow comes from a schema whose references go round in a circle.
            return Optional.empty();
        }
    }

    private static SpecificationVersion draft(String url) {
        return Map.of(
                        "draft-04", SpecificationVersion.DRAFT_4,
                        "draft-06", SpecificationVersion.DRAFT_6,
                        "2019-09", SpecificationVersion.DRAFT_2019_09,
                        "2020-12", SpecificationVersion.DRAFT_2020_12)
                .entrySet()
                .stream()
                .filter(draft -> url.contains(draft.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(SpecificationVersion.DRAFT_7);
    }
}
