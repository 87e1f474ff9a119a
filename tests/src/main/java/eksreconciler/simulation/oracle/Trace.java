package eksreconciler.simulation.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.runner.Functions;
import eksreconciler.runner.Invocation;
import eksreconciler.runner.Scheduler;
import eksreconciler.runner.Stack;
import eksreconciler.simulator.wire.SdkJson;
import eksreconciler.spec.Json;
import eksreconciler.spec.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** What happened, in order, for a person to read. */
public final class Trace {
    private final Stack stack;
    private final boolean on;
    private final List<String> lines = new ArrayList<>();

    public Trace(Stack stack, boolean on) {
        this.stack = stack;
        this.on = on;
        if (on) {
            lines.add("seconds  who (execution, task, #invocation) and what");
            stack.simulator.onMutation(call -> note(() -> "EKS takes " + call.operation() + " from "
                    + (call.caller().equals(Functions.Name.APPLY.caller()) ? "us " : "the console ")
                    + SdkJson.write(call.request())));
            stack.functions.onReply((invocation, reply) -> note(() -> invocation + " -> " + gist(invocation, reply)));
        }
    }

    public static String time(Instant at) {
        return String.format(
                Locale.ROOT, "%.1f", Duration.between(Scheduler.START, at).toMillis() / 1000.0);
    }

    public static String seconds(Duration time) {
        return time(Scheduler.START.plus(time)) + " s";
    }

    public void note(Supplier<String> line) {
        if (on) {
            lines.add(String.format(Locale.ROOT, "%7s  %s", time(stack.scheduler.instant()), line.get()));
        }
    }

    public List<String> lines() {
        return lines;
    }

    private static String gist(Invocation invocation, Functions.Reply reply) {
        if (reply.error() != null) {
            return "fails: " + Text.cut(reply.payload(), 120);
        }
        JsonNode json = Json.read(reply.payload(), JsonNode.class);
        if (invocation.function() == Functions.Name.TRIGGER) {
            return Json.read(invocation.payload(), JsonNode.class)
                    .valueStream()
                    .map(body -> message(body.asText()))
                    .collect(Collectors.joining(", ", json.isEmpty() ? "has served " : "has failed on some of: ", ""));
        }
        String gist = json.isObject()
                ? String.join(
                        " ",
                        json.path("next").asText(),
                        json.at("/result/outcome").asText(),
                        json.path("cause").asText(json.path("summary").asText()))
                : json.asText();
        return Text.plain(gist.replaceAll("\\s+", " "));
    }

    private static String message(String body) {
        JsonNode json = Json.read(body, JsonNode.class);
        return json.has("detail-type")
                ? json.path("detail-type").asText()
                : "a look for a " + json.findPath("cause").asText().toLowerCase(Locale.ROOT);
    }
}
