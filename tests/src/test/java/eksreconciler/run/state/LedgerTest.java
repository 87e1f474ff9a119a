package eksreconciler.run.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.Run;
import eksreconciler.run.port.Table;
import eksreconciler.run.result.Result;
import eksreconciler.runner.MemoryTable;
import eksreconciler.spec.ResourceId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LedgerTest {
    private static final Pause PAUSE = new Pause("ada", null, Instant.EPOCH);

    private final MemoryTable table = new MemoryTable();
    private int revisions;

    @Test
    void ofTwoWritersOfOneItemOnlyTheFirstStores() {
        Ledger first = open();
        Ledger second = open();
        Stream.of(first, second).forEach(ledger -> ledger.put(Slot.PAUSE, PAUSE));

        first.commit();

        assertThatThrownBy(second::commit).isInstanceOf(Ledger.Conflict.class);
    }

    @Test
    void aFenceGuardsWritesToOtherItemsUntilItIsLifted() {
        Ledger fenced = open();
        fenced.fence(Slot.PAUSE);
        fenced.put(Slot.MARK, Mark.ANONYMOUS);
        store(Slot.PAUSE, PAUSE);
        assertThatThrownBy(fenced::commit).isInstanceOf(Ledger.Conflict.class);

        fenced.unfence(Slot.PAUSE);
        fenced.commit();
        assertThat(open().get(Slot.MARK)).isPresent();
    }

    @Test
    void duplicatesThatWriteDifferentItemsStillExcludeEachOther() {
        store(Slot.PAUSE, PAUSE);
        List<Ledger> duplicates = List.of(open().load(), open().load());
        duplicates.forEach(duplicate -> duplicate.serialiseOn(Slot.PAUSE));
        duplicates.get(0).put(record(0));
        duplicates.get(1).put(record(1));

        duplicates.get(0).commit();

        assertThatThrownBy(duplicates.get(1)::commit).isInstanceOf(Ledger.Conflict.class);
    }

    @Test
    void aTaskThatKeepsLosingGivesUp() {
        Ledger stale = open();
        stale.put(Slot.PAUSE, PAUSE);
        store(Slot.PAUSE, PAUSE);
        AtomicInteger tries = new AtomicInteger();

        assertThatThrownBy(() -> Ledger.retrying(() -> {
                    tries.incrementAndGet();
                    stale.commit();
                    return "";
                }))
                .isInstanceOf(Ledger.Conflict.class);
        assertThat(tries).hasValue(8);
    }

    @Test
    void manyChangesGoInTransactionsThatFit() {
        List<Integer> sizes = new ArrayList<>();
        table.onCommit(writes -> sizes.add(writes.size()));

        fill(200);

        assertThat(sizes).containsExactly(91, 91, 21);
    }

    @Test
    void erasingLeavesWhatMakesTheClusterManagedForTheLastTransaction() {
        fill(91);
        store(Slot.accepted("run"), new Run("run", false, "ada", null, Instant.EPOCH));
        store(Slot.LAST_RUN, new LastRun("run", Instant.EPOCH, Result.rejected("prod", List.of()), ""));
        store(Slot.PAUSE, PAUSE);
        Ledger ledger = open();
        ledger.joinFleet();
        ledger.commit();
        assertThat(Ledger.fleet(table)).containsExactly("prod");
        List<List<String>> commits = new ArrayList<>();
        table.onCommit(
                writes -> commits.add(writes.stream().map(Table.Write::key).toList()));

        open().erase();

        assertThat(commits).hasSize(2).last().isEqualTo(List.of("last-run", "state#pause", "prod"));
        assertThat(table.items().values().stream().flatMap(List::stream).map(Table.Item::key))
                .containsExactly("accepted#run");
    }

    @Test
    void onlyAnItemThatHasNotChangedIsTakenFromAnEarlierTask() {
        store(Slot.PAUSE, PAUSE);
        store(Slot.MARK, Mark.ANONYMOUS);
        Ledger earlier = open();
        Mark mark = earlier.get(Slot.MARK).orElseThrow();
        assertThat(earlier.get(Slot.PAUSE)).contains(PAUSE);
        store(Slot.PAUSE, new Pause("grace", null, Instant.EPOCH));

        Ledger later = open();
        later.reuse(earlier);

        assertThat(later.get(Slot.MARK)).containsSame(mark);
        assertThat(later.get(Slot.PAUSE).map(Pause::by)).contains("grace");
    }

    @Test
    void aMarkKeepsTheLatestActorOfAHundredResources() {
        Mark full = IntStream.range(0, 150)
                .mapToObj(i -> new Mark(Map.of(record(i).id(), "ada")))
                .reduce(Mark.ANONYMOUS, Mark::and);

        assertThat(full.and(new Mark(Map.of(record(0).id(), "grace"))).actors())
                .hasSize(100)
                .containsEntry(record(0).id(), "grace");
    }

    private void fill(int records) {
        Ledger ledger = open();
        ledger.fence(Slot.LEASE);
        for (int i = 0; i < records; i++) {
            ledger.put(record(i));
            ledger.commitIfFull();
        }
        ledger.commit();
    }

    private static ResourceRecord record(int number) {
        ResourceId id = ResourceId.parse("nodegroup/" + number);
        return ResourceRecord.blank(id, id);
    }

    private <T> void store(Slot<T> slot, T value) {
        Ledger ledger = open();
        ledger.put(slot, value);
        ledger.commit();
    }

    private Ledger open() {
        return new Ledger(table, () -> "revision-" + ++revisions, "prod");
    }
}
