package eksreconciler.simulation.oracle;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What people asked for, and which of it is in force. */
public final class Requests {
    /** {@code desired} is empty when the stored spec is to be reconciled. */
    public record Asked(Optional<DesiredState> desired, List<String> approvals, boolean dryRun) {}

    /** A request that was stored. {@code arns} existed, now or earlier, when that happened. */
    record Accepted(DesiredState desired, List<String> approvals, Set<String> arns, ReadInterval previewed) {
        boolean approves(String verb, String resource) {
            return approvals.contains(verb + ":" + resource);
        }
    }

    private final Map<String, Asked> made = new HashMap<>();
    private List<Accepted> generation = List.of();

    public void made(String execution, Asked asked) {
        made.put(execution, asked);
    }

    Optional<Asked> of(String execution) {
        return Optional.ofNullable(made.get(execution));
    }

    void accept(Asked asked, Set<String> arns, ReadInterval previewed) {
        Accepted accepted = new Accepted(
                asked.desired().or(this::desired).orElseThrow(), asked.approvals(), Set.copyOf(arns), previewed);
        generation = Stream.concat(
                        asked.desired().isPresent() ? Stream.empty() : generation.stream(), Stream.of(accepted))
                .toList();
    }

    /** The apply that is in force, and each reconcile since. */
    List<Accepted> generation() {
        return generation;
    }

    Optional<DesiredState> desired() {
        return generation.stream().findFirst().map(Accepted::desired);
    }
}
