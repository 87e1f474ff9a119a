package eksreconciler.run.state;

import eksreconciler.plan.Run;
import org.jspecify.annotations.Nullable;

/**
 * Who may write to a cluster's records. The item's revision is the fence: every write of a run depends on it.
 *
 * @param holder an execution's name, which may be written just before that execution starts; null when free
 * @param stopped a person aborted the last execution, so nothing starts until a person runs again
 * @param crashed people have been told that an execution broke, and none has finished since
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
