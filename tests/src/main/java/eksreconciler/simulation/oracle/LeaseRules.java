package eksreconciler.simulation.oracle;

import eksreconciler.runner.Functions;
import eksreconciler.runner.Invocation;
import eksreconciler.runner.Stack;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Who may write to the table, and when. These rules need no spec either. */
public final class LeaseRules implements WriteRecorder.Rules {
    private final Stack stack;
    private final WriteRecorder recorder;
    private final Trace trace;
    private final Set<String> accepted = new HashSet<>();
    /** By cluster, the Plans that have read its state since another Plan last wrote. */
    private final Map<String, Set<Integer>> upToDate = new HashMap<>();
    /** By execution. */
    private final Map<String, String> successors = new HashMap<>();

    public LeaseRules(Stack stack, WriteRecorder recorder, Trace trace) {
        this.stack = stack;
        this.recorder = recorder;
        this.trace = trace;
        recorder.tell(this);
        stack.functions.onReply((invocation, reply) -> {
            String successor = invocation.task().equals("HandOver") && reply.error() == null
                    ? successors.get(invocation.execution())
                    : null;
            Invariant.SETTLES.require(
                    successor == null
                            || !this.recorder.holder(DesiredState.NAME).equals(successor)
                            || stack.workflow.find(successor).isPresent(),
                    () -> invocation + " has ended the run, and its successor was never started");
        });
    }

    @Override
    public void calling(Functions.Site site) {
        if (site.method().equals("range") && site.arguments().contains("state#")) {
            upToDate.computeIfAbsent(site.arguments().get(0).toString(), any -> new HashSet<>())
                    .add(site.invocation().number());
        }
    }

    @Override
    public void committed(Invocation by, List<WriteRecorder.Edit> edits) {
        String cluster = edits.get(0).cluster();
        String holder = recorder.holder(cluster);
        String task = by.task();
        Invariant.FENCED.require(
                task.equals("Accept") || task.equals("Trigger") || holder.equals(by.execution()),
                () -> by + " stored " + edits.get(0).key() + " while the lease was "
                        + (holder.isEmpty() ? "free" : holder + "'s"));
        if (task.equals("Plan")) {
            Set<Integer> current = upToDate.put(cluster, new HashSet<>(Set.of(by.number())));
            Invariant.FENCED.require(
                    current != null && current.contains(by.number()),
                    () -> by + " stored a plan that its twin had overtaken");
        }
        for (WriteRecorder.Edit edit : edits) {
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
            } else if (edit.key().equals(WriteRecorder.LEASE)) {
                trace.note(() -> by + " gives the lease to "
                        + edit.after().path("holder").asText("nobody"));
                if (task.equals("HandOver")) {
                    successors.put(by.execution(), edit.after().path("holder").asText());
                }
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
