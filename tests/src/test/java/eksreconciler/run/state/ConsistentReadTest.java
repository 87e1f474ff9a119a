package eksreconciler.run.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import eksreconciler.run.port.Table;
import eksreconciler.runner.TableRaces;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class ConsistentReadTest {
    /** Those of Accept, Plan, Report and the Trigger, and then those that change one item. */
    private static final List<List<String>> TRANSACTIONS = List.of(
            List.of("cluster", "consent", "lease", "spec"),
            List.of("cluster", "consent", "resource#a", "resource#b"),
            List.of("cluster", "looking", "mark"),
            List.of("cluster", "lease"),
            List.of("lease", "mark"),
            List.of("resource#a"),
            List.of("resource#b"),
            List.of("mark"),
            List.of());

    private int queries;

    /** Each number picks the transaction that commits during one query, and which of its changes that query shows. */
    @Property(seed = "1", tries = 5000)
    void theAnswerIsAStateThatTheTableOnceHad(@ForAll @Size(max = 9) List<@IntRange(max = 9 * 16 - 1) Integer> races) {
        Map<String, Table.Item> table = new TreeMap<>();
        List<List<Table.Item>> states = new ArrayList<>(List.of(List.of()));

        List<Table.Item> answer = ConsistentRead.of(() -> {
            int query = states.size() - 1;
            int race = query < races.size() ? races.get(query) : TRANSACTIONS.size() - 1;
            TRANSACTIONS.get(race % 9).forEach(key -> table.put(key, item(key, query)));
            states.add(List.copyOf(table.values()));
            return TableRaces.tornQuery(states.get(query), states.get(query + 1), i -> ((race / 9) & (1 << i)) != 0);
        });

        assertThat(states).contains(answer);
    }

    @Test
    void aTableAtRestTakesTwoQueries() {
        assertThat(read(query -> Stream.of(item("cluster", 0)))).hasSize(1);

        assertThat(queries).isEqualTo(2);
    }

    @Test
    void applyTasksAndEventsThatNeverStopWritingDoNotStarveAReader() {
        assertThat(read(query -> Stream.of(item("cluster", 0), item("mark", query), item("resource#a", query))))
                .hasSize(3);

        assertThat(queries).isEqualTo(3);
    }

    @Test
    void transactionsThatNeverStopAreALostRace() {
        assertThatThrownBy(() -> read(query -> Stream.of(item("cluster", query))))
                .isInstanceOf(Ledger.Conflict.class);
    }

    private List<Table.Item> read(IntFunction<Stream<Table.Item>> byQuery) {
        return ConsistentRead.of(() -> byQuery.apply(queries++).toList());
    }

    private static Table.Item item(String key, int revision) {
        return new Table.Item(Slot.STATE + key, 1, "revision-" + revision, "{}", null);
    }
}
