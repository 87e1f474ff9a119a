package eksreconciler.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.demo.stack.Cluster;
import eksreconciler.demo.stack.Inbox;
import eksreconciler.demo.stack.Wait;
import eksreconciler.spec.Json;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.AddonStatus;
import software.amazon.awssdk.services.eventbridge.model.PutEventsRequestEntry;
import software.amazon.awssdk.services.sfn.model.ExecutionStatus;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

class EventsIT extends EndToEnd {
    @Test
    void aDeletedAddonComesBack() {
        Cluster cluster = cluster("vandal");
        cluster.converge("addons: [{name: kube-proxy}]");
        String original = cluster.addon("kube-proxy").addonArn();

        cluster.eks().deleteAddon(request -> request.clusterName(cluster.name()).addonName("kube-proxy"));

        awaitRepair(cluster);
        assertThat(cluster.addon("kube-proxy").addonArn()).isNotEqualTo(original);
        assertThat(cluster.addon("kube-proxy").status()).isEqualTo(AddonStatus.ACTIVE);
        assertThat(cluster.writes()).containsExactly("CreateAddon", "CreateAddon");
    }

    @Test
    void aThousandEventsStartAHandfulOfExecutionsAndOneRepair() {
        Cluster cluster = cluster("storm");
        cluster.converge("nodegroups: [{name: workers, labels: {team: data}}]");
        List<PutEventsRequestEntry> batch =
                IntStream.range(0, 10).mapToObj(this::eventAboutStorm).toList();

        for (int sent = 0; sent < 1000; sent += batch.size()) {
            if (sent == 200) {
                cluster.setLabel("workers", "team", "web");
            }
            assertThat(cloud.aws()
                            .events()
                            .putEvents(request -> request.entries(batch))
                            .failedEntryCount())
                    .isZero();
        }

        awaitRepair(cluster);
        cloud.deployment()
                .awaitNoMessages(
                        QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES,
                        QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE);
        Wait.until(
                "no execution runs",
                () -> cloud.deployment().executions(cluster.name()).stream()
                        .noneMatch(execution -> execution.status() == ExecutionStatus.RUNNING));
        assertThat(cloud.deployment().executions(cluster.name())).hasSizeBetween(1, 5);
        assertThat(cluster.writes()).containsExactly("CreateNodegroup", "UpdateNodegroupConfig");
        assertThat(cluster.group("workers").labels()).containsEntry("team", "data");
    }

    @Test
    void malformedEventsReachTheDeadLetterQueue() {
        Inbox deadLetters = new Inbox(cloud.aws(), cloud.deployment().physicalId("DeadLetters"));
        List<String> bodies = List.of("{\"source\": \"aws.eks\", \"detail\":", "{\"source\": \"com.example\"}");

        bodies.forEach(body -> cloud.aws()
                .sqs()
                .sendMessage(request ->
                        request.queueUrl(cloud.deployment().physicalId("Queue")).messageBody(body)));

        Wait.until("both are dead letters", () -> deadLetters.received().containsAll(bodies));
        assertThat(deadLetters.received()).containsOnlyElementsOf(bodies);
    }

    /** Mostly someone else's calls, with a refused one and one of our own among each ten. */
    private PutEventsRequestEntry eventAboutStorm(int index) {
        ObjectNode detail = Json.MAPPER
                .createObjectNode()
                .put("eventSource", "eks.amazonaws.com")
                .put("eventName", "UpdateNodegroupConfig")
                .put("eventTime", Instant.now().minusSeconds(index * 7L % 10).toString());
        detail.putObject("requestParameters").put("name", "storm").put("nodegroupName", "workers");
        String role = index == 0 ? cloud.deployment().physicalId("ApplyRole") : "admin";
        detail.putObject("userIdentity").put("arn", "arn:aws:sts::000000000000:assumed-role/" + role + "/session");
        if (index == 1) {
            detail.put("errorCode", "ResourceInUseException");
        }
        return PutEventsRequestEntry.builder()
                .source("aws.eks")
                .detailType("AWS API Call via CloudTrail")
                .detail(detail.toString())
                .build();
    }

    private void awaitRepair(Cluster cluster) {
        cloud.awaitNotification(cluster.name(), "drift repaired");
    }
}
