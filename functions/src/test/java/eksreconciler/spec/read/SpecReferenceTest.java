package eksreconciler.spec.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.spec.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SpecReferenceTest {
    @Test
    void theReferenceNamesEveryKeyOfTheSchema() throws IOException {
        List<String> keys = Json.read(SpecSchema.text(), JsonNode.class).findValues("properties").stream()
                .flatMap(SpecReferenceTest::keys)
                .toList();

        assertThat(keys).contains("`cluster`", "`repairAction`");
        assertThat(Files.readString(Path.of("../docs/spec.md"))).contains(keys);
    }

    private static Stream<String> keys(JsonNode properties) {
        return properties
                .propertyStream()
                .flatMap(key -> Stream.concat(
                        Stream.of("`" + key.getKey() + "`"),
                        key.getValue().findValues("properties").stream().flatMap(SpecReferenceTest::keys)));
    }
}
