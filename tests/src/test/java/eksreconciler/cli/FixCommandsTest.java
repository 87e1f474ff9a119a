package eksreconciler.cli;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.runner.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every eksr command that a fix names is run as it is written, and must do what the fix says. */
class FixCommandsTest {
    private static final Pattern LITERAL = Pattern.compile("\"((?:[^\"\\\\\\n]|\\\\.)*+)\"");
    private static final Pattern NAMES_A_COMMAND = Pattern.compile(
            "\\beksr (validate|plan|apply|status|history|reconcile|pause|resume|export|convert|forget|schema|help)\\b");
    private static final Pattern COMMAND =
            Pattern.compile(NAMES_A_COMMAND.pattern() + "(?: (?:prod|CLUSTER|--approve \\S*[^\\s.,)]|--?[a-z-]+))*");

    /** Hints beside a result, which belong to no finding. */
    private static final Set<String> NOT_FIXES = Set.of(
            ". eksr plan and eksr status show them all.",
            "The stack manages no cluster yet. Start with: eksr export CLUSTER > spec.yaml",
            "AWS limits a result's size, so this one is shortened. eksr status shows everything.");

    @ParameterizedTest
    @MethodSource("eksreconciler.cli.FixCases#all")
    void theCommandsInAFixWork(FixCases.Case given) {
        CliHarness cli = new CliHarness();
        String fix = given.fix(cli);
        List<String> commands =
                COMMAND.matcher(fix).results().map(MatchResult::group).toList();
        assertThat(commands).as("commands in: " + fix).isNotEmpty();
        given.mend().accept(cli);

        StringBuilder printed = new StringBuilder();
        for (String command : commands) {
            String arguments =
                    command.substring("eksr ".length()).replace("'", "").replace("CLUSTER", "prod");
            CliHarness.Output output = arguments.endsWith(" -f")
                    ? cli.runOn(FixCases.EKSCTL, arguments.replace(" -f", "").replace("apply", "apply --yes"))
                    : cli.run(arguments);
            assertThat(output.exitCode())
                    .as("%s%n%s%s", command, output.out(), output.err())
                    .isIn(0, 2);
            printed.append(output.out()).append(output.err());
        }

        assertThat(printed).as(fix).containsPattern(given.promise());
    }

    @Test
    void everyFixThatNamesACommandHasACase() throws IOException {
        List<String> fixes =
                FixCases.all().stream().map(each -> each.fix(new CliHarness())).toList();
        Set<String> literals = literalsThatNameACommand();

        assertThat(literals).containsAll(NOT_FIXES).hasSizeGreaterThan(NOT_FIXES.size());
        assertThat(literals)
                .filteredOn(text -> !NOT_FIXES.contains(text) && fixes.stream().noneMatch(fix -> fix.contains(text)))
                .as("texts that no case in FixCases produces")
                .isEmpty();
    }

    private static Set<String> literalsThatNameACommand() throws IOException {
        List<Path> sources = new ArrayList<>();
        for (String module : List.of("functions", "cli")) {
            try (Stream<Path> files = Files.walk(Checkout.root().resolve(module + "/src/main/java"))) {
                files.filter(Files::isRegularFile).forEach(sources::add);
            }
        }
        Set<String> literals = new TreeSet<>();
        for (Path source : sources) {
            LITERAL.matcher(Files.readString(source))
                    .results()
                    .map(match -> match.group(1))
                    // The examples in a command's help are indented.
                    .filter(text -> NAMES_A_COMMAND.matcher(text).find() && !text.startsWith("  "))
                    .forEach(literals::add);
        }
        return literals;
    }
}
