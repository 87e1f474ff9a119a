package eksreconciler.plan;

import eksreconciler.spec.Finding;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Whether a resource's next step may start now, and if not, why. */
public sealed interface Verdict {
    /** It may start. */
    record Ready() implements Verdict {}

    /** It waits for a running operation, or for another step of this run. */
    record Held(String reason) implements Verdict {}

    /** It waits until a set time in this run, as for a retry. */
    record Later(Instant at, String reason) implements Verdict {}

    /** It waits for something outside this run: the roll window, a resume, or a retire approval. */
    record Parked(Finding finding) implements Verdict {}

    /** It would undo drift that may not be repaired, so the drift is only reported. */
    record Left(Finding finding) implements Verdict {}

    /** It cannot start until a person approves it or removes the cause of a failure. */
    record Blocked(List<Finding> findings) implements Verdict {}

    default List<Finding> findings() {
        if (this instanceof Parked parked) {
            return List.of(parked.finding());
        }
        return this instanceof Left left ? List.of(left.finding()) : List.of();
    }

    /** One line on why the step has not started. */
    default Optional<String> why() {
        if (this instanceof Held held) {
            return Optional.of(held.reason());
        }
        return this instanceof Later later
                ? Optional.of(later.reason())
                : findings().stream().map(Finding::message).findFirst();
    }
}
