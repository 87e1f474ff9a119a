package eksreconciler.aws;

import eksreconciler.run.port.Table;
import eksreconciler.spec.Internal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.CancellationReason;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;
import software.amazon.awssdk.services.dynamodb.model.TransactionCanceledException;
import software.amazon.awssdk.services.dynamodb.model.TransactionInProgressException;

/** The {@link Table} port over DynamoDB. A body is plain JSON, or gzip where that keeps it within an item's 400 KB. */
public final class DynamoTable implements Table {
    private static final int COMPRESS_FROM = 32_000;
    private static final int MOST_TRIES = 8;

    private final Supplier<DynamoDbClient> dynamoDb;
    private final String name;
    private final Consumer<Duration> pause;

    public DynamoTable(Supplier<DynamoDbClient> dynamoDb, String name) {
        this(dynamoDb, name, time -> LockSupport.parkNanos(time.toNanos()));
    }

    @Internal
    public DynamoTable(Supplier<DynamoDbClient> dynamoDb, String name, Consumer<Duration> pause) {
        this.pause = pause;
        this.dynamoDb = dynamoDb;
        this.name = name;
    }

    @Override
    public Optional<Item> get(String partition, String key) {
        return Optional.of(dynamoDb.get()
                        .getItem(request ->
                                request.tableName(name).key(key(partition, key)).consistentRead(true))
                        .item())
                .filter(attributes -> !attributes.isEmpty())
                .map(DynamoTable::item);
    }

    @Override
    public List<Item> range(String partition, String from, String to) {
        return dynamoDb
                .get()
                .queryPaginator(request -> request.tableName(name)
                        .consistentRead(true)
                        .keyConditionExpression("pk = :pk AND sk BETWEEN :from AND :to")
                        .expressionAttributeValues(Map.of(
                                ":pk",
                                AttributeValue.fromS(partition),
                                ":from",
                                AttributeValue.fromS(from),
                                ":to",
                                AttributeValue.fromS(to))))
                .items()
                .stream()
                .map(DynamoTable::item)
                .toList();
    }

    @Override
    public boolean commit(List<Write> writes) {
        List<TransactWriteItem> actions = writes.stream().map(this::action).toList();
        for (int tries = 1; ; tries++) {
            try {
                dynamoDb.get().transactWriteItems(request -> request.transactItems(actions));
                return true;
            } catch (TransactionCanceledException e) {
                List<String> reasons = e.cancellationReasons().stream()
                        .map(CancellationReason::code)
                        .toList();
                if (reasons.contains("ConditionalCheckFailed")) {
                    return false;
                }
                // Parallel tasks all check the lease, and DynamoDB admits one transaction to an item at a time.
                if (tries == MOST_TRIES || reasons.contains("ValidationError")) {
                    throw e;
                }
            } catch (TransactionInProgressException e) {
                // The SDK resent it while the first send was still being processed. Trying again is safe, as every
                // write is conditional.
                if (tries == MOST_TRIES) {
                    throw e;
                }
            }
            pause.accept(Duration.ofMillis(ThreadLocalRandom.current().nextLong(10L << tries)));
        }
    }

    /** An item as DynamoDB holds it. */
    public static Map<String, AttributeValue> attributes(String partition, Item item) {
        Map<String, AttributeValue> attributes = new HashMap<>(key(partition, item.key()));
        attributes.put("format", AttributeValue.fromN(Integer.toString(item.format())));
        attributes.put("revision", AttributeValue.fromS(item.revision()));
        attributes.put(
                "body",
                item.body().length() < COMPRESS_FROM
                        ? AttributeValue.fromS(item.body())
                        : AttributeValue.fromB(gzip(item.body())));
        if (item.expires() != null) {
            attributes.put(
                    "expires", AttributeValue.fromN(Long.toString(item.expires().getEpochSecond())));
        }
        return attributes;
    }

    /** A newer format may lack the other attributes, and must still be recognised as newer. */
    public static Item item(Map<String, AttributeValue> attributes) {
        AttributeValue blank = AttributeValue.fromS("");
        AttributeValue body = attributes.getOrDefault("body", blank);
        return new Item(
                attributes.getOrDefault("sk", blank).s(),
                Integer.parseInt(Objects.requireNonNull(attributes.get("format"), "An item of the table has no format")
                        .n()),
                attributes.getOrDefault("revision", blank).s(),
                body.b() == null ? Objects.requireNonNullElse(body.s(), "") : gunzip(body.b()),
                Optional.ofNullable(attributes.get("expires"))
                        .map(seconds -> Instant.ofEpochSecond(Long.parseLong(seconds.n())))
                        .orElse(null));
    }

    private TransactWriteItem action(Write write) {
        Map<String, AttributeValue> values = new HashMap<>();
        if (write.read() != null) {
            values.put(":read", AttributeValue.fromS(write.read()));
        }
        String absent = "attribute_not_exists(pk)";
        String unchanged = write.read() == null ? absent : "revision = :read";
        TransactWriteItem.Builder action = TransactWriteItem.builder();
        if (write instanceof Put put) {
            values.put(":written", AttributeValue.fromS(put.item().revision()));
            return action.put(each -> each.tableName(name)
                            .item(attributes(put.partition(), put.item()))
                            .conditionExpression(unchanged + " OR revision = :written")
                            .expressionAttributeValues(values))
                    .build();
        }
        Map<String, AttributeValue> key = key(write.partition(), write.key());
        if (write instanceof Delete) {
            return action.delete(each -> each.tableName(name)
                            .key(key)
                            .conditionExpression(values.isEmpty() ? absent : unchanged + " OR " + absent)
                            .expressionAttributeValues(values.isEmpty() ? null : values))
                    .build();
        }
        return action.conditionCheck(each -> each.tableName(name)
                        .key(key)
                        .conditionExpression(unchanged)
                        .expressionAttributeValues(values.isEmpty() ? null : values))
                .build();
    }

    private static Map<String, AttributeValue> key(String partition, String key) {
        return Map.of("pk", AttributeValue.fromS(partition), "sk", AttributeValue.fromS(key));
    }

    private static SdkBytes gzip(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return SdkBytes.fromByteArray(bytes.toByteArray());
    }

    private static String gunzip(SdkBytes bytes) {
        try (InputStream in = new GZIPInputStream(bytes.asInputStream())) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
