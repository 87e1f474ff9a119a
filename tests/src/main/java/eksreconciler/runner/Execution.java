package eksreconciler.runner;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import eksreconciler.run.result.Result;
import eksreconciler.spec.Json;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One execution of the shipped definition, stepped through the real handlers within Step Functions' limits. */
public final class Execution {
    private static final int MOST_EVENTS = 25_000;
    private static final int MOST_PAYLOAD_BYTES = 256 * 1024;
    private static final int LONGEST_CAUSE = 32_768;

    public enum Status {
        RUNNING,
        SUCCEEDED,
        FAILED,
        ABORTED
    }

    /** Where a line of states has got to, and what follows its end. */
    private record Position(Definition machine, String name, JsonNode input, Consumer<JsonNode> atEnd) {
        JsonNode state() {
            return machine.state(name);
        }

        Position next(JsonNode transition, JsonNode output) {
            return new Position(machine, transition.asText(), output, atEnd);
        }
    }

    private final String name;
    private final String input;
    private final Scheduler scheduler;
    private final Functions functions;
    private final Consumer<Execution> onEnd;
    private final List<String> errors = new ArrayList<>();
    private Status status = Status.RUNNING;
    private Position top;
    private int redrives;
    private int events = 1;
    private JsonNode output = Json.MAPPER.missingNode();
    private String error = "";
    private String cause = "";

    Execution(String name, String input, Scheduler scheduler, Functions functions, Consumer<Execution> onEnd) {
        within(MOST_PAYLOAD_BYTES, input.getBytes(StandardCharsets.UTF_8).length, "An execution's input");
        this.name = name;
        this.input = input;
        this.scheduler = scheduler;
        this.functions = functions;
        this.onEnd = onEnd;
        top = new Position(
                Definition.SHIPPED, Definition.SHIPPED.startAt(), Json.read(input, JsonNode.class), any -> {});
        later(Duration.ZERO, () -> enter(top));
    }

    public String name() {
        return name;
    }

    public String input() {
        return input;
    }

    public Status status() {
        return status;
    }

    public boolean running() {
        return status == Status.RUNNING;
    }

    public int historyEvents() {
        return events;
    }

    public int redrives() {
        return redrives;
    }

    public String error() {
        return error;
    }

    public String cause() {
        return cause;
    }

    /** Every task failure, retried or not. */
    public List<String> taskErrors() {
        return errors;
    }

    /** The output, or the result that the Fail state was given. Empty if it is running, was stopped or crashed. */
    public Optional<Result> result() {
        return Optional.of(output).filter(JsonNode::isObject).map(json -> Json.MAPPER.convertValue(json, Result.class));
    }

    /** As in the console: nothing cleans up, and a task in flight carries on. */
    public void stop() {
        if (running()) {
            end(Status.ABORTED);
        }
    }

    /** Runs the state that it ended in again. */
    public void redrive() {
        if (status == Status.FAILED || status == Status.ABORTED) {
            status = Status.RUNNING;
            redrives++;
            output = Json.MAPPER.missingNode();
            later(Duration.ZERO, () -> enter(top));
        }
    }

    private void enter(Position at) {
        if (at.machine().startAt().equals(Definition.SHIPPED.startAt())) {
            top = at;
        }
        JsonNode state = at.state();
        count(2);
        switch (state.path("Type").asText()) {
            case "Task" -> task(at, List.of());
            case "Pass" -> leave(at, state.get("Result"));
            case "Map" -> map(at);
            case "Wait" ->
                later(
                        Duration.ofSeconds(
                                path(at.input(), state.get("SecondsPath")).asLong()),
                        () -> leave(at, at.input()));
            case "Choice" ->
                enter(at.next(
                        state.path("Choices")
                                .valueStream()
                                .filter(choice ->
                                        path(at.input(), choice.get("Variable")).equals(choice.get("StringEquals")))
                                .findFirst()
                                .map(choice -> choice.get("Next"))
                                .orElse(state.get("Default")),
                        at.input()));
            case "Succeed" -> {
                output = path(at.input(), state.get("OutputPath"));
                end(Status.SUCCEEDED);
            }
            default -> {
                error = (state.has("ErrorPath") ? path(at.input(), state.get("ErrorPath")) : state.get("Error"))
                        .asText();
                cause = (state.has("CausePath") ? path(at.input(), state.get("CausePath")) : state.get("Cause"))
                        .asText();
                within(LONGEST_CAUSE, cause.length(), "A cause");
                output = at.input().path("result");
                end(Status.FAILED);
            }
        }
    }

    /** {@code retries} has the retrier of each retry so far, as each retrier counts only its own. */
    private void task(Position at, List<JsonNode> retries) {
        count(3);
        ObjectNode payload = Json.MAPPER.createObjectNode();
        at.state().path("Parameters").properties().forEach(parameter -> {
            boolean reference = parameter.getKey().endsWith(".$");
            payload.set(
                    parameter.getKey().replace(".$", ""),
                    parameter.getValue().asText().equals("$$.State.RetryCount")
                            ? IntNode.valueOf(retries.size())
                            : reference ? path(at.input(), parameter.getValue()) : parameter.getValue());
        });
        int attempt = redrives;
        functions.dispatch(Functions.Name.in(at.state().get("Resource").asText()), payload.toString(), reply -> {
            if (attempt == redrives) {
                answered(at, retries, reply);
            }
        });
    }

    private void answered(Position at, List<JsonNode> retries, Functions.Reply reply) {
        if (reply.error() == null) {
            within(MOST_PAYLOAD_BYTES, reply.payload().getBytes(StandardCharsets.UTF_8).length, "A task's output");
            later(Functions.LATENCY, () -> leave(at, Json.read(reply.payload(), JsonNode.class)));
            return;
        }
        errors.add(at.name() + ": " + reply.error() + ": " + reply.payload());
        Optional<JsonNode> retry = handler(at, "Retry", reply.error())
                .filter(found -> Collections.frequency(retries, found)
                        < found.get("MaxAttempts").asInt());
        if (retry.isPresent()) {
            JsonNode retrier = retry.get();
            double seconds = Math.min(
                    retrier.path("MaxDelaySeconds").asDouble(Double.MAX_VALUE),
                    retrier.get("IntervalSeconds").asInt()
                            * Math.pow(retrier.get("BackoffRate").asDouble(), Collections.frequency(retries, retrier)));
            later(
                    Duration.ofMillis((long) (seconds * 1000)),
                    () -> task(
                            at,
                            Stream.concat(retries.stream(), Stream.of(retrier)).toList()));
        } else {
            JsonNode next = handler(at, "Catch", reply.error()).orElseThrow().get("Next");
            later(
                    Functions.LATENCY,
                    () -> enter(at.next(
                            next,
                            Json.MAPPER
                                    .createObjectNode()
                                    .put("Error", reply.error())
                                    .put("Cause", reply.payload()))));
        }
    }

    private void map(Position at) {
        count(2);
        Definition body = new Definition(
                at.state().at("/ItemProcessor/StartAt").asText(), at.state().at("/ItemProcessor/States"));
        Iterator<JsonNode> items = path(at.input(), at.state().get("ItemsPath")).iterator();
        ObjectNode withResults = at.input().deepCopy();
        ArrayNode results =
                withResults.putArray(at.state().get("ResultPath").asText().substring("$.".length()));
        class Lane implements Runnable {
            private int open = at.state().get("MaxConcurrency").asInt();

            @Override
            public void run() {
                if (items.hasNext()) {
                    count(2);
                    int index = results.size();
                    results.addNull();
                    enter(new Position(body, body.startAt(), items.next(), result -> {
                        results.set(index, result);
                        run();
                    }));
                } else if (--open == 0) {
                    within(
                            MOST_PAYLOAD_BYTES,
                            withResults.toString().getBytes(StandardCharsets.UTF_8).length,
                            "A Map's output");
                    leave(at, withResults);
                }
            }
        }
        Lane lanes = new Lane();
        IntStream.range(0, lanes.open).forEach(any -> later(Duration.ZERO, lanes));
    }

    private void leave(Position at, JsonNode result) {
        if (at.state().has("Next")) {
            enter(at.next(at.state().get("Next"), result));
        } else {
            at.atEnd().accept(result);
        }
    }

    private static Optional<JsonNode> handler(Position at, String list, String failure) {
        return at.state()
                .path(list)
                .valueStream()
                .filter(each -> each.get("ErrorEquals")
                        .valueStream()
                        .map(JsonNode::asText)
                        .anyMatch(name -> name.equals("States.ALL") || name.equals(failure)))
                .findFirst();
    }

    private JsonNode path(JsonNode json, JsonNode jsonPath) {
        JsonNode found = jsonPath.asText().equals("$$.Execution.Name")
                ? TextNode.valueOf(name)
                : json.at(jsonPath.asText().substring(1).replace('.', '/'));
        if (found.isMissingNode()) {
            throw new AssertionError("States.Runtime: " + jsonPath + " is not in " + json);
        }
        return found;
    }

    private void later(Duration delay, Runnable work) {
        int attempt = redrives;
        scheduler.after(delay, () -> {
            if (running() && attempt == redrives) {
                work.run();
            }
        });
    }

    private void count(int more) {
        events += more;
        within(MOST_EVENTS, events, "An execution's history");
    }

    private void end(Status last) {
        status = last;
        onEnd.accept(this);
    }

    static void within(int limit, long size, String what) {
        if (size > limit) {
            throw new AssertionError(what + " has reached " + size + ", and AWS allows " + limit);
        }
    }
}
