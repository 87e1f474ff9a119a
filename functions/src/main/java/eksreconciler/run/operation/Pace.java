package eksreconciler.run.operation;

import eksreconciler.plan.Operation;
import eksreconciler.run.calls.PollSchedule;
import java.time.Duration;
import java.time.Instant;

/**
 * How often operations are polled.
 *
 * @deprecated The engine no longer uses it. It stays for programs that were written against it.
 */
@Deprecated
public final class Pace {
    private Pace() {}

    public static Duration interval(Instant since, Instant now) {
        return PollSchedule.interval(since, now);
    }

    public static Duration interval(Operation operation, Instant now) {
        return PollSchedule.interval(operation, now);
    }

    public static boolean due(Operation operation, Instant lastWake, Instant now) {
        return PollSchedule.due(operation, lastWake, now);
    }
}
