package eksreconciler.simulation.oracle;

import eksreconciler.runner.Execution;
import eksreconciler.runner.Invocation;
import eksreconciler.runner.Stack;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Nothing starts after a pause or a stop: neither one that is on record, nor one that a person made and is not. */
public final class HaltRules implements WriteRecorder.Rules {
    private final WriteRecorder recorder;
    private final Set<String> unansweredResumes = new HashSet<>();
    /** Pauses that no resume can have overtaken. */
    private final Set<String> lastingPauses = new HashSet<>();

    private boolean paused;
    private @Nullable Execution stopped;
    private int redrives;

    HaltRules(Stack stack, WriteRecorder recorder) {
        this.recorder = recorder;
        recorder.tell(this);
        stack.functions.onReply((invocation, reply) -> {
            if (invocation.task().equals("Accept") && reply.error() == null) {
                unansweredResumes.remove(invocation.execution());
                paused |= lastingPauses.contains(invocation.execution())
                        && reply.payload().contains("Paused. ");
            }
        });
    }

    public void asked(String action, Execution execution) {
        if (action.equals("resume")) {
            unansweredResumes.add(execution.name());
            lastingPauses.clear();
            paused = false;
        } else if (unansweredResumes.isEmpty()) {
            lastingPauses.add(execution.name());
        }
    }

    /** Stopping an execution that has lost the lease, or has yet to take it, halts nothing. */
    public void stopping(Execution execution) {
        if (recorder.holder(DesiredState.NAME).equals(execution.name())) {
            stopped = execution;
            redrives = execution.redrives();
        }
    }

    /** A redrive takes a stop back. */
    boolean stopped() {
        return stopped != null && stopped.redrives() == redrives;
    }

    @Override
    public void committed(Invocation by, List<WriteRecorder.Edit> edits) {
        // A task that is under way cannot be stopped.
        boolean lastGasp = stopped != null && stopped.name().equals(by.execution());
        for (WriteRecorder.Edit edit : edits) {
            if (edit.key().equals(WriteRecorder.LEASE) && (lastGasp || by.task().equals("Accept"))) {
                stopped = null;
            } else if (edit.sends()) {
                Invariant.RESTRAINED.require(
                        !paused
                                && recorder.item(DesiredState.NAME, "state#pause")
                                        .isMissingNode(),
                        () -> by + " sends during a pause");
                Invariant.RESTRAINED.require(
                        (lastGasp || !stopped())
                                && !recorder.item(DesiredState.NAME, WriteRecorder.LEASE)
                                        .path("stopped")
                                        .asBoolean(),
                        () -> by + " sends after a stop");
            }
        }
    }
}
