package eksreconciler.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.aws.DynamoTable;
import eksreconciler.plan.Intent;
import eksreconciler.run.Flow;
import eksreconciler.run.port.Table;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.runner.Checkout;
import eksreconciler.runner.MemoryTable;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Simulator;
import eksreconciler.spec.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.platform.commons.support.ReflectionSupport;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * What a release leaves behind, in src/test/resources/format-N. Items are DynamoDB JSON.
 *
 * @param table the whole table, in the middle of a run
 * @param samples items from other moments, each with a field that no other has
 * @param payloads inputs of the functions, ending with those of the run that is under way
 * @param writes what EKS had accepted by then, so that it can be put in the same state
 */
record Fixture(List<JsonNode> table, List<JsonNode> samples, List<JsonNode> payloads, List<Write> writes) {

    static final String ADMIN = Arns.role("admin");

    record Write(
            Instant at,
            Intent intent,
            String token,
            @Nullable String reference) {}

    static Fixture read(int format) {
        return new Fixture(
                lines(format, "table"),
                lines(format, "samples"),
                lines(format, "payloads"),
                lines(format, "writes").stream()
                        .map(line -> Json.MAPPER.convertValue(line, Write.class))
                        .toList());
    }

    void write() throws IOException {
        Files.createDirectories(folder(Ledger.FORMAT));
        for (Map.Entry<String, List<?>> file : Map.<String, List<?>>of(
                        "table", table, "samples", samples, "payloads", payloads, "writes", writes)
                .entrySet()) {
            Files.write(
                    folder(Ledger.FORMAT).resolve(file.getKey() + ".jsonl"),
                    file.getValue().stream().map(Json::write).toList());
        }
    }

    /** What the scenario needs around the cluster. */
    static void arrange(Simulator eks) {
        eks.account().addRole(ADMIN);
        eks.account().addTemplateVersion("workers", null, "m6i.large");
        eks.account().addTemplateVersion("workers", null, "m6i.xlarge");
    }

    static JsonNode encode(String partition, Table.Item item) {
        ObjectNode json = Json.MAPPER.createObjectNode();
        new TreeMap<>(DynamoTable.attributes(partition, item))
                .forEach((name, value) -> json.putObject(name)
                        .put(
                                value.type().name(),
                                value.b() != null
                                        ? Base64.getEncoder()
                                                .encodeToString(value.b().asByteArray())
                                        : value.n() != null ? value.n() : value.s()));
        return json;
    }

    static Table.Put decode(JsonNode json) {
        Map<String, AttributeValue> attributes = new HashMap<>();
        json.forEachEntry((name, value) -> attributes.put(
                name,
                AttributeValue.builder()
                        .s(value.path("S").textValue())
                        .n(value.path("N").textValue())
                        .b(
                                value.has("B")
                                        ? SdkBytes.fromByteArray(Base64.getDecoder()
                                                .decode(value.get("B").asText()))
                                        : null)
                        .build()));
        return new Table.Put(json.at("/pk/S").asText(), DynamoTable.item(attributes), null);
    }

    /** As the engine reads the item: through a ledger, by its key. */
    static Object open(Table.Put stored) {
        MemoryTable table = new MemoryTable();
        table.commit(List.of(stored));
        Ledger ledger = new Ledger(table, () -> "unused", stored.partition()).load();
        return Stream.of(
                        Stream.concat(
                                        Stream.concat(fixedSlots(), slotsOf("Outbox", "ForeignUpdates")),
                                        Stream.of(Slot.accepted(stored.key().replace("accepted#", ""))))
                                .flatMap(slot -> ledger.get(slot).stream()),
                        ledger.records().values().stream(),
                        ledger.history(Instant.EPOCH).stream(),
                        Ledger.fleet(table).stream().map(cluster -> Map.of()))
                .<Object>flatMap(Function.identity())
                .findFirst()
                .orElseThrow(() -> new AssertionError("Nothing reads the item " + stored.key()));
    }

    static Stream<Slot<?>> fixedSlots() {
        return Stream.of(Slot.class.getFields())
                .filter(field -> field.getType() == Slot.class)
                .map(field -> {
                    try {
                        return (Slot<?>) field.get(null);
                    } catch (IllegalAccessException e) {
                        throw new IllegalStateException(e);
                    }
                });
    }

    /** A payload, with what a function reads from it in place of the raw JSON. */
    static Object open(JsonNode payload) {
        return payload.has("send")
                ? Map.of(
                        "execution",
                        payload.get("execution"),
                        "send",
                        Json.MAPPER.convertValue(payload.get("send"), Flow.Send.class))
                : Map.of(
                        "execution",
                        payload.get("execution"),
                        "task",
                        payload.get("task"),
                        "state",
                        Json.MAPPER.convertValue(payload.get("state"), Flow.class));
    }

    private static List<JsonNode> lines(int format, String name) {
        try {
            return Files.readAllLines(folder(format).resolve(name + ".jsonl")).stream()
                    .map(line -> Json.read(line, JsonNode.class))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path folder(int format) {
        return Checkout.root().resolve("tests/src/test/resources/format-" + format);
    }

    /** The slots that these classes keep to themselves. */
    private static Stream<Slot<?>> slotsOf(String... classes) {
        return Stream.of(classes)
                .map(name -> (Slot<?>) ReflectionSupport.tryToLoadClass("eksreconciler.run.notify." + name)
                        .andThenTry(type -> type.getDeclaredField("SLOT"))
                        .andThen(field -> ReflectionSupport.tryToReadFieldValue(field, null))
                        .getOrThrow(IllegalStateException::new));
    }
}
