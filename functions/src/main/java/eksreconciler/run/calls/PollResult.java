package eksreconciler.run.calls;

import eksreconciler.plan.Operation;
import java.util.Optional;

/** How an open operation stands. */
sealed interface PollResult {
    /** Still open, perhaps further along. */
    record Open(Operation operation) implements PollResult {}

    /** The call never arrived and no longer can, so it may be sent again or dropped. */
    record NeverArrived() implements PollResult {}

    record Succeeded(Operation operation, String arn) implements PollResult {}

    /** {@code arn} is the resource that the call reached, if it did. */
    record Failed(Operation operation, Diagnosis diagnosis, Optional<String> arn) implements PollResult {}
}
