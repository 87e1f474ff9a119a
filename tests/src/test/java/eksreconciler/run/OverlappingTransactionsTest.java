package eksreconciler.run;

import eksreconciler.run.port.Table;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.runner.TableRaces;
import eksreconciler.scenario.Scenario;
import eksreconciler.simulator.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasks whose calls to the table overlap another task's transaction. */
class OverlappingTransactionsTest extends Scenario {
    private static final String LABELLED = "nodegroups: [{name: workers, labels: {team: %s}}]";

    OverlappingTransactionsTest() {
        stack.overTheWire(false);
    }

    /** As bits: which of the four items that Accept writes a Query shows. */
    static IntStream parts() {
        return IntStream.range(1, 15);
    }

    @ParameterizedTest
    @MethodSource("parts")
    void statusNeverShowsHalfOfAFirstApply(int part) {
        tearTheNextQuery(part, () -> accept(LABELLED.formatted("a")));

        Result status = status();

        assertThat(status.generation()).isEqualTo(1);
        assertThat(steps(status)).containsExactly("create nodegroup/workers");
        assertThat(stack.functions.exceptions()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("parts")
    void statusNeverTakesAnAcceptedChangeForDrift(int part) {
        converge(LABELLED.formatted("a"));
        tearTheNextQuery(part, () -> accept(LABELLED.formatted("b")));

        Result status = status();

        assertThat(status.outcome()).as(status.text()).isEqualTo(Outcome.WAITING);
        assertThat(status.generation()).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 8, 30})
    void aRunOutlastsTransactionConflictsAtTheStartOfEachKindOfTask(int conflicts) {
        List<String> struck = new ArrayList<>();
        stack.functions.intercept((site, call) -> {
            if (!site.method().equals("commit")
                    || struck.contains(site.invocation().task())) {
                return call.get();
            }
            struck.add(site.invocation().task());
            return TableRaces.commitAfterConflicts(
                    conflicts, listOf(Table.Write.class, site.arguments().get(0)), () -> (Boolean) call.get());
        });

        assertThat(apply(LABELLED.formatted("a")).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(struck).containsExactly("Accept", "Plan", "Apply", "Report");
        assertThat(mutations()).extracting(Call::operation).containsExactly("CreateNodegroup");
    }

    /** Stops as soon as the spec is stored. */
    private void accept(String spec) {
        long commits = stack.table.commits();
        start(spec);
        stack.until(() -> stack.table.commits() > commits);
    }

    private void tearTheNextQuery(int part, Runnable meanwhile) {
        boolean[] done = {false};
        stack.functions.intercept((site, call) -> {
            if (done[0] || !site.method().equals("range")) {
                return call.get();
            }
            done[0] = true;
            List<Table.Item> before = listOf(Table.Item.class, call.get());
            meanwhile.run();
            return TableRaces.tornQuery(before, listOf(Table.Item.class, call.get()), i -> (part & (1 << i)) != 0);
        });
    }

    private static <T> List<T> listOf(Class<T> type, Object list) {
        return ((List<?>) list).stream().map(type::cast).toList();
    }
}
