package eksreconciler.run.trigger;

import eksreconciler.run.Cause;
import eksreconciler.run.state.Mark;

/** What a message on the queue asks for. An event is only ever a reason to read the cluster. */
sealed interface Signal {
    record CheckCluster(String cluster, Cause cause, Mark mark) implements Signal {}

    record Sweep() implements Signal {}

    /** An execution crashed in a way that may have left no trace in the table. */
    record Crashed(String cluster, String execution) implements Signal {}

    record Ignored(String reason) implements Signal {}

    record Unreadable(String reason) implements Signal {}
}
