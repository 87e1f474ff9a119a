package eksreconciler.docs;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.Action;
import eksreconciler.run.port.Telemetry;
import eksreconciler.runner.Checkout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The pages on operations and findings name everything that an operator can be shown. */
class OperationsPageTest {
    /** Capitals with an underscore anywhere, or one capital word as a finding's first argument or a constant. */
    private static final Pattern CODE = Pattern.compile(
            "\"([A-Z]+(?:_[A-Z]+)+)\"|(?:(?:error|warning|note|problem|Unreadable|rejected|failed)\\(\\s*|String [A-Z_]+ = )\"([A-Z]{4,})\"");
    /** These hold AWS's words and environment variables, and make no findings. */
    private static final Pattern NO_FINDINGS = Pattern.compile(".*/eksreconciler/(aws|lambda|plan/live)/.*");

    private static final Pattern NOT_A_CODE =
            Pattern.compile("(EKSR|AWS_(?!ERROR)).*|NO_COLOR|TIMED_OUT|[A-Z_]*(ROLLBACK|COMPLETE|IN_PROGRESS)[A-Z_]*");

    private final String page = read(Checkout.root().resolve("docs/operations.md"))
            + read(Checkout.root().resolve("docs/findings.md"));
    private final String template = read(Checkout.root().resolve("template.yaml"));

    @Test
    void explainsEveryFindingCode() throws IOException {
        String schema =
                read(Checkout.root().resolve("functions/src/main/resources/eksreconciler/spec/spec.schema.json"));
        Set<String> codes = new TreeSet<>();
        for (String module : List.of("functions", "cli")) {
            try (Stream<Path> files = Files.walk(Checkout.root().resolve(module + "/src/main/java"))) {
                files.filter(file -> Files.isRegularFile(file)
                                && !NO_FINDINGS.matcher(file.toUri().toString()).matches())
                        .flatMap(file -> CODE.matcher(read(file)).results())
                        .map(match -> Objects.requireNonNullElse(match.group(1), match.group(2)))
                        .filter(code -> !NOT_A_CODE.matcher(code).matches() && !schema.contains('"' + code + '"'))
                        .filter(code -> !template.contains(" " + code + ": "))
                        .forEach(codes::add);
            }
        }
        assertThat(codes).contains("DRIFT_LEFT", "PAUSED", "SYNTAX", "USAGE");
        Stream.of(Action.values()).forEach(action -> codes.add(action.lineage().name() + "_FAILED"));

        assertThat(missing(codes.stream())).isEmpty();
    }

    @Test
    void explainsEveryAlarmAndMetric() {
        List<String> alarms = Pattern.compile("(\\w+):\\s+Type: AWS::CloudWatch::Alarm")
                .matcher(template)
                .results()
                .map(match -> match.group(1))
                .toList();

        assertThat(alarms).isNotEmpty();
        assertThat(missing(Stream.concat(
                        alarms.stream(), Stream.of(Telemetry.Metric.values()).map(Enum::name))))
                .isEmpty();
    }

    /** The names that stand in the first column of no table. */
    private List<String> missing(Stream<String> names) {
        return names.filter(name -> !Pattern.compile("(?m)^\\|[^|\\n]*`" + name + "`")
                        .matcher(page)
                        .find())
                .toList();
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
