package eksreconciler.runner;

import eksreconciler.aws.DynamoTable;
import eksreconciler.run.port.Table;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.CancellationReason;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsResponse;
import software.amazon.awssdk.services.dynamodb.model.TransactionCanceledException;

/** What DynamoDB answers when calls overlap, which those to a {@link MemoryTable} never do by themselves. */
public final class TableRaces {
    private TableRaces() {}

    /** A Query that overlaps writes. Of the items that they changed, numbered in key order, it shows some as changed. */
    public static List<Table.Item> tornQuery(
            List<Table.Item> before, List<Table.Item> after, IntPredicate showsChange) {
        SortedMap<String, Table.Item> seen = new TreeMap<>(byKey(before));
        Map<String, Table.Item> later = byKey(after);
        List<String> changed = Stream.concat(seen.keySet().stream(), later.keySet().stream())
                .distinct()
                .sorted()
                .filter(key -> !Objects.equals(seen.get(key), later.get(key)))
                .toList();
        for (int i = 0; i < changed.size(); i++) {
            if (showsChange.test(i)) {
                seen.compute(changed.get(i), (key, old) -> later.get(key));
            }
        }
        return List.copyOf(seen.values());
    }

    /** Commits through the real adapter, against a DynamoDB that first cancels it so many times with TransactionConflict. */
    public static boolean commitAfterConflicts(int conflicts, List<Table.Write> writes, BooleanSupplier commit) {
        DynamoDbClient contended = new DynamoDbClient() {
            private int left = conflicts;

            @Override
            public TransactWriteItemsResponse transactWriteItems(TransactWriteItemsRequest request) {
                if (left-- > 0) {
                    throw cancelled("TransactionConflict");
                }
                if (!commit.getAsBoolean()) {
                    throw cancelled("ConditionalCheckFailed");
                }
                return TransactWriteItemsResponse.builder().build();
            }

            @Override
            public String serviceName() {
                return SERVICE_NAME;
            }

            @Override
            public void close() {}
        };
        return new DynamoTable(() -> contended, "table", pause -> {}).commit(writes);
    }

    private static TransactionCanceledException cancelled(String reason) {
        return TransactionCanceledException.builder()
                .message("Transaction cancelled: " + reason)
                .cancellationReasons(CancellationReason.builder().code(reason).build())
                .build();
    }

    private static Map<String, Table.Item> byKey(List<Table.Item> items) {
        return items.stream().collect(Collectors.toMap(Table.Item::key, item -> item));
    }
}
