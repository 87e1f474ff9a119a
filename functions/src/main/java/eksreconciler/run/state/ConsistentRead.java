package eksreconciler.run.state;

import eksreconciler.run.port.Table;
import java.util.List;
import java.util.function.Supplier;

/**
 * Reads a cluster's state without seeing part of a transaction. A DynamoDB Query is only read-committed: it can return
 * some items from before a transaction and others from after it. So its answer counts only once another Query confirms it.
 */
final class ConsistentRead {
    private static final int MOST_QUERIES = 12;

    private ConsistentRead() {}

    static List<Table.Item> of(Supplier<List<Table.Item>> query) {
        List<Table.Item> before = null;
        List<Table.Item> read = query.get();
        for (int queries = 1; queries < MOST_QUERIES; queries++) {
            List<Table.Item> after = query.get();
            if (read.equals(after)
                    || (before != null && onlySingleWrites(before, read) && onlySingleWrites(read, after))) {
                return read;
            }
            before = read;
            read = after;
        }
        throw new Ledger.Conflict();
    }

    /** While Apply tasks or events write many times a second, no two queries may agree. But each of those writes changes one resource record or the requeue flag, so it cannot be seen in part. A larger transaction either changes another item too, or changes records that do not depend on each other. */
    private static boolean onlySingleWrites(List<Table.Item> earlier, List<Table.Item> later) {
        return shared(earlier).equals(shared(later));
    }

    private static List<Table.Item> shared(List<Table.Item> items) {
        return items.stream()
                .filter(item ->
                        !item.key().startsWith(Slot.RESOURCES) && !item.key().equals(Slot.MARK.key()))
                .toList();
    }
}
