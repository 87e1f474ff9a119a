package eksreconciler.run.calls;

import eksreconciler.plan.Operation;
import eksreconciler.spec.Internal;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How often an operation is polled: at a tenth of its age, between 2 and 30 seconds. */
@Internal
public final class PollSchedule {
    private PollSchedule() {}

    public static Duration interval(Instant since, Instant now) {
        return Duration.ofSeconds(Math.max(
                2, Math.min(30, Duration.between(since, now).toSeconds() / 10)));
    }

    /** Once EKS reports success, the age starts again, as a read should soon show the change. */
    public static Duration interval(Operation operation, Instant now) {
        return interval(since(operation), now);
    }

    /** True once in each of the operation's intervals, even if a younger operation wakes the loop more often. It needs no stored state. */
    public static boolean due(Operation operation, Instant lastWake, Instant now) {
        long interval = interval(operation, lastWake).toMillis();
        long before = Duration.between(since(operation), lastWake).toMillis();
        long after = Duration.between(since(operation), now).toMillis();
        return operation.inDoubt() || before < 0 || after / interval != before / interval;
    }

    private static Instant since(Operation operation) {
        Operation.Start start = operation.start();
        return start == null || start.doneAt() == null ? operation.intendedAt() : start.doneAt();
    }

    /** How long a run sleeps: until its next poll, or until {@code planAt} if that is sooner. */
    public static Duration untilNextWake(List<Operation> open, Optional<Instant> planAt, Instant now) {
        return Stream.concat(
                        open.stream().map(operation -> interval(operation, now)),
                        planAt.stream().map(at -> Duration.between(now, at)))
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }
}
