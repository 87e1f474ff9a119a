package eksreconciler.runner;

import eksreconciler.aws.DynamoTable;
import eksreconciler.run.port.Table;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** The {@link Table} port in memory. It fails a test that passes one of DynamoDB's limits. */
public final class MemoryTable implements Table {
    private static final int MOST_ITEM_BYTES = 400 * 1024;
    private static final int MOST_TRANSACTION_BYTES = 4 * 1024 * 1024;
    private static final int LONGEST_KEY = 1024;

    private final SortedMap<String, NavigableMap<String, Item>> partitions = new TreeMap<>();
    private Consumer<List<Write>> onCommit = writes -> {};
    private long commits;

    @Override
    public synchronized Optional<Item> get(String partition, String key) {
        return Optional.ofNullable(partition(partition).get(key));
    }

    @Override
    public synchronized List<Item> range(String partition, String from, String to) {
        return List.copyOf(partition(partition).subMap(from, true, to, true).values());
    }

    @Override
    public synchronized boolean commit(List<Write> writes) {
        Execution.within(MOST_WRITES, writes.size(), "A transaction's action count");
        Execution.within(
                MOST_TRANSACTION_BYTES,
                writes.stream().mapToLong(MemoryTable::size).sum(),
                "A transaction's size");
        if (writes.stream()
                        .map(write -> List.of(write.partition(), write.key()))
                        .distinct()
                        .count()
                != writes.size()) {
            throw new AssertionError("A transaction names an item twice");
        }
        if (!writes.stream().allMatch(this::holds)) {
            return false;
        }
        onCommit.accept(writes);
        for (Write write : writes) {
            if (write instanceof Put put) {
                partition(put.partition()).put(put.key(), put.item());
            } else if (write instanceof Delete) {
                partition(write.partition()).remove(write.key());
            }
        }
        commits++;
        return true;
    }

    /** Runs when a transaction's conditions hold, before it is applied. */
    public synchronized void onCommit(Consumer<List<Write>> listener) {
        onCommit = onCommit.andThen(listener);
    }

    public synchronized long commits() {
        return commits;
    }

    /** Every item, by partition. */
    public synchronized Map<String, List<Item>> items() {
        Map<String, List<Item>> items = new TreeMap<>();
        partitions.forEach((name, partition) -> items.put(name, List.copyOf(partition.values())));
        items.values().removeIf(List::isEmpty);
        return items;
    }

    private boolean holds(Write write) {
        String revision =
                get(write.partition(), write.key()).map(Item::revision).orElse(null);
        return Objects.equals(revision, write.read())
                || (write instanceof Put put && put.item().revision().equals(revision))
                || (write instanceof Delete && revision == null);
    }

    private static long size(Write write) {
        Execution.within(LONGEST_KEY, write.key().length(), "A key");
        if (!(write instanceof Put put)) {
            return 0;
        }
        AttributeValue body = Objects.requireNonNull(
                DynamoTable.attributes(put.partition(), put.item()).get("body"));
        long size = 200L
                + put.key().length()
                + (body.b() == null
                        ? body.s().getBytes(StandardCharsets.UTF_8).length
                        : body.b().asByteBuffer().remaining());
        Execution.within(MOST_ITEM_BYTES, size, "The item " + put.key());
        return size;
    }

    private NavigableMap<String, Item> partition(String name) {
        return partitions.computeIfAbsent(name, any -> new TreeMap<>());
    }
}
