package eksreconciler.simulator;

import eksreconciler.simulator.wire.SdkJson;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.SdkResponse;

/**
 * One call as AWS saw it. A call whose reply was lost is accepted all the same.
 *
 * @param service the IAM prefix: eks, ec2, iam or ssm
 * @param mutation whether the operation is a write, accepted or not
 * @param replay whether the answer came from an earlier call with the same token
 */
public record Call(
        Instant time,
        String caller,
        String service,
        String operation,
        SdkRequest request,
        @Nullable SdkResponse response,
        @Nullable AwsServiceException refusal,
        boolean mutation,
        boolean replay) {

    public boolean accepted() {
        return refusal == null;
    }

    /** Whether this call changed EKS. */
    public boolean landed() {
        return mutation && accepted() && !replay;
    }

    public Optional<String> token() {
        return request.getValueForField("clientRequestToken", String.class);
    }

    public Optional<String> cluster() {
        return service.equals("eks")
                ? request.getValueForField("clusterName", String.class)
                        .or(() -> request.getValueForField("name", String.class))
                : Optional.empty();
    }

    public JournalEntry toEntry() {
        return new JournalEntry(
                time,
                caller,
                service,
                operation,
                SdkJson.write(request),
                refusal == null ? null : refusal.awsErrorDetails().errorCode(),
                refusal == null ? null : refusal.awsErrorDetails().errorMessage(),
                mutation,
                replay);
    }
}
