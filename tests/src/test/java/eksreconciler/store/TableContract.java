package eksreconciler.store;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.run.port.Table;
import eksreconciler.run.port.Table.Check;
import eksreconciler.run.port.Table.Delete;
import eksreconciler.run.port.Table.Item;
import eksreconciler.run.port.Table.Put;
import eksreconciler.run.port.Table.Write;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the engine relies on from any {@link Table}. Each test has a partition of its own, so a table may be shared. */
public abstract class TableContract {
    private final String partition = "contract-" + UUID.randomUUID();
    private Table table;

    protected abstract Table table();

    @BeforeEach
    void open() {
        table = table();
    }

    @Test
    void anItemReadsBackAsItWasWritten() {
        Item item = new Item(
                "state#resource#access/arn:aws:iam::1:role/a+b",
                1,
                "r1",
                "{\"text\":\"größe 🙂\"}",
                Instant.parse("2100-01-01T00:00:00Z"));

        assertThat(table.get(partition, item.key())).isEmpty();
        assertThat(commit(new Put(partition, item, null))).isTrue();

        assertThat(table.get(partition, item.key())).contains(item);
        assertThat(table.get(partition + "-other", item.key())).isEmpty();
    }

    @Test
    void aBodyBeyondTheItemLimitIsKeptIfItCompresses() {
        Item item = new Item("a", 1, "r1", "[" + "\"größe\",".repeat(80_000) + "0]", null);

        assertThat(commit(new Put(partition, item, null))).isTrue();

        assertThat(table.get(partition, "a")).contains(item);
    }

    @Test
    void aPutHoldsOnlyOverTheRevisionThatWasRead() {
        assertThat(commit(put("a", "r1", "r0"))).as("over an item that is gone").isFalse();
        assertThat(commit(put("a", "r1", null))).isTrue();
        assertThat(commit(put("a", "rival", null))).as("as if it were absent").isFalse();
        assertThat(commit(put("a", "r2", "r1"))).isTrue();
        assertThat(commit(put("a", "rival", "r1"))).as("over an old revision").isFalse();

        assertThat(revisions()).containsExactly("a=r2");
    }

    @Test
    void aDeleteHoldsOnlyOverTheRevisionThatWasRead() {
        commit(put("a", "r1", null));

        assertThat(commit(new Delete(partition, "a", "r0"))).isFalse();
        assertThat(commit(new Delete(partition, "a", null))).isFalse();
        assertThat(revisions()).containsExactly("a=r1");
        assertThat(commit(new Delete(partition, "a", "r1"), new Delete(partition, "never", null)))
                .isTrue();
        assertThat(revisions()).isEmpty();
    }

    @Test
    void aCheckFencesTheOtherWritesAndChangesNothing() {
        commit(put("lease", "r1", null));

        assertThat(commit(put("a", "r1", null), new Check(partition, "lease", "r0")))
                .isFalse();
        assertThat(commit(put("a", "r1", null), new Check(partition, "lease", null)))
                .isFalse();
        assertThat(commit(put("a", "r1", null), new Check(partition, "mark", "r1")))
                .isFalse();
        assertThat(revisions()).containsExactly("lease=r1");
        assertThat(commit(
                        put("a", "r2", null), new Check(partition, "lease", "r1"), new Check(partition, "mark", null)))
                .isTrue();
        assertThat(revisions()).containsExactly("a=r2", "lease=r1");
    }

    @Test
    void aTransactionThatHasLandedMayBeSentAgainUntilSomeoneElseWrites() {
        commit(put("changed", "r1", null), put("gone", "r1", null));
        Write[] writes = {put("new", "r2", null), put("changed", "r2", "r1"), new Delete(partition, "gone", "r1")};

        assertThat(commit(writes)).isTrue();
        assertThat(commit(writes)).isTrue();
        commit(put("changed", "r3", "r2"));
        assertThat(commit(writes)).isFalse();

        assertThat(revisions()).containsExactly("changed=r3", "new=r2");
    }

    @Test
    void aFullTransactionAcrossPartitionsIsAllOrNothing() {
        List<Write> writes = new ArrayList<>();
        IntStream.range(1, Table.MOST_WRITES).forEach(i -> writes.add(put("item" + i, "r1", null)));
        writes.add(new Put(partition + "-other", item("a", "r1"), "r0"));

        assertThat(table.commit(writes)).isFalse();
        assertThat(revisions()).isEmpty();

        writes.set(writes.size() - 1, new Put(partition + "-other", item("a", "r1"), null));
        assertThat(table.commit(writes)).isTrue();
        assertThat(revisions()).hasSize(Table.MOST_WRITES - 1);
        assertThat(table.get(partition + "-other", "a")).isPresent();
    }

    @Test
    void aRangeIsInKeyOrderWithBothEndsAndOnePartition() {
        Stream.of("d", "b#2", "a", "c", "b", "b#10", "B").forEach(key -> commit(put(key, "r1", null)));
        commit(new Put(partition + "-other", item("b#1", "r1"), null));

        assertThat(table.range(partition, "b", "c")).extracting(Item::key).containsExactly("b", "b#10", "b#2", "c");
        assertThat(table.range(partition, "b#", "b#\uffff"))
                .extracting(Item::key)
                .containsExactly("b#10", "b#2");
    }

    @Test
    void aRangeIsWholeBeyondOnePageOfAMegabyte() {
        String body = "\"" + "x".repeat(30_000) + "\"";
        List<Item> items = IntStream.range(10, 50)
                .mapToObj(i -> new Item("item" + i, 1, "r1", body, null))
                .toList();
        table.commit(items.stream()
                .<Write>map(item -> new Put(partition, item, null))
                .toList());

        assertThat(table.range(partition, " ", "\uffff")).isEqualTo(items);
    }

    private boolean commit(Write... writes) {
        return table.commit(List.of(writes));
    }

    private Put put(String key, String revision, @Nullable String read) {
        return new Put(partition, item(key, revision), read);
    }

    private static Item item(String key, String revision) {
        return new Item(key, 1, revision, "{}", null);
    }

    private List<String> revisions() {
        return table.range(partition, " ", "\uffff").stream()
                .map(item -> item.key() + "=" + item.revision())
                .toList();
    }
}
