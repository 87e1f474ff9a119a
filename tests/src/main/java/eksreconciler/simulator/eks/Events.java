package eksreconciler.simulator.eks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Call;
import eksreconciler.simulator.Event;
import eksreconciler.simulator.Quirk;
import eksreconciler.simulator.wire.SdkJson;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.SdkResponse;
import software.amazon.awssdk.services.eks.model.Addon;
import software.amazon.awssdk.services.eks.model.UpdateType;

/** What EKS and CloudTrail put on the default event bus. There is no native event for node groups. */
public final class Events {
    private final Cloud cloud;
    /** Its own source of ids, so that listening changes nothing else. */
    private final Random random;

    private final List<Consumer<Event>> listeners = new ArrayList<>();

    Events(Cloud cloud, Random random) {
        this.cloud = cloud;
        this.random = random;
    }

    public void subscribe(Consumer<Event> listener) {
        listeners.add(listener);
    }

    void cluster(String what, String name, @Nullable UpdateType type) {
        if (isHeard()) {
            ObjectNode detail = JsonNodeFactory.instance.objectNode().put("clusterName", name);
            if (type != null) {
                detail.put("updateType", type.toString());
            }
            emit("EKS Cluster " + what, List.of(Arns.EKS_PREFIX + "cluster/" + name), detail);
        }
    }

    void managedUpdate(String what, String name) {
        if (isHeard()) {
            emit(
                    "EKS Managed Update " + what,
                    List.of(Arns.EKS_PREFIX + "cluster/" + name),
                    JsonNodeFactory.instance
                            .objectNode()
                            .put("schemaVersion", "1.0")
                            .put("eventId", newId()));
        }
    }

    void addon(String what, Addon addon) {
        if (isHeard()) {
            emit(
                    "EKS Addon " + what,
                    List.of(addon.addonArn()),
                    JsonNodeFactory.instance
                            .objectNode()
                            .put("clusterName", addon.clusterName())
                            .put("addonName", addon.addonName())
                            .put("addonVersion", addon.addonVersion()));
        }
    }

    void apiCall(Call call) {
        if (!isHeard() || (!call.accepted() && cloud.has(Quirk.REFUSED_CALLS_EMIT_NO_EVENT))) {
            return;
        }
        ObjectNode detail = JsonNodeFactory.instance
                .objectNode()
                .put("eventVersion", "1.10")
                .put("eventTime", call.time().truncatedTo(ChronoUnit.SECONDS).toString())
                .put("eventSource", "eks.amazonaws.com")
                .put("eventName", call.operation())
                .put("awsRegion", Arns.REGION)
                .put("eventID", newId())
                .put("readOnly", false)
                .put("eventType", "AwsApiCall")
                .put("recipientAccountId", Arns.ACCOUNT);
        detail.set("userIdentity", identity(call.caller()));
        detail.set("requestParameters", parameters(call.request()));
        SdkResponse response = call.response();
        detail.set("responseElements", response == null ? detail.nullNode() : SdkJson.write(response));
        AwsServiceException refusal = call.refusal();
        if (refusal != null && refusal.statusCode() == 403) {
            detail.put("errorCode", "AccessDenied")
                    .putObject("responseElements")
                    .put("message", refusal.awsErrorDetails().errorMessage());
        } else if (refusal != null) {
            detail.put("errorCode", refusal.awsErrorDetails().errorCode())
                    .put("errorMessage", refusal.awsErrorDetails().errorMessage());
        }
        emit("AWS API Call via CloudTrail", List.of(), detail);
    }

    private ObjectNode parameters(SdkRequest request) {
        ObjectNode parameters = SdkJson.write(request);
        JsonNode cluster = parameters.remove(parameters.has("name") ? "name" : "clusterName");
        if (cluster != null) {
            parameters.set(cloud.has(Quirk.EVENTS_SAY_CLUSTER_NAME) ? "clusterName" : "name", cluster);
        }
        for (String key : List.of("resourceArn", "principalArn")) {
            if (parameters.has(key) && cloud.has(Quirk.EVENTS_PERCENT_ENCODE_ARNS)) {
                parameters.put(key, URLEncoder.encode(parameters.path(key).asText(), StandardCharsets.UTF_8));
            }
        }
        return parameters;
    }

    private static ObjectNode identity(String caller) {
        ObjectNode identity = JsonNodeFactory.instance.objectNode().put("accountId", Arns.ACCOUNT);
        String principal = Arns.principal(caller);
        String name = Arns.lastSegment(principal);
        if (!principal.contains(":role/")) {
            identity.put("arn", caller);
            return caller.endsWith(":root")
                    ? identity.put("type", "Root")
                    : identity.put("type", "IAMUser").put("userName", name);
        }
        String session = principal.equals(caller)
                ? "arn:aws:sts::" + Arns.ACCOUNT + ":assumed-role/" + name + "/session"
                : caller;
        identity.put("type", "AssumedRole")
                .put("arn", session)
                .putObject("sessionContext")
                .putObject("sessionIssuer")
                .put("type", "Role")
                .put("arn", principal)
                .put("accountId", Arns.ACCOUNT)
                .put("userName", name);
        return identity;
    }

    private boolean isHeard() {
        return !listeners.isEmpty() && !cloud.isSetup();
    }

    private void emit(String detailType, List<String> resources, ObjectNode detail) {
        Event event = new Event(newId(), cloud.now(), detailType, resources, detail);
        listeners.forEach(listener -> listener.accept(event));
    }

    private String newId() {
        return new UUID(random.nextLong(), random.nextLong()).toString();
    }
}
