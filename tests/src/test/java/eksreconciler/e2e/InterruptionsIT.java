package eksreconciler.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.demo.stack.Cluster;
import eksreconciler.demo.stack.Shell;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.simulator.Activity;
import eksreconciler.simulator.JournalEntry;
import eksreconciler.spec.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import software.amazon.awssdk.services.sfn.model.ExecutionListItem;
import software.amazon.awssdk.services.sfn.model.ExecutionStatus;

/** These disturb the whole stack, so they run alone and one after the other. */
@Isolated
class InterruptionsIT extends EndToEnd {
    private static final String SPEC = "nodegroups: [{name: workers, launchTemplate: {name: %s, version: '%d'}}]";

    private boolean updated;

    @AfterEach
    void restore() {
        if (updated) {
            cloud.update("HandOverEvents=12000");
        }
    }

    @Test
    void aFunctionKilledBetweenItsCallAndTheAnswerLosesNothing() throws IOException {
        Cluster cluster = readyToRoll("killed");
        cloud.simulator().holdReplies("UpdateNodegroupVersion", Duration.ofMinutes(10), 1);
        String execution = cluster.start(SPEC.formatted("killed", 2));
        cluster.awaitUpdates(1);

        List<JsonNode> sending = jvms().stream()
                .filter(jvm -> jvm.path("function").asText().startsWith("eks-reconciler-ApplyFunction"))
                .filter(jvm -> jvm.hasNonNull("requestId"))
                .toList();
        assertThat(sending).hasSize(1);
        ProcessHandle.of(sending.get(0).path("pid").asLong()).orElseThrow().destroyForcibly();
        cluster.finishWork();

        assertThat(cloud.deployment().result(execution).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(Files.readAllLines(functions().resolve("invocations.jsonl")))
                .filteredOn(
                        line -> line.contains(sending.get(0).path("requestId").asText()))
                .singleElement()
                .asString()
                .contains("\"crash\"");
        assertRolledOnce(cluster);
    }

    /** The update lowers the limit on history, so a hand-over also shows that the run met the new functions. */
    @Test
    void aRollOutlivesAStackUpdateAndAHandOverAndTheCliFollowsItToTheEnd() {
        Cluster cluster = readyToRoll("relay");
        Shell.Job apply =
                cloud.shell().startEksr("apply", "-f", cluster.save(SPEC.formatted("relay", 2)), "--yes", "--json");
        cluster.awaitUpdates(1);
        ExecutionListItem first = cloud.deployment().executions(cluster.name()).stream()
                .filter(execution -> execution.name().contains("-apply-"))
                .findFirst()
                .orElseThrow();

        updated = true;
        cloud.update("HandOverEvents=60");

        Result handedOver = cloud.deployment().result(first.executionArn());
        assertThat(handedOver.outcome()).isEqualTo(Outcome.SUPERSEDED);
        assertThat(handedOver.continuedIn()).contains("relay-continued-");
        assertThat(cloud.simulator().runningUpdates(cluster.name())).hasSize(1);
        cluster.finishWork();

        assertThat(steps(assertOutcome(apply.await(), Outcome.CONVERGED))).containsExactly("roll nodegroup/workers");
        assertThat(cloud.deployment().executions(cluster.name()))
                .extracting(ExecutionListItem::status)
                .doesNotContain(ExecutionStatus.FAILED);
        assertRolledOnce(cluster);
    }

    private Cluster readyToRoll(String name) {
        Cluster cluster = cluster(name);
        cluster.launchTemplate(name);
        cluster.converge(SPEC.formatted(name, 1));
        cluster.prolong(Activity.NODEGROUP_ROLL, "workers");
        return cluster;
    }

    private static void assertRolledOnce(Cluster cluster) {
        assertThat(cluster.calls())
                .filteredOn(JournalEntry::landed)
                .extracting(JournalEntry::operation)
                .containsExactly("CreateNodegroup", "UpdateNodegroupVersion");
        assertThat(cluster.group("workers").launchTemplate().version()).isEqualTo("2");
    }

    private Path functions() {
        return cloud.shell().folder().resolve("eksr-functions");
    }

    private List<JsonNode> jvms() throws IOException {
        List<JsonNode> records = new ArrayList<>();
        try (Stream<Path> files = Files.list(functions().resolve("jvms"))) {
            for (Path file : files.toList()) {
                records.add(Json.read(Files.readString(file), JsonNode.class));
            }
        }
        return records;
    }
}
