package eksreconciler.run.trigger;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.run.Request;
import eksreconciler.run.state.Mark;
import eksreconciler.spec.Json;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.Text;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the queue's messages: EventBridge events, and the looks that we send ourselves. */
public final class Signals {
    private static final Pattern EKS_ARN =
            Pattern.compile("arn:[^:]*:eks:[^:]*:[^:]*:([a-z-]+)/([^/]+)(?:/([^/]+))?.*");
    private static final List<String> CLUSTER_KEYS = List.of("clusterName", "cluster-name", "cluster_name", "name");
    private static final int LONGEST_ACTOR = 300;

    private Signals() {}

    static String write(Signal.Look look) {
        return Json.write(Map.of("look", look));
    }

    public static Signal read(String body, String applyRole) {
        try {
            JsonNode event = Json.MAPPER.readTree(body);
            if (event.has("look")) {
                JsonNode look = event.get("look");
                Map<ResourceId, String> actors = new TreeMap<>();
                look.path("mark")
                        .path("actors")
                        .properties()
                        .forEach(actor -> actors.put(
                                ResourceId.parse(actor.getKey()),
                                actor.getValue().asText()));
                return look(
                        Optional.of(look.path("cluster").asText()),
                        look.path("cause").asText().equals("sweep") ? "sweep" : "recheck",
                        new Mark(actors));
            }
            return switch (event.path("source").asText()) {
                case "aws.events" -> new Signal.Sweep();
                case "aws.states" -> execution(event.path("detail"));
                case "aws.eks" ->
                    event.path("detail").has("eventName")
                            ? call(event, applyRole)
                            : look(cluster(event, event.path("detail")), "event", Mark.ANONYMOUS);
                default -> new Signal.Unreadable("It comes from no known source");
            };
        } catch (JsonProcessingException | IllegalArgumentException e) {
            return new Signal.Unreadable("It is not a well-formed event");
        }
    }

    private static Signal call(JsonNode event, String applyRole) {
        JsonNode detail = event.path("detail");
        JsonNode identity = detail.path("userIdentity");
        JsonNode request = detail.path("requestParameters");
        if (detail.hasNonNull("errorCode") || detail.path("readOnly").asBoolean()) {
            return new Signal.Ignored("The call changed nothing");
        }
        if (!applyRole.isEmpty()
                && (identity.at("/sessionContext/sessionIssuer/arn").asText().endsWith("/" + applyRole)
                        || identity.path("arn").asText().contains(":assumed-role/" + applyRole + "/"))) {
            return new Signal.Ignored("The call was ours");
        }
        if (detail.path("eventName").asText().contains("EksAnywhere")
                || request.path("resourceArn").asText().contains("eks-anywhere")) {
            return new Signal.Ignored("The call is about no cluster");
        }
        Optional<String> cluster = cluster(event, request);
        String actor = Text.cut(
                identity.path("arn").asText(identity.path("invokedBy").asText("someone")) + " ("
                        + detail.path("eventName").asText() + ")",
                LONGEST_ACTOR);
        return look(
                cluster,
                "event",
                new Mark(cluster.map(name -> Map.of(resource(name, detail), actor))
                        .orElse(Map.of())));
    }

    private static ResourceId resource(String cluster, JsonNode detail) {
        JsonNode request = detail.path("requestParameters");
        JsonNode association = detail.at("/responseElements/association");
        Map<String, ResourceKind> keys = Map.of(
                "nodegroupName",
                ResourceKind.NODEGROUP,
                "addonName",
                ResourceKind.ADDON,
                "principalArn",
                ResourceKind.ACCESS);
        for (String key : new TreeSet<>(keys.keySet())) {
            if (!request.path(key).asText().isEmpty() && !request.path(key).isNull()) {
                return new ResourceId(
                        Objects.requireNonNull(keys.get(key)),
                        Text.cut(decoded(request.path(key).asText()), 700));
            }
        }
        if (association.has("namespace")) {
            return ResourceId.podIdentity(
                    association.path("namespace").asText(),
                    association.path("serviceAccount").asText());
        }
        Matcher arn = EKS_ARN.matcher(decoded(request.path("resourceArn").asText()));
        return arn.matches()
                        && arn.group(3) != null
                        && List.of("nodegroup", "addon").contains(arn.group(1))
                ? ResourceId.parse(arn.group(1) + "/" + arn.group(3))
                : new ResourceId(ResourceKind.CLUSTER, cluster);
    }

    /** AWS does not document these fields for every event, so each place where the name has been seen is tried. */
    private static Optional<String> cluster(JsonNode event, JsonNode fields) {
        Stream<String> inArns = Stream.concat(event.path("resources").valueStream(), fields.valueStream())
                .map(value -> EKS_ARN.matcher(decoded(value.asText())))
                .filter(arn -> arn.matches() && !arn.group(1).equals("cluster-access-policy"))
                .map(arn -> arn.group(2));
        return Stream.concat(
                        inArns,
                        CLUSTER_KEYS.stream()
                                .map(key -> fields.path(key).textValue())
                                .filter(Objects::nonNull))
                .filter(Request::validCluster)
                .findFirst();
    }

    private static Signal execution(JsonNode detail) throws JsonProcessingException {
        String status = detail.path("status").asText();
        if (!List.of("ABORTED", "TIMED_OUT", "FAILED").contains(status)
                || List.of("FAILED", "REJECTED").contains(detail.path("error").asText())) {
            return new Signal.Ignored("The execution ended in good order");
        }
        Request request;
        try {
            request = Request.parse(Json.MAPPER.readTree(detail.path("input").asText("{}")));
        } catch (Request.Invalid e) {
            return new Signal.Ignored("The execution names no cluster; the sweep finds whatever it left");
        }
        boolean mayBeUntraced = !status.equals("ABORTED")
                && !detail.path("error").asText().isEmpty()
                && !request.dryRun()
                && request.verb() != Request.Verb.CONTINUE
                && request.verb() != Request.Verb.STATUS;
        return mayBeUntraced
                ? new Signal.Broken(request.cluster(), detail.path("name").asText())
                : new Signal.Look(request.cluster(), "recheck", Mark.ANONYMOUS);
    }

    private static Signal look(Optional<String> cluster, String cause, Mark mark) {
        return cluster.filter(Request::validCluster)
                .<Signal>map(name -> new Signal.Look(name, cause, mark))
                .orElseGet(() -> new Signal.Unreadable("It names no cluster"));
    }

    /** Only percent-escapes: a '+' in an ARN is a '+'. */
    private static String decoded(String text) {
        return text.regionMatches(true, 0, "arn%3A", 0, 6)
                ? URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8)
                : text;
    }
}
