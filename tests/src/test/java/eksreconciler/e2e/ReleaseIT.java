package eksreconciler.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.demo.stack.Cluster;
import eksreconciler.demo.stack.Deployment;
import eksreconciler.demo.stack.Shell;
import eksreconciler.demo.stack.Wait;
import eksreconciler.plan.Action;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.result.StepView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The release archive, away from the checkout and with no Maven. */
class ReleaseIT extends EndToEnd {
    private static final String SPEC = "nodegroups: [{name: workers, labels: {team: %s}}]";

    @TempDir
    Path folder;

    @Test
    void itDeploysWithPlainSamAndASecondStackCarriesOnFromTheFirstOnesTable() throws IOException {
        Shell shell = unpack();
        Cluster cluster = cluster("shipped");

        Deployment first = deploy(shell, "first");
        first.disableRule("Sweep");
        assertThat(steps(apply(shell, "first", cluster, "data"))).containsExactly("create nodegroup/workers");

        Deployment second = deploy(shell, "second", "ExistingTableName=" + first.output("TableName"));
        assertThat(second.output("TableName")).isEqualTo(first.output("TableName"));
        Result carriedOn = apply(shell, "second", cluster, "web");
        assertThat(carriedOn.generation()).isEqualTo(2);
        assertThat(carriedOn.steps()).extracting(StepView::action).doesNotContain(Action.ADOPT, Action.CREATE);
        assertThat(cluster.group("workers").labels()).containsEntry("team", "web");

        // Neither stack hears events, so only the schedule can bring this repair.
        cluster.setLabel("workers", "team", "ml");
        Wait.until(
                "the sweep has repaired the label",
                () -> Collections.frequency(cluster.writes(), "UpdateNodegroupConfig") == 2);
        second.disableRule("Sweep");
        assertThat(second.executions(cluster.name()))
                .anyMatch(execution -> execution.name().contains("-sweep-"));
        Wait.until("the label is back", () -> cluster.group("workers").labels().equals(Map.of("team", "web")));
    }

    private Shell unpack() throws IOException {
        String archive =
                Shell.withoutAws(folder).eksr("release").orFail().stdout().strip();
        Path home = Files.createDirectory(folder.resolve("unpacked here"));
        cloud.shell()
                .in(home)
                .run("tar", "-xzf", archive, "--strip-components=1")
                .orFail();

        Path programs = Files.createDirectory(folder.resolve("bin"));
        for (String program : List.of("dirname", "find")) {
            String found = cloud.shell()
                    .run("/bin/sh", "-c", "command -v " + program)
                    .orFail()
                    .stdout();
            Files.createSymbolicLink(programs.resolve(program), Path.of(found.strip()));
        }
        // SAM asks the internet for its newest version unless it believes that it just has.
        Files.writeString(
                folder.resolve("metadata.json"),
                "{\"lastVersionCheck\": " + Instant.now().getEpochSecond() + "}");
        return cloud.shell()
                .in(home)
                .without("MVN")
                .with(Map.of(
                        "PATH", programs.toString(),
                        "JAVA_HOME", System.getProperty("java.home"),
                        "__SAM_CLI_APP_DIR", folder.toString(),
                        "SAM_CLI_POLL_DELAY", "1"));
    }

    private Deployment deploy(Shell shell, String name, String... parameters) {
        String command = "deploy --stack-name " + name + " --s3-bucket eks-reconciler-artifacts"
                + " --capabilities CAPABILITY_IAM --parameter-overrides AllowedClusters=shipped SweepMinutes=1"
                + " PassableRoleArns=" + Cluster.ROLES + "nodes " + String.join(" ", parameters);
        shell.run(Tools.sam(), command.split(" ")).orFail();
        Deployment deployment = new Deployment(cloud.aws(), name);
        deployment.disableRule("EksEvents");
        return deployment;
    }

    private Result apply(Shell shell, String stack, Cluster cluster, String team) {
        Path file = cloud.shell().folder().resolve(cluster.save(SPEC.formatted(team)));
        return assertOutcome(
                shell.run("./eksr", "apply", "-f", file.toString(), "--stack", stack, "--yes", "--json"),
                Outcome.CONVERGED);
    }
}
