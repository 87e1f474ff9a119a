package eksreconciler.run.trigger;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.run.Cause;
import eksreconciler.run.Request;
import eksreconciler.run.state.Mark;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.Text;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the cluster in one of EKS's own events or in a call that CloudTrail saw, and for a call who changed what. */
final class EksEvents {
    private static final Pattern EKS_ARN =
            Pattern.compile("arn:(?<partition>[^:]*):eks:[^:]*:\\d+:(?<type>[a-z-]+)/(?<cluster>[^/]+)(?<rest>/.*)?");
    private static final List<String> CLUSTER_KEYS = List.of("clusterName", "cluster-name", "cluster_name", "name");
    private static final List<Map.Entry<String, ResourceKind>> RESOURCE_KEYS = List.of(
            Map.entry("nodegroupName", ResourceKind.NODEGROUP),
            Map.entry("addonName", ResourceKind.ADDON),
            Map.entry("principalArn", ResourceKind.ACCESS));
    private static final int LONGEST_ACTOR = 250;
    private static final int LONGEST_NAME = 700;

    private EksEvents() {}

    static Signal read(JsonNode event, String applyRole) {
        JsonNode detail = event.path("detail");
        if (!detail.has("eventName")) {
            return look(cluster(event, detail), cluster -> Mark.ANONYMOUS);
        }
        JsonNode request = detail.path("requestParameters");
        if (detail.hasNonNull("errorCode") || detail.path("readOnly").asBoolean()) {
            return new Signal.Ignored("The call changed nothing");
        }
        if (madeBy(applyRole, detail.path("userIdentity"))) {
            return new Signal.Ignored("The call was ours");
        }
        if (detail.path("eventName").asText().contains("EksAnywhere")
                || request.path("resourceArn").asText().contains("eks-anywhere-subscription")) {
            return new Signal.Ignored("The call is about no cluster");
        }
        // CloudTrail leaves out parameters that are too large, and the answer may still name the cluster.
        Optional<String> named = cluster(event, request)
                .or(() -> detail.path("responseElements").findValuesAsText("clusterName").stream()
                        .filter(Request::validCluster)
                        .findFirst());
        return look(
                named,
                cluster -> new Mark(resource(cluster, detail)
                        .map(id -> Map.of(new ResourceId(id.kind(), Text.cut(id.name(), LONGEST_NAME)), actor(detail)))
                        .orElse(Map.of())));
    }

    private static Signal look(Optional<String> cluster, Function<String, Mark> mark) {
        return cluster.<Signal>map(name -> new Signal.CheckCluster(name, Cause.EVENT, mark.apply(name)))
                .orElseGet(() -> new Signal.Unreadable("It names no cluster"));
    }

    private static boolean madeBy(String role, JsonNode identity) {
        return !role.isEmpty()
                && (identity.at("/sessionContext/sessionIssuer/arn").asText().endsWith("/" + role)
                        || identity.path("arn").asText().contains(":assumed-role/" + role + "/"));
    }

    private static String actor(JsonNode detail) {
        JsonNode identity = detail.path("userIdentity");
        String who = text(identity, "arn").or(() -> text(identity, "invokedBy")).orElse("someone");
        return Text.cut(who, LONGEST_ACTOR) + " ("
                + Text.cut(detail.path("eventName").asText(), 50) + ")";
    }

    /** AWS does not document these fields for every event, so each place where the name has been seen is tried. */
    private static Optional<String> cluster(JsonNode event, JsonNode fields) {
        return Stream.of(
                        clustersInArns(event.path("resources")),
                        CLUSTER_KEYS.stream().flatMap(key -> text(fields, key).stream()),
                        clustersInArns(fields))
                .flatMap(names -> names)
                .filter(Request::validCluster)
                .findFirst();
    }

    private static Stream<String> clustersInArns(JsonNode values) {
        return values.valueStream()
                .map(value -> EKS_ARN.matcher(decoded(value.asText())))
                .filter(Matcher::matches)
                .map(arn -> arn.group("cluster"));
    }

    /** Empty for what no spec declares, such as a Fargate profile: better no name than a wrong one. */
    private static Optional<ResourceId> resource(String cluster, JsonNode detail) {
        JsonNode request = detail.path("requestParameters");
        JsonNode association = detail.at("/responseElements/association");
        return RESOURCE_KEYS.stream()
                .flatMap(key ->
                        text(request, key.getKey()).map(name -> new ResourceId(key.getValue(), decoded(name))).stream())
                .findFirst()
                .or(() -> text(association, "namespace")
                        .map(namespace -> ResourceId.podIdentity(
                                namespace, association.path("serviceAccount").asText())))
                .or(() -> text(request, "resourceArn").flatMap(arn -> tagged(decoded(arn))))
                .or(() -> Optional.of(new ResourceId(ResourceKind.CLUSTER, cluster))
                        .filter(any -> detail.path("eventName").asText().contains("Cluster")));
    }

    private static Optional<ResourceId> tagged(String resourceArn) {
        Matcher arn = EKS_ARN.matcher(resourceArn);
        if (!arn.matches()) {
            return Optional.empty();
        }
        String type = arn.group("type");
        String[] rest = Objects.requireNonNullElse(arn.group("rest"), "").split("/", -1);
        if (type.equals("cluster")) {
            return Optional.of(new ResourceId(ResourceKind.CLUSTER, arn.group("cluster")));
        }
        if (type.equals("access-entry") && rest.length > 4) {
            return Optional.of(new ResourceId(
                    ResourceKind.ACCESS,
                    "arn:" + arn.group("partition") + ":iam::" + rest[2] + ":" + rest[1] + "/" + rest[3]));
        }
        return (type.equals("nodegroup") || type.equals("addon")) && rest.length > 1
                ? Optional.of(ResourceId.parse(type + "/" + rest[1]))
                : Optional.empty();
    }

    private static Optional<String> text(JsonNode node, String key) {
        return Optional.ofNullable(node.path(key).textValue()).filter(value -> !value.isEmpty());
    }

    /** Only percent-escapes: a '+' in an ARN is a '+'. */
    private static String decoded(String text) {
        return text.regionMatches(true, 0, "arn%3A", 0, 6)
                ? URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8)
                : text;
    }
}
