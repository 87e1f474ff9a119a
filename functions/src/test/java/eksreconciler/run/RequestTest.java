package eksreconciler.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.spec.Json;
import eksreconciler.spec.read.SpecReader;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'spec': 'cluster: prod', 'by': 'ada', 'approve': null} | APPLY
            {'spec': {'cluster': 'prod'}, 'approve': ['adopt:*']}   | APPLY
            {'cluster': 'prod', 'source': null, 'dryRun': true}     | RECONCILE
            {'cluster': 'prod', 'action': 'pause', 'reason': 'x'}   | PAUSE
            {'cluster': 'prod', 'action': 'continue'}               | CONTINUE
            """)
    void theKeysSayWhatIsAsked(String input, Request.Verb verb) throws Request.Invalid {
        assertThat(parse(input)).extracting(Request::verb, Request::cluster).containsExactly(verb, "prod");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            []                                                      | names neither
            {'by': 'ada'}                                           | names neither
            {'cluster': 'prod', 'dryrun': true}                     | Did you mean 'dryRun'?
            {'cluster': 'prod', 'dryRun': null}                     | not true or false
            {'cluster': 'prod', 'action': 'pause', 'dryRun': true}  | does not go with
            {'cluster': 'prod', 'action': 'pasue'}                  | Did you mean 'pause'?
            {'cluster': 7}                                          | not the name
            {'cluster': 'arn:aws:eks'}                              | not the name
            {'cluster': 'prod', 'approve': 'adopt:*'}               | not a list
            {'cluster': 'prod', 'approve': [7]}                     | '7' is not VERB
            {'cluster': 'prod', 'source': 7}                        | not text
            {'spec': {'cluster': 'prod', 'nodegroup': []}}          | nodegroups
            """)
    void badInputNamesItsCause(String input, String cause) {
        assertThat(catchThrowableOfType(Request.Invalid.class, () -> parse(input))
                        .findings())
                .singleElement()
                .asString()
                .contains(cause);
    }

    @Test
    void textHasALimit() throws Request.Invalid {
        String input = "{'cluster': 'prod', 'source': '%s'}";

        assertThat(parse(input.formatted("x".repeat(500))).source()).hasSize(500);
        assertThatThrownBy(() -> parse(input.formatted("x".repeat(501)))).isInstanceOf(Request.Invalid.class);
    }

    @Test
    void aPlanIsTheDryRunOfItsRequest() throws Request.Invalid {
        assertThat(Request.plan(Request.Verb.FORGET, "prod", List.of()))
                .isEqualTo(parse("{'cluster': 'prod', 'action': 'forget', 'dryRun': true}"));
        assertThat(Request.plan(SpecReader.read("cluster: prod"), List.of()))
                .extracting(Request::verb, Request::cluster, Request::dryRun)
                .containsExactly(Request.Verb.APPLY, "prod", true);
    }

    @Test
    void anExecutionsNameFitsWhateverTheClustersLength() {
        assertThat(ExecutionNames.of("c".repeat(100), "stopped", Instant.EPOCH, "random"))
                .matches("c{40}-stopped-19700101-000000-[0-9a-f]{8}");
    }

    private static Request parse(String input) throws Request.Invalid {
        return Request.parse(Json.read(input.replace('\'', '"'), JsonNode.class));
    }
}
