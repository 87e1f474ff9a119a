package eksreconciler.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.simulator.JournalEntry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** One tool's way through one founding case, as its exit codes and EKS's journal show it. */
final class CaseRun {
    final Tool tool;
    final BenchCluster site;

    private final List<Command.Exit> exits = new ArrayList<>();
    private final List<String> manualSteps = new ArrayList<>();
    private Instant start = Instant.now();

    /** {@code retries} is how many writes the case itself makes necessary a second time. */
    record Ending(boolean right, String otherwise, int retries) {}

    CaseRun(Tool tool) {
        this.tool = tool;
        site = tool.site();
    }

    /** Sets the scene. Nothing up to here is counted. */
    void given(DesiredCluster wanted) {
        tool.apply(wanted).await().orThrow();
        start = Instant.now();
    }

    /** Whether the tool reported success. */
    boolean apply(DesiredCluster wanted, String... approvals) {
        return await(tool.apply(wanted, approvals));
    }

    boolean await(Command apply) {
        exits.add(apply.await());
        return exits.get(exits.size() - 1).code() == 0;
    }

    void byHand(String step) {
        manualSteps.add(step);
    }

    List<JournalEntry> writes() {
        return site.calls(start, Instant.now()).stream()
                .filter(JournalEntry::landed)
                .toList();
    }

    /** The cells of this trial's row, from the exit codes on. */
    List<Object> cells(Ending ending, boolean withGoal) {
        List<JournalEntry> writes = writes();
        long repeated = Math.max(
                0,
                writes.size() - writes.stream().map(CaseRun::meaning).distinct().count() - ending.retries());
        boolean right = ending.right() && exits.get(exits.size() - 1).code() == 0;
        return List.of(
                exits.stream().map(exit -> Integer.toString(exit.code())).collect(Collectors.joining(", ")),
                right ? "as wanted" : ending.right() ? "still failing" : ending.otherwise(),
                exits.stream()
                        .filter(exit -> exit.code() != 0)
                        .findFirst()
                        .<Object>map(error -> writes.stream()
                                .filter(write -> write.time().isBefore(error.at()))
                                .count())
                        .orElse("no error"),
                writes.size(),
                repeated,
                manualSteps.isEmpty() ? "none" : String.join("; ", manualSteps),
                withGoal
                        ? ResultTable.goal(
                                "none lost, repeated or manual", right && repeated == 0 && manualSteps.isEmpty())
                        : "");
    }

    private static String meaning(JournalEntry write) {
        return write.operation()
                + write.request().<ObjectNode>deepCopy().without(List.of("clientRequestToken", "tags"));
    }
}
