package eksreconciler.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.demo.stack.Output;
import eksreconciler.demo.stack.Shell;
import eksreconciler.runner.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a newcomer meets first. */
class FirstStepsIT extends EndToEnd {
    @Test
    void everyExampleAppliesAsItIsToTheSeededCluster() throws IOException {
        List<Path> examples;
        try (Stream<Path> files = Files.list(Checkout.root().resolve("examples"))) {
            examples = files.filter(Files::isRegularFile).sorted().toList();
        }

        assertThat(examples).isNotEmpty();
        for (Path example : examples) {
            Output applied = eksr("apply", "-f", example.toString(), "--yes", "--json");
            assertThat(applied.exitCode()).as("%s %s", example, applied).isZero();
            assertThat(applied.result().steps()).as(example.toString()).isNotEmpty();
            cloud.simulator().recreateCluster("demo");
        }
    }

    @Test
    void missingCredentialsRegionAndStackEachGetOneLineThatSaysWhatToDo() {
        assertOneLine(
                cloud.shell().without("AWS_(SECRET_)?ACCESS_KEY.*").eksr("status", "demo"), "credentials", "--profile");
        assertOneLine(cloud.shell().without("AWS_(DEFAULT_)?REGION").eksr("status", "demo"), "Region", "--region");
        assertOneLine(eksr("status", "demo", "--stack", "absent"), "absent", "--stack");
    }

    /** The repository is made from the working tree, so that this tests what is about to be committed. */
    @Test
    void theLauncherBuildsAndRunsInACloneMadeByUrl(@TempDir Path folder) {
        Shell shell = Shell.withoutAws(folder)
                .without("GIT_.*")
                .with(Map.of("GIT_CONFIG_GLOBAL", "/dev/null", "GIT_CONFIG_NOSYSTEM", "1"));
        Shell origin = shell.in(Checkout.root())
                .with(Map.of(
                        "GIT_DIR", folder.resolve("origin").toString(),
                        "GIT_WORK_TREE", Checkout.root().toString()));
        origin.run("git", "init").orFail();
        origin.run("git", "add", "--all").orFail();
        origin.run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "All")
                .orFail();
        shell.run("git", "clone", "file://" + folder.resolve("origin"), "my clone")
                .orFail();
        Shell clone = shell.in(folder.resolve("my clone"));

        Output first = clone.run("./eksr", "validate", "-f", "examples/basic.yaml", "--json")
                .orFail();
        assertThat(first.stderr()).contains("Building cli");
        assertThat(first.result().cluster()).isEqualTo("demo");

        assertThat(clone.run("./eksr", "--version").orFail().stderr()).doesNotContain("Building");
        assertThat(clone.run("git", "status", "--porcelain").orFail().stdout()).isEmpty();
    }

    private static void assertOneLine(Output output, String... words) {
        assertThat(output.exitCode()).as(output.toString()).isEqualTo(3);
        assertThat(output.text().lines()).singleElement().asString().contains(words);
    }
}
