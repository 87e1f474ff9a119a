package eksreconciler.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.demo.stack.Cluster;
import eksreconciler.demo.stack.Wait;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.simulator.Control;
import eksreconciler.spec.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.sfn.model.DescribeExecutionResponse;
import software.amazon.awssdk.services.sfn.model.ExecutionStatus;

/** A person with nothing but the Step Functions console. */
class ConsoleIT extends EndToEnd {
    @Test
    void aDryRunAnApplyAndAStatusEachGiveTheirResult() {
        Cluster cluster = cluster("console");
        Map<String, Object> spec = Map.of(
                "cluster",
                cluster.name(),
                "nodegroups",
                List.of(Map.of("name", "workers", "nodeRole", Cluster.ROLES + "nodes", "subnets", Cluster.SUBNETS)));

        Result preview = run(Map.of("spec", spec, "dryRun", true));
        assertThat(preview.outcome()).isEqualTo(Outcome.PLANNED);
        assertThat(cluster.writes()).isEmpty();

        Result applied = run(Map.of("spec", spec));
        assertThat(applied.outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(steps(applied)).isEqualTo(steps(preview)).containsExactly("create nodegroup/workers");

        Result status = run(Map.of("cluster", cluster.name(), "action", "status"));
        assertThat(status.resources())
                .extracting(view -> view.resource() + " " + view.state())
                .contains("nodegroup/workers MATCHES");
    }

    @Test
    void badInputIsRejectedInWordsAndReplacesNothing() {
        Cluster cluster = cluster("typo");
        cluster.converge(WORKERS);
        String other = cluster.spec("nodegroups: [{name: workers, labels: {a: b}}]");

        Map.<Map<String, ?>, String>of(
                        Map.of("spec", other, "dryrun", true), "Did you mean 'dryRun'?",
                        Map.of("spec", cluster.spec("nodegroup: []")), "'nodegroups'",
                        Map.of("spec", cluster.spec("nodegroups: [{name: workers")), "line",
                        Map.of("spec", "cluster: nowhere"), "nowhere",
                        Map.of("Comment", "Insert your JSON here"), "neither a spec nor a cluster")
                .forEach((input, words) -> assertFails(cloud.deployment().start(input), "REJECTED", words));

        Result stored = run(Map.of("cluster", cluster.name()));
        assertThat(stored.outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(stored.generation()).isEqualTo(1);
        assertThat(cluster.writes()).containsExactly("CreateNodegroup");
    }

    @Test
    void aFailureIsReadableInTheConsoleAndArrivesOnTheTopic() {
        Cluster cluster = cluster("failure");
        cloud.simulator().failNodegroupCreates(cluster.name(), "workers", "NodeCreationFailure", Control.ALWAYS);

        assertFails(cluster.start(WORKERS), "FAILED", "nodegroup/workers", "NodeCreationFailure");

        JsonNode told = Wait.forValue(
                "the topic tells",
                () -> cloud.notifications(cluster.name()).stream().findFirst());
        assertThat(Json.read(told.toString(), Result.class).outcome()).isEqualTo(Outcome.FAILED);
        assertThat(told.path("text").asText()).contains("NodeCreationFailure", "eksr status failure");
    }

    private Result run(Map<String, ?> input) {
        return cloud.deployment().result(cloud.deployment().start(input));
    }

    private void assertFails(String execution, String error, String... words) {
        DescribeExecutionResponse ended = cloud.deployment().await(execution);
        assertThat(ended.status()).isEqualTo(ExecutionStatus.FAILED);
        assertThat(ended.error()).as(ended.cause()).isEqualTo(error);
        assertThat(ended.cause()).contains(words).contains("Fix: ").doesNotContain("Exception", "\tat ");
    }
}
