package eksreconciler.simulator;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** An EventBridge event from the source {@code aws.eks}. */
public record Event(String id, Instant time, String detailType, List<String> resources, ObjectNode detail) {
    public static final String SOURCE = "aws.eks";

    /** The event as a target receives it. */
    public String toJson() {
        ObjectNode envelope = JsonNodeFactory.instance
                .objectNode()
                .put("version", "0")
                .put("id", id)
                .put("detail-type", detailType)
                .put("source", SOURCE)
                .put("account", Arns.ACCOUNT)
                .put("time", time.truncatedTo(ChronoUnit.SECONDS).toString())
                .put("region", Arns.REGION);
        resources.forEach(envelope.putArray("resources")::add);
        return envelope.set("detail", detail).toString();
    }
}
