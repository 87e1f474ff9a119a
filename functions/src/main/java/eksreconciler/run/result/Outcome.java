package eksreconciler.run.result;

/** How a run ended, or how a cluster stands. */
public enum Outcome {
    CONVERGED,
    PLANNED,
    WAITING,
    DRIFTED,
    SUPERSEDED,
    FAILED,
    REJECTED;

    /** Whether an execution with this outcome ends in the Fail state. */
    public boolean bad() {
        return this == FAILED || this == REJECTED;
    }
}
