package eksreconciler.simulator.wire;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;

/** An HTTP response with a JSON body. */
record Reply(int status, Map<String, String> headers, String body) {
    static Reply of(int status, Object json) {
        return new Reply(status, Map.of("Content-Type", "application/json"), json.toString());
    }

    static Reply refusal(AwsServiceException refusal) {
        AwsErrorDetails details = refusal.awsErrorDetails();
        return new Reply(
                refusal.statusCode(),
                Map.of("Content-Type", "application/json", "x-amzn-errortype", details.errorCode()),
                JsonNodeFactory.instance
                        .objectNode()
                        .put("message", details.errorMessage())
                        .toString());
    }

    byte[] bytes() {
        return body.getBytes(StandardCharsets.UTF_8);
    }
}
