package eksreconciler.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.demo.stack.Cluster;
import eksreconciler.demo.stack.Deployment;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.runner.Checkout;
import eksreconciler.simulator.Activity;
import eksreconciler.spec.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Updates a stack from an earlier release to this checkout in the middle of a roll. docs/contributing.md has the command. */
@EnabledIfSystemProperty(named = "eksr.earlier", matches = ".+")
class StackUpdateIT extends EndToEnd {
    private static final String STACK = "earlier";
    private static final String JAR = "functions/target/eks-reconciler.jar";
    private static final String SPEC = """
            nodegroups:
              - {name: canary, launchTemplate: {name: updated, version: '%1$d'}}
              - {name: workers, launchTemplate: {name: updated, version: '%1$d'}, rollAfter: [canary]}
            """;

    @TempDir
    Path folder;

    @Test
    void aRollUnderWayAndOneThatWaitsBehindItAreEachSentOnce() throws Exception {
        Path earlier = Path.of(System.getProperty("eksr.earlier"));
        assertThat(earlier.resolve(JAR))
                .as("-Deksr.earlier must be the absolute path of an unpacked release or a built checkout")
                .isAbsolute()
                .exists();
        Cluster cluster = cluster("updated");
        cluster.launchTemplate("updated");
        Deployment stack = deploy(earlier);
        assertThat(stack.result(apply(stack, cluster, 1)).outcome()).isEqualTo(Outcome.CONVERGED);
        cluster.prolong(Activity.NODEGROUP_ROLL, "canary");
        String execution = apply(stack, cluster, 2);
        cluster.awaitUpdates(1);

        deploy(Checkout.root());

        assertThat(cloud.simulator().runningUpdates(cluster.name())).hasSize(1);
        assertThat(rolled(cluster)).containsExactly("canary");
        cluster.finishWork();
        Result result = stack.result(execution);
        assertThat(result.outcome()).as(result.text()).isEqualTo(Outcome.CONVERGED);
        assertThat(steps(result)).containsExactly("roll nodegroup/canary", "roll nodegroup/workers");
        assertThat(rolled(cluster)).containsExactly("canary", "workers");
        assertThat(cluster.groups())
                .extracting(group -> cluster.group(group).launchTemplate().version())
                .containsExactly("2", "2");

        // A new execution, under the new definition, still owns the groups.
        cloud.simulator().setDurationOf(Activity.NODEGROUP_ROLL, cluster.name(), "canary", Duration.ofSeconds(3));
        assertThat(steps(stack.result(apply(stack, cluster, 1))))
                .containsExactly("roll nodegroup/canary", "roll nodegroup/workers");
    }

    private static String apply(Deployment stack, Cluster cluster, int version) {
        return stack.start(Map.of("spec", cluster.spec(SPEC.formatted(version))));
    }

    private static List<String> rolled(Cluster cluster) {
        return cluster.calls().stream()
                .filter(call -> call.operation().equals("UpdateNodegroupVersion"))
                .map(call -> call.request().path("nodegroupName").asText())
                .toList();
    }

    /** Also checks that the release's code and definition are now the stack's, which LocalStack does not guarantee. */
    private Deployment deploy(Path release) throws IOException, NoSuchAlgorithmException {
        // SAM asks the internet for its newest version unless it believes that it just has.
        Files.writeString(
                folder.resolve("metadata.json"),
                "{\"lastVersionCheck\": " + Instant.now().getEpochSecond() + "}");
        String command = "deploy -t template.yaml --stack-name " + STACK + " --s3-bucket eks-reconciler-artifacts"
                + " --capabilities CAPABILITY_IAM --parameter-overrides AllowedClusters=updated SweepMinutes=60"
                + " PassableRoleArns=" + Cluster.ROLES + "nodes";
        cloud.shell()
                .in(release)
                .with(Map.of("__SAM_CLI_APP_DIR", folder.toString(), "SAM_CLI_POLL_DELAY", "1"))
                .run(Tools.sam(), command.split(" "))
                .orFail();
        Deployment stack = new Deployment(cloud.aws(), STACK);

        byte[] digest = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(release.resolve(JAR)));
        for (String function : List.of("ReconcileFunction", "ApplyFunction", "TriggerFunction")) {
            String query = "lambda get-function-configuration --query CodeSha256 --output text --function-name ";
            assertThat(cloud.shell()
                            .run(Tools.aws(), (query + stack.physicalId(function)).split(" "))
                            .orFail()
                            .stdout()
                            .strip())
                    .as("the code of " + function)
                    .isEqualTo(Base64.getEncoder().encodeToString(digest));
        }
        String definition = cloud.aws()
                .sfn()
                .describeStateMachine(request -> request.stateMachineArn(stack.output("StateMachineArn")))
                .definition();
        assertThat(withoutArns(definition))
                .isEqualTo(withoutArns(Files.readString(release.resolve("statemachine/reconcile.asl.json"))));
        return stack;
    }

    private static JsonNode withoutArns(String definition) {
        return Json.read(definition.replaceAll("\"Resource\": *\"[^\"]*\"", "\"Resource\": \"\""), JsonNode.class);
    }
}
