package eksreconciler.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.cli.Eksr;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.Ledger;
import eksreconciler.runner.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.commons.support.ReflectionSupport;
import picocli.CommandLine;

/** Holds this checkout to the lists of what was released. docs/contributing.md says how to refresh them. */
class CompatibilityTest {
    @ParameterizedTest
    @ValueSource(strings = {"java", "commands", "spec", "stack", "result"})
    void whatWasReleasedIsStillThere(String part) throws IOException {
        Surface current = current(part);
        Path listed = Files.createDirectories(Checkout.root().resolve("tests/target/surface"));
        Files.write(listed.resolve(part + ".txt"), current.lines());

        assertThat(released(part).lines()).isNotEmpty();
        assertThat(current.breaks(released(part)))
                .as("Changes that break users of the release. Keep the old form beside the new one")
                .isEmpty();
    }

    @Test
    void everyNewPublicTypeIsMarkedInternal() throws IOException {
        assertThat(current("java").subjectsAddedSince(released("java")))
                .as("New public types. Make each package-private, or mark it @Internal")
                .isEmpty();
    }

    static Surface current(String part) throws IOException {
        return switch (part) {
            case "java" -> JavaSurface.ofModules(Result.class, Eksr.class);
            case "commands" -> ProductSurface.ofCommands(parser());
            case "spec" ->
                ProductSurface.ofSchema(read("functions/src/main/resources/eksreconciler/spec/spec.schema.json"));
            case "stack" -> ProductSurface.ofTemplate(read("template.yaml"));
            case "result" -> ProductSurface.ofJson(Result.class);
            default -> throw new IllegalArgumentException(part);
        };
    }

    private static Surface released(String part) throws IOException {
        return Surface.of(read("tests/src/test/resources/released/" + part + ".txt")
                .lines()
                // This constant is meant to rise: it names the newest stored format.
                .map(line -> line.replaceFirst("(Ledger \\| static FORMAT: int = )\\d+", "$1" + Ledger.FORMAT))
                .toList());
    }

    /** The parser that eksr itself builds, so that a command which is no longer registered counts as gone. */
    private static CommandLine parser() {
        return (CommandLine) ReflectionSupport.invokeMethod(
                ReflectionSupport.findMethod(Eksr.class, "parser", String[].class)
                        .orElseThrow(),
                new Eksr(null, null),
                (Object) new String[0]);
    }

    private static String read(String file) throws IOException {
        return Files.readString(Checkout.root().resolve(file));
    }
}
