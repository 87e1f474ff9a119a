package eksreconciler.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.demo.stack.Cluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/** Runs alone, on an empty queue: an earlier drift check could find the change before the event that names its author. */
@Isolated
class AttributionIT extends EndToEnd {
    @Test
    void theNotificationAndTheHistoryNameWhoChangedWhatWasRepaired() {
        String author = "arn:aws:iam::000000000000:root";
        Cluster cluster = cluster("witness");
        cluster.converge("nodegroups: [{name: workers, labels: {team: data}}]");
        cloud.deployment()
                .awaitNoMessages(
                        QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES,
                        QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE,
                        QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_DELAYED);

        cluster.setLabel("workers", "team", "web");

        assertThat(cloud.awaitNotification(cluster.name(), "drift repaired")).contains("changed by " + author);
        assertThat(eksr("history", cluster.name()).orFail().text()).contains(author);
    }
}
