package eksreconciler.run.loop;

import eksreconciler.plan.ResourceRecord;
import eksreconciler.run.result.Result;
import eksreconciler.spec.Internal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What a run does after one iteration of the loop. */
@Internal
public sealed interface Next {
    /**
     * It sends the operations of {@code toSend}, if there are any, and then sleeps.
     *
     * @param polledAt when this iteration began
     * @param planAt when to plan again even if no operation ends
     */
    @Internal
    record Continue(List<ResourceRecord> toSend, Duration sleep, Instant polledAt, Optional<Instant> planAt)
            implements Next {}

    /** It has nothing more to start or to wait for. */
    @Internal
    record Finish(Result result) implements Next {}
}
