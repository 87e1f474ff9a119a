package eksreconciler.run.trigger;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.run.Cause;
import eksreconciler.run.Request;
import eksreconciler.run.state.Mark;
import eksreconciler.spec.Json;
import eksreconciler.spec.ResourceId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Parses the queue's messages: EventBridge events, and the drift checks that we queue ourselves. */
final class Signals {
    private Signals() {}

    static String write(Signal.CheckCluster look) {
        return Json.write(Map.of("look", look));
    }

    static Signal read(String body, String applyRole) {
        try {
            JsonNode event = Json.MAPPER.readTree(body);
            if (event.has("look")) {
                return look(event.get("look"));
            }
            return switch (event.path("source").asText()) {
                case "aws.eks" -> EksEvents.read(event, applyRole);
                case "aws.states" -> execution(event.path("detail"));
                case "aws.events" ->
                    event.path("detail-type").asText().equals("Scheduled Event")
                            ? new Signal.Sweep()
                            : new Signal.Unreadable("It is not the sweep's schedule");
                case "aws.autoscaling", "aws.ec2" ->
                    new Signal.Ignored("It names no cluster; the sweep finds what it changed");
                default -> new Signal.Unreadable("It comes from no known source");
            };
        } catch (JsonProcessingException | IllegalArgumentException e) {
            return new Signal.Unreadable("It is not a well-formed event");
        }
    }

    private static Signal look(JsonNode look) {
        String cluster = look.path("cluster").asText();
        Map<ResourceId, String> actors = new TreeMap<>();
        look.at("/mark/actors")
                .properties()
                .forEach(actor -> actors.put(
                        ResourceId.parse(actor.getKey()), actor.getValue().asText()));
        Cause cause = Cause.valueOf(look.path("cause").asText().toUpperCase(Locale.ROOT));
        return Request.validCluster(cluster)
                ? new Signal.CheckCluster(cluster, cause, new Mark(actors))
                : new Signal.Unreadable("It names no cluster");
    }

    private static Signal execution(JsonNode detail) throws JsonProcessingException {
        String status = detail.path("status").asText();
        String error = detail.path("error").asText("");
        if (status.isEmpty()) {
            return new Signal.Unreadable("It is about no execution");
        }
        if (!List.of("ABORTED", "TIMED_OUT", "FAILED").contains(status)
                || List.of("FAILED", "REJECTED").contains(error)) {
            return new Signal.Ignored("The execution ended in good order");
        }
        Request request;
        try {
            request = Request.parse(Json.MAPPER.readTree(detail.path("input").asText("{}")));
        } catch (Request.Invalid e) {
            return new Signal.Ignored("The execution names no cluster; the sweep finds whatever it left");
        }
        // A failure that names no error may be a rejection, which is no crash.
        boolean crashed = status.equals("TIMED_OUT") || (status.equals("FAILED") && !error.isEmpty());
        boolean wouldStore =
                !request.dryRun() && request.verb() != Request.Verb.CONTINUE && request.verb() != Request.Verb.STATUS;
        return crashed && wouldStore
                ? new Signal.Crashed(request.cluster(), detail.path("name").asText())
                : new Signal.CheckCluster(request.cluster(), Cause.RECHECK, Mark.ANONYMOUS);
    }
}
