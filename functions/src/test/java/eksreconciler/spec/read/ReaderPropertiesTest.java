package eksreconciler.spec.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.spec.Json;
import eksreconciler.spec.ParsedSpec;
import eksreconciler.spec.Spec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class ReaderPropertiesTest {
    private static final List<String> AWKWARD = List.of(
            "",
            " ",
            "~",
            "null",
            "no",
            "1.30",
            "1e3",
            "0x1F",
            "010",
            "-",
            "- ",
            "<<",
            ": ",
            "a: b",
            "a:",
            " #",
            "*a",
            "&a ",
            "!",
            "!!",
            "%",
            "[",
            "]",
            "{",
            "}",
            "{}",
            "[]",
            ",",
            "\"",
            "'",
            "\\",
            "\"\\U",
            "\n",
            "a\nb\n",
            "a\n b",
            "a \nb\n\n",
            "\r",
            "\t",
            "---",
            "? ",
            "|",
            "\u0085",
            "\u2028",
            "\uFEFF",
            "😀",
            "9".repeat(30));

    @Property(seed = "1", tries = 300)
    void anyBytesGiveFindings(@ForAll byte[] file) {
        assertThat(SpecReader.read(file).findings()).isNotEmpty();
    }

    @Property(seed = "2", tries = 2000)
    void aDamagedFileGivesAnErrorOrASpecThatCanBeStored(
            @ForAll @IntRange(max = 100_000) int at,
            @ForAll @IntRange(max = 12) int cut,
            @ForAll("awkward") String insert) {
        int start = at % Samples.FULL.length();
        String text = new StringBuilder(Samples.FULL)
                .replace(start, start + cut, insert)
                .toString();

        assertExplainedOrStorable(SpecReader.read(text));
    }

    @Property(seed = "3", tries = 1000)
    void anyValueInAnyPlaceGivesAnErrorOrASpecThatCanBeStored(
            @ForAll @IntRange(max = 1000) int place,
            @ForAll @IntRange(max = 1000) int key,
            @ForAll("values") Object value) {
        JsonNode tree = Json.MAPPER.valueToTree(Samples.spec(Samples.FULL));
        List<JsonNode> maps = maps(tree).toList();
        ObjectNode map = (ObjectNode) maps.get(place % maps.size());
        map.set(List.copyOf(map.properties()).get(key % map.size()).getKey(), Json.MAPPER.valueToTree(value));

        assertExplainedOrStorable(SpecReader.read(tree));
    }

    @Property(seed = "4", tries = 500)
    void whatIsWrittenReadsBackEqual(
            @ForAll("groups") List<Map<String, Object>> groups, @ForAll("values") Object values) {
        List<Map<String, Object>> named = new ArrayList<>();
        for (Map<String, Object> group : groups) {
            Map<String, Object> copy = new HashMap<>(group);
            copy.put("name", String.valueOf(named.size()));
            named.add(copy);
        }
        Map<String, Object> addon = Map.of("name", "a", "configurationValues", Map.of("v", values));

        assertReadsBack(Json.MAPPER.convertValue(
                Map.of("cluster", "true", "nodegroups", named, "addons", List.of(addon)), Spec.class));
    }

    @Provide
    Arbitrary<String> awkward() {
        return Arbitraries.oneOf(
                Arbitraries.of(AWKWARD),
                Arbitraries.of(AWKWARD).list().ofMaxSize(3).map(parts -> String.join("", parts)),
                Arbitraries.strings().ofMaxLength(4));
    }

    @Provide
    Arbitrary<Object> values() {
        Arbitrary<Object> scalars = Arbitraries.oneOf(
                awkward(), Arbitraries.integers(), Arbitraries.doubles(), Arbitraries.of(true, false, 1L << 40));
        return Arbitraries.recursive(
                () -> scalars,
                inner -> Arbitraries.<Object>oneOf(
                        inner.list().ofMaxSize(3),
                        Arbitraries.maps(awkward(), inner).ofMaxSize(3)),
                0,
                2);
    }

    @Provide
    Arbitrary<List<Map<String, Object>>> groups() {
        Arbitrary<Map<String, String>> labels = Arbitraries.maps(
                        Arbitraries.of("on", "1", "a.b/c"), Arbitraries.of("1.10", "null", "x"))
                .ofMaxSize(2);
        Arbitrary<Map<String, String>> tags =
                Arbitraries.maps(Arbitraries.of("<<", "a b"), awkward()).ofMaxSize(1);
        Arbitrary<Map<String, Integer>> sizes =
                Arbitraries.of(Map.of("minSize", 1), Map.of("maxSize", 3), Map.of("minSize", 1, "maxSize", 3));
        return Combinators.combine(labels, tags, sizes, Arbitraries.of("1.30", "1.33"))
                .as((l, t, s, v) -> Map.<String, Object>of("labels", l, "tags", t, "scalingConfig", s, "version", v))
                .list()
                .ofMaxSize(3);
    }

    private static Stream<JsonNode> maps(JsonNode node) {
        return Stream.concat(
                Stream.of(node).filter(JsonNode::isObject), node.valueStream().flatMap(ReaderPropertiesTest::maps));
    }

    private static void assertExplainedOrStorable(ParsedSpec parsed) {
        if (parsed.valid()) {
            assertReadsBack(parsed.spec().orElseThrow());
        } else {
            assertThat(parsed.findings())
                    .anyMatch(finding -> finding.blocks() && !finding.fix().isBlank());
        }
        assertThat(parsed.findings())
                .noneMatch(
                        finding -> (finding.message() + finding.fix()).chars().anyMatch(Character::isISOControl));
    }

    private static void assertReadsBack(Spec spec) {
        String json = Json.write(spec);
        assertThat(Json.read(json, Spec.class)).isEqualTo(spec);
        assertThat(SpecReader.read(Json.read(json, JsonNode.class)).spec()).contains(spec);
        assertThat(Samples.spec(json)).isEqualTo(spec);
        assertThat(Samples.spec(SpecWriter.yaml(spec))).isEqualTo(spec);
    }
}
