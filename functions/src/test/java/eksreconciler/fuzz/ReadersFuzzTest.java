package eksreconciler.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.run.Request;
import eksreconciler.run.result.Result;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.ParsedSpec;
import eksreconciler.spec.Spec;
import eksreconciler.spec.eksctl.SpecFile;
import eksreconciler.spec.read.SpecReader;
import eksreconciler.spec.read.SpecWriter;
import java.util.List;
import java.util.Optional;

/**
 * No input may make a reader throw, and what it accepts must survive storage. A build replays the inputs in
 * ReadersFuzzTestInputs. To search for more, one target at a time:
 *
 * <pre>JAZZER_FUZZ=1 mvn -Dquick -pl functions test -Dtest='ReadersFuzzTest#spec'</pre>
 */
class ReadersFuzzTest {
    @FuzzTest(maxDuration = "1m")
    void spec(byte[] file) {
        isUsable(SpecReader.read(file));
    }

    @FuzzTest(maxDuration = "1m")
    void eksctl(byte[] file) {
        isUsable(SpecFile.read(file, Optional.of("arn:aws:iam::111122223333:role/nodes"))
                .parsed());
    }

    @FuzzTest(maxDuration = "1m")
    void executionInput(byte[] json) {
        JsonNode input;
        try {
            input = Json.MAPPER.readTree(new String(json, UTF_8));
        } catch (JsonProcessingException e) {
            return; // Step Functions starts no execution with it
        }
        try {
            Request request = Request.parse(input);
            assertThat(request.dryRun())
                    .isEqualTo(input.has("dryRun")
                            && !input.get("dryRun").toString().equals("false"));
            assertThat(request.cluster()).matches(Request::validCluster);
            request.spec().ifPresent(ReadersFuzzTest::isUsable);
        } catch (Request.Invalid e) {
            explainsARejection(e.findings());
        }
    }

    private static void isUsable(ParsedSpec parsed) {
        if (!parsed.valid()) {
            explainsARejection(parsed.findings());
            return;
        }
        Spec spec = parsed.spec().orElseThrow();
        assertThat(Json.write(Json.read(Json.write(spec), Spec.class)))
                .as("once stored")
                .isEqualTo(Json.write(spec));
        ParsedSpec again = SpecReader.read(SpecWriter.yaml(spec));
        assertThat(again.spec()).as("once written: %s", again.findings()).contains(spec);
    }

    private static void explainsARejection(List<Finding> findings) {
        assertThat(findings)
                .anyMatch(Finding::blocks)
                .noneMatch(
                        finding -> finding.message().isBlank() || finding.fix().isBlank());
        Result stored = Json.read(Json.write(Result.rejected(null, findings).fitted()), Result.class);
        assertThat(stored.text()).doesNotContainPattern("[\\p{Cc}&&[^\\n]]");
    }
}
