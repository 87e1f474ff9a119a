package eksreconciler.runner;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.spec.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The shipped workflow definition. A field that {@link Execution} would not honour fails at load. */
record Definition(String startAt, JsonNode states) {
    private static final Map<String, Set<String>> FIELDS = Map.of(
            "Task", Set.of("Resource", "Parameters", "Retry", "Catch", "Next", "End"),
            "Choice", Set.of("Choices", "Default"),
            "Map", Set.of("ItemsPath", "MaxConcurrency", "ItemProcessor", "ResultPath", "Next"),
            "Pass", Set.of("Result", "End"),
            "Wait", Set.of("SecondsPath", "Next"),
            "Succeed", Set.of("OutputPath"),
            "Fail", Set.of("Error", "Cause", "ErrorPath", "CausePath"));

    private static final Map<String, Set<String>> LIST_FIELDS = Map.of(
            "Retry", Set.of("ErrorEquals", "IntervalSeconds", "BackoffRate", "MaxDelaySeconds", "MaxAttempts"),
            "Catch", Set.of("ErrorEquals", "Next"),
            "Choices", Set.of("Variable", "StringEquals", "Next"));

    static final Definition SHIPPED = read(Checkout.root().resolve("statemachine/reconcile.asl.json"));

    static Definition of(JsonNode machine) {
        only(machine, Set.of("StartAt", "States", "ProcessorConfig"));
        for (JsonNode state : machine.path("States")) {
            only(state, FIELDS.getOrDefault(state.path("Type").asText(), Set.of()));
            LIST_FIELDS.forEach((list, fields) -> state.path(list).forEach(item -> only(item, fields)));
            if (state.has("ItemProcessor")) {
                of(state.get("ItemProcessor"));
                if (!state.path("ResultPath").asText().matches("\\$\\.\\w+")) {
                    throw new IllegalArgumentException("Only a Map that adds its results as one member is interpreted");
                }
            }
        }
        return new Definition(machine.path("StartAt").asText(), machine.path("States"));
    }

    JsonNode state(String name) {
        return Objects.requireNonNull(states.get(name), () -> "No state is named " + name);
    }

    private static Definition read(Path file) {
        try {
            return of(Json.read(Files.readString(file), JsonNode.class));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void only(JsonNode node, Set<String> known) {
        node.fieldNames().forEachRemaining(field -> {
            if (!known.contains(field) && !field.equals("Type") && !field.equals("Comment")) {
                throw new IllegalArgumentException("The runner does not interpret " + field);
            }
        });
    }
}
