package eksreconciler.cli;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.cli.backend.Backend;
import eksreconciler.cli.term.Host;
import eksreconciler.cli.term.Screen;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.spec.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.exception.SdkClientException;

class EksrTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final List<Backend.Target> connections = new ArrayList<>();
    private OutputStream stdout = out;
    private String stdin = "";
    private RuntimeException trouble = SdkClientException.create("x", new ConnectException("Connection refused"));

    @Test
    void putsAnErrorIntoTheMarkdownComment() {
        assertThat(run("plan -f - --format markdown")).isEqualTo(3);
        assertThat(text(out)).startsWith("### Rejected plan").contains("**error** `UNREACHABLE`");

        assertThat(run("plan --approve nonsense --format=markdown")).isEqualTo(3);
        assertThat(text(out)).contains("**error** `USAGE`");
    }

    @Test
    void validatesWithoutAws() {
        stdin = "cluster: prod\naddons: [{name: coredns}]";

        assertThat(run("validate -f -")).isZero();
        assertThat(text(out)).isEqualTo("The spec for prod is valid, and declares 1 resource.\n");
        assertThat(connections).isEmpty();
    }

    @Test
    void pointsAtTheLineOfAMistake() {
        stdin = "cluster: prod\naddon: []";

        assertThat(run("validate -f -")).isEqualTo(3);
        assertThat(text(out)).startsWith("<stdin>:2: error UNKNOWN_KEY").contains("'addons'");
    }

    @Test
    void convertsToStandardOutputAndWarnsOnStandardError() {
        stdin = "kind: ClusterConfig\nmetadata: {name: prod, region: eu-west-1}\niam: {withOIDC: true}";

        assertThat(run("convert -f - --region us-east-1")).isZero();
        assertThat(text(out)).isEqualTo("cluster: prod\n");
        assertThat(text(err)).contains("<stdin>:3: warning", "withOIDC");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "| Name a command",
                "statsu | Did you mean status?",
                "plan | --file",
                "plan -f x --format html | --format",
                "plan -f x --approve adpot:* | 'adpot' is not one of the verbs",
                "plan -f x --no-stack --stack a | contradict",
                "apply -f x --expect-plan= | --expect-plan",
                "status arn:aws:eks:r:1:cluster/a | give the name, not the ARN",
                "status --follow | needs a cluster",
                "history prod --since soon | not an age",
                "validate -f missing.yaml | Cannot read missing.yaml: there is no such file.",
                "validate -f . | Cannot read .",
                "help nothing | no command 'nothing'",
                "demo | ./eksr in a checkout",
                "status | Cannot reach AWS: Connection refused."
            })
    void rejectsInOneLineAndAlsoAsJson(String arguments, String expected) {
        String command = Objects.toString(arguments, "");

        assertThat(run(command)).isEqualTo(3);
        assertThat(text(err)).startsWith("eksr: ").contains(expected).hasLineCount(1);
        assertThat(text(out)).isEmpty();

        assertThat(run(command + " --json")).isEqualTo(3);
        assertThat(Json.read(text(out), Result.class).outcome()).isEqualTo(Outcome.REJECTED);
    }

    @Test
    void takesTheCommonOptionsOnEitherSideOfTheCommand() {
        run("--stack plan --region r status --profile p");
        run("status --stack plan --region r --profile p");

        assertThat(connections).hasSize(2).containsOnly(new Backend.Target("plan", "r", "p", false));
    }

    @Test
    void reportsABugWithoutAStackTrace() {
        trouble = new IllegalStateException("two\nlines");

        assertThat(run("status")).isEqualTo(1);
        assertThat(text(err)).contains("two lines", "EKSR_DEBUG").hasLineCount(1);
    }

    @Test
    void failsWhenItsOutputIsLost() {
        stdout = new OutputStream() {
            @Override
            public void write(int any) throws IOException {
                throw new IOException("No space left on device");
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                write(0);
            }
        };

        assertThat(run("schema")).isEqualTo(1);
        assertThat(text(err)).contains("Cannot write to standard output");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "validate",
                "plan",
                "apply",
                "status",
                "history",
                "reconcile",
                "pause",
                "resume",
                "export",
                "convert",
                "forget",
                "schema",
                "completion",
                "demo",
                "local"
            })
    void listsExplainsAndCompletes(String command) {
        assertThat(run("--help")).isZero();
        assertThat(text(out)).contains("\n  " + command + " ");

        assertThat(run(command + " --help")).isZero();
        assertThat(text(out).split("Examples:")[1]).contains("eksr " + command);

        assertThat(run("completion")).isZero();
        assertThat(text(out)).contains("_picocli_eksr_" + command);
    }

    private int run(String arguments) {
        out.reset();
        err.reset();
        Host host = new Host(
                new ByteArrayInputStream(stdin.getBytes(StandardCharsets.UTF_8)),
                new Screen(stdout, false, Map.of()),
                new Screen(err, false, Map.of()),
                false,
                Map.of(),
                InstantSource.fixed(Instant.EPOCH),
                duration -> false);
        return new Eksr(host, target -> {
                    connections.add(target);
                    throw trouble;
                })
                .run(arguments.isBlank() ? new String[0] : arguments.strip().split(" "));
    }

    private static String text(ByteArrayOutputStream bytes) {
        return bytes.toString(StandardCharsets.UTF_8);
    }
}
