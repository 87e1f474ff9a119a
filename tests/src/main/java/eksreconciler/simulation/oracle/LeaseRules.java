package eksreconciler.simulation.oracle;

import eksreconciler.runner.Invocation;
import eksreconciler.runner.Stack;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Who may write to the table, and when. These rules need no spec either. */
public final class LeaseRules implements Witness.Rules {
    private final Stack stack;
    private final Witness witness;
    private final Trace trace;
    private final Set<String> accepted = new HashSet<>();

    public LeaseRules(Stack stack, Witness witness, Trace trace) {
        this.stack = stack;
        this.witness = witness;
        this.trace = trace;
        witness.tell(this);
    }

    @Override
    public void committed(Invocation by, List<Witness.Edit> edits) {
        String cluster = edits.get(0).cluster();
        String holder = witness.holder(cluster);
        String task = by.task();
        Invariant.FENCED.require(
                task.equals("Accept") || task.equals("Trigger") || holder.equals(by.execution()),
                () -> by + " stored " + edits.get(0).key() + " while the lease was "
                        + (holder.isEmpty() ? "free" : holder + "'s"));
        for (Witness.Edit edit : edits) {
            if (edit.after().isMissingNode()) {
                continue;
            }
            if (edit.key().equals("state#spec")) {
                Invariant.FENCED.require(
                        edit.after().path("number").asLong()
                                        > edit.before().path("number").asLong()
                                || (edit.after()
                                                .path("number")
                                                .equals(edit.before().path("number"))
                                        && edit.after()
                                                .path("spec")
                                                .equals(edit.before().path("spec"))),
                        () -> by + " replaced generation " + edit.before().path("number") + " with "
                                + edit.after().path("number"));
                Invariant.FENCED.require(
                        !task.equals("Accept") || accepted.add(by.execution()),
                        () -> by + " stored its request a second time");
            } else if (edit.key().equals(Witness.LEASE)) {
                trace.note(() -> by + " gives the lease to "
                        + edit.after().path("holder").asText("nobody"));
                // A redrive can revive an execution just after it was found dead.
                boolean live = stack.workflow
                        .find(holder)
                        .filter(execution -> execution.running() && execution.redrives() == 0)
                        .isPresent();
                Invariant.FENCED.require(
                        !task.equals("Trigger")
                                || !live
                                || edit.after().path("holder").asText().equals(holder),
                        () -> by + " took the lease from " + holder + ", which is running");
            }
        }
    }
}
