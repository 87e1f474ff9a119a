package eksreconciler.run.calls;

import eksreconciler.plan.Operation;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Live;
import eksreconciler.run.port.Eks;
import eksreconciler.spec.ResourceId;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Sends one service's calls, and finds out how they end. Storing, retrying and reporting them is the same for every service. */
interface OperationDriver {
    /** The ids of what exists before the step's call, so that none of it is later taken for the call's own effect. */
    Set<String> existingBefore(Step step, World world);

    /** Sends exactly once, with no retry. */
    Eks.Answer send(Operation operation);

    /** Only reads. Whatever resource it reads is added to {@code readings}. */
    PollResult poll(ResourceId id, Operation open, Instant now, Map<ResourceId, Optional<Live>> readings);
}
