package eksreconciler.run.trigger;

import eksreconciler.run.state.Mark;

/** What a message on the queue asks for. An event is only ever a reason to look. */
public sealed interface Signal {
    /** {@code cause} is "event", "sweep" or "recheck". */
    record Look(String cluster, String cause, Mark mark) implements Signal {}

    record Sweep() implements Signal {}

    /** An execution crashed in a way that may have left no trace in the table. */
    record Broken(String cluster, String execution) implements Signal {}

    record Ignored(String reason) implements Signal {}

    record Unreadable(String reason) implements Signal {}
}
