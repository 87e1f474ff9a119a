package eksreconciler.plan;

import eksreconciler.spec.Finding;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What becomes of a resource's next step for now. */
public sealed interface Verdict {
    /** It may start. */
    record Ready() implements Verdict {}

    /** Something that is under way, or another step, comes first. */
    record Held(String reason) implements Verdict {}

    /** This run will try again. */
    record Later(Instant at, String reason) implements Verdict {}

    /** It waits for something that this run will not bring: a window, a resume, or a retire approval. */
    record Parked(Finding finding) implements Verdict {}

    /** It is drift that is reported and left. */
    record Left(Finding finding) implements Verdict {}

    /** It needs a person. */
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
