package eksreconciler.spec.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.spec.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationSchemaTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://json-schema.org/draft-04/schema#",
                "http://json-schema.org/draft-06/schema#",
                "https://json-schema.org/draft-07/schema",
                "https://json-schema.org/draft/2019-09/schema",
                "https://json-schema.org/draft/2020-12/schema",
                "http://json-schema.org/schema#"
            })
    void namesEachFieldThatTheAddonWouldRefuse(String draft) {
        String schema = """
                {"$schema": "%s", "$ref": "#/definitions/Cni", "definitions": {
                  "Cni": {"type": "object", "properties": {"env": {"$ref": "#/definitions/Env"}}},
                  "Env": {"additionalProperties": false, "properties": {
                    "WARM_IP_TARGET": {"type": "string", "format": "integer"}, "MTU": {"type": "string"}}}}}
                """.formatted(draft);

        assertThat(ConfigurationSchema.check(schema, values("env: {MTU: '9001'}")))
                .contains(List.of());
        assertThat(ConfigurationSchema.check(schema, values("env: {MTU: 9001, WARM_IP_TARGT: '1'}"))
                        .orElseThrow())
                .map(violation -> violation.field() + ": " + violation.fix())
                .containsExactlyInAnyOrder(
                        "env.MTU: Put it in quotes: \"9001\".", "env.WARM_IP_TARGT: Did you mean 'WARM_IP_TARGET'?");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{",
                "[]",
                "{\"$ref\": \"#\"}",
                "{\"$ref\": \"#/nowhere\"}",
                "{\"$ref\": \"classpath:eksreconciler/spec/spec.schema.json\"}"
            })
    void givesNoVerdictOnASchemaThatCannotBeUsed(String schema) {
        assertThat(ConfigurationSchema.check(schema, values("a: 1"))).isEmpty();
    }

    @Test
    void loadsNothingFromDisk(@TempDir Path folder) throws IOException {
        Path other = Files.writeString(folder.resolve("other.json"), "{}");

        assertThat(ConfigurationSchema.check(
                        Json.write(Map.of("$ref", other.toUri().toString())), values("a: 1")))
                .isEmpty();
    }

    @Test
    void readsTheEchoByMeaning() {
        assertThat(values(" {\"b\": [1.5, null], \"a\": {\"x\": true}}\n"))
                .isEqualTo(values("a:\n  x: true\nb: [1.50, ~]"));
        assertThat(values("a: 1")).isNotEqualTo(values("a: '1'"));
        assertThat(values(" \n")).isEmpty();
        assertThat(SpecReader.values("[1]")).isEmpty();
        assertThat(SpecReader.values("{")).isEmpty();
    }

    private static JsonNode values(String text) {
        return SpecReader.values(text).orElseThrow();
    }
}
