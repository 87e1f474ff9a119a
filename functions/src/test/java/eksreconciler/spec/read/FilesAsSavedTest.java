package eksreconciler.spec.read;

import static eksreconciler.spec.read.Samples.FULL;
import static eksreconciler.spec.read.Samples.only;
import static eksreconciler.spec.read.Samples.spec;
import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.spec.Json;
import eksreconciler.spec.ParsedSpec;
import eksreconciler.spec.Spec;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilesAsSavedTest {
    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void readsEveryUnicodeEncodingAndLineEnding(String encoding) {
        for (String mark : List.of("", "\uFEFF")) {
            for (String end : List.of("\n", "\r\n", "\r")) {
                byte[] file = (mark + FULL.replace("\n", end)).getBytes(Charset.forName(encoding));

                assertThat(SpecReader.read(file).spec()).contains(spec(FULL));
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            // ours;{"cluster": "a"}                                      | 1 | // ours
            {;  // ours: prod;  "cluster": "a";}                          | 2 | // ours: prod
            {;  "cluster": "a", // ours;}                                 | 2 | // ours
            {"$schema": "https://x/*",;/* ours;*/ "cluster": "a"}         | 2 | /* ours
            {"cluster": "a", "logging": [;// "audit",;"api"]}             | 2 | // "audit",
            {"cluster": "a"};/* ours */                                   | 2 | /* ours */
            {;  // ours;  "cluster": "a";  "logging": []}                 | 2 | // ours
            {;# ours;"cluster";: "a"}                                     | 2 | # ours
            // ours;cluster: a                                            | 1 | // ours
            cluster: a;// ours;logging: []                                | 2 | // ours
            """)
    void namesACommentThatItCannotRead(String text, int line, String comment) {
        ParsedSpec parsed = SpecReader.read(text.replace(';', '\n'));

        assertThat(only(parsed, "SYNTAX", "The comment '" + comment + "'").line())
                .isEqualTo(line);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\n  # ours // all of it\n  \"cluster\": \"a\"\n}",
                "{\"cluster\": \"a\", \"x-note\": \"\\\" // /* #\",}",
                "{\"cluster\": a, x-link: https://example.com/*}"
            })
    void readsWhatYamlAllowsAndOnlyLooksLikeSuchAComment(String text) {
        assertThat(SpecReader.read(text).spec()).contains(spec("cluster: a"));
    }

    @Test
    void takesALegacyEncodingInACommentButNotInAValue() {
        assertThat(SpecReader.read(("# Zürich\n" + FULL).getBytes(StandardCharsets.ISO_8859_1))
                        .spec())
                .contains(spec(FULL));
        byte[] file = "cluster: a\naddons:\n- {name: a, tags: {site: Zürich}}".getBytes(StandardCharsets.ISO_8859_1);
        assertThat(only(SpecReader.read(file), "ENCODING", "Save the file as UTF-8")
                        .line())
                .isEqualTo(3);
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            cluster: prod       | ---;# ours;cluster: prod # here
            3f9a1c"]            | 3f9a1c"];---;
            "1.30"              | 1.30
            "1.10"              | 1.10
            "true"              | true
            minSize: 2          | minSize: "2"
            maxSize: 20         | maxSize: 20.0
            NO_SCHEDULE         | NoSchedule
            Mode: API           | Mode: api
            controllerManager   | controller-manager
            AL2023_x86_64_STANDARD | AL2023_X86_64_STANDARD
            $Latest             | $LATEST
            version: default    | version: Default
            autoPatch: true     | autoPatch: yes
            [Sat]               | [saturday]
            "02:00"             | 2:00
            [m6i.large]         | [m6i.large, " m6i.large"]
            Arn: null           | Arn: ~
            - name: coredns     | -;  - name: coredns;    tags:;    podIdentityAssociations:;      -
            nodegroups:         | x-a: &a {name: other, releaseVersion: latest};nodegroups:
            cluster: prod       | x-a: &a {cluster: prod, version: "1.29"};x-b: &b {cluster: other};<<: [*a, *b]
            """)
    void readsAnotherSpellingAsTheCleanFile(String clean, String other) {
        assertThat(FULL).contains(clean);

        assertThat(spec(FULL.replace(clean, other.replace(';', '\n')))).isEqualTo(spec(FULL));
    }

    @Test
    void readsJsonIndentedWithTabsAndKeepsItsZeros() {
        String json = Json.write(spec(FULL))
                .replace(",\"", ",\n\t\"")
                .replace("\"1.30\"", "1.30")
                .replace("/", "\\/");

        assertThat(spec(json)).isEqualTo(spec(FULL));
    }

    @Test
    void refusesWhatPassesALimit() {
        String laughs = IntStream.range(1, 30)
                .mapToObj(i -> "x-%d: &a%d [*a%d, *a%<d, *a%<d, *a%<d]\n".formatted(i, i, i - 1))
                .collect(Collectors.joining("", "x-0: &a0 ha\n", ""));
        String ladder = IntStream.range(1, 100)
                .mapToObj(i -> "x-%d: &a%d [*a%d]\n".formatted(i, i, i - 1))
                .collect(Collectors.joining("", "x-0: &a0 ha\n", ""));
        String groups =
                IntStream.range(0, 3000).mapToObj(i -> "- name: g" + i + "\n").collect(Collectors.joining());

        only(SpecReader.read(new byte[Limits.FILE_BYTES + 1]), "TOO_LARGE", "1 MiB");
        only(SpecReader.read(laughs), "TOO_LARGE", "aliases");
        only(
                SpecReader.read("a: &a " + "b".repeat(100_000) + "\nc: [" + "*a ,".repeat(11) + "]"),
                "TOO_LARGE",
                "expand to more than 1 MiB");
        only(SpecReader.read("a: [" + "1,".repeat(40_000) + "]"), "TOO_LARGE", "40,000 values");
        only(SpecReader.read("{\"a\": [" + "1,".repeat(40_000) + "1]}"), "TOO_LARGE", "40,000 values");
        only(SpecReader.read(ladder), "TOO_DEEP", "64");
        only(SpecReader.read("[".repeat(500_000)), "TOO_DEEP", "64");
        only(SpecReader.read("{\"a\":".repeat(100_000)), "TOO_DEEP", "64");
        only(SpecReader.read("cluster: " + "é".repeat(110_000)), "TOO_LARGE", "200 KiB as compact JSON.");
        only(
                SpecReader.read(
                        "cluster: a\nnodegroupDefaults: {tags: {a: " + "b".repeat(200) + "}}\nnodegroups:\n" + groups),
                "TOO_LARGE",
                "merged in");
    }

    @Test
    void doesNotCountCommentsAndAnchorSectionsTowardsTheSpecLimit() {
        assertThat(spec("# " + "a".repeat(300_000) + "\nx-notes: " + "b".repeat(300_000) + "\ncluster: a"))
                .isEqualTo(Spec.empty("a"));
    }
}
