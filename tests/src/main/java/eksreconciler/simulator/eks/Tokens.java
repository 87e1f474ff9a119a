package eksreconciler.simulator.eks;

import eksreconciler.simulator.Call;
import eksreconciler.simulator.Quirk;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.SdkResponse;
import software.amazon.awssdk.services.eks.model.Update;

/** Idempotency: a token is remembered per cluster and operation, whatever the other parameters. */
final class Tokens {
    private Tokens() {}

    /** The earlier answer to this token, with its update as it stands now. */
    static @Nullable SdkResponse replay(Cloud cloud, String operation, SdkRequest request) {
        String token =
                request.getValueForField("clientRequestToken", String.class).orElse(null);
        if (token == null) {
            return null;
        }
        Refusals.require(
                token.length() >= 33 && token.length() <= 126,
                "The client request token parameter must be between 33 and 126 characters.");
        ClusterState cluster = request.getValueForField("clusterName", String.class)
                .or(() -> request.getValueForField("name", String.class))
                .map(cloud.states::get)
                .orElse(null);
        if (cluster == null || cloud.has(Quirk.TOKENS_IGNORED)) {
            return null;
        }
        ClusterState.Answer answer = cluster.answersByToken.get(operation + token);
        Duration lifetime = cloud.has(Quirk.TOKENS_EXPIRE_EARLY) ? Duration.ofMinutes(10) : Duration.ofDays(1);
        if (answer == null || answer.time().plus(lifetime).isBefore(cloud.now())) {
            return null;
        }
        return answer.response()
                .getValueForField("update", Update.class)
                .map(update -> with(answer.response(), cluster.updatesById.getOrDefault(update.id(), update)))
                .orElse(answer.response());
    }

    static void remember(Cloud cloud, Call call) {
        call.token()
                .ifPresent(token -> call.cluster()
                        .map(cloud.states::get)
                        .ifPresent(cluster -> cluster.answersByToken.put(
                                call.operation() + token,
                                new ClusterState.Answer(call.time(), Objects.requireNonNull(call.response())))));
    }

    private static SdkResponse with(SdkResponse response, Update update) {
        SdkResponse.Builder builder = response.toBuilder();
        response.sdkFields().stream()
                .filter(field -> field.memberName().equals("update"))
                .forEach(field -> field.set(builder, update));
        return builder.build();
    }
}
