package eksreconciler.run.state;

import eksreconciler.plan.Run;
import org.jspecify.annotations.Nullable;

/**
 * Who may write to a cluster's records. Every write of a run is conditional on this item's revision.
 *
 *
 * @param holder an execution's name, which may be written just before that execution starts; null when free
 *
 * @param stopped a person aborted the last execution, so nothing starts until a person runs again
 *
 * @param crashed people have been notified that an execution crashed, and none has finished since
 */
public record Lease(@Nullable String holder, Run run, boolean stopped, boolean crashed) {
    public boolean heldBy(String execution) {
        return execution.equals(holder);
    }

    public Lease passedTo(String execution) {
        return new Lease(execution, run, stopped, crashed);
    }

    public Lease released() {
        return new Lease(null, run, stopped, false);
    }
}
