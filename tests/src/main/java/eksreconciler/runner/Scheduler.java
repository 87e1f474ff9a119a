package eksreconciler.runner;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.function.BooleanSupplier;

/**
 * A virtual clock and the work that waits on it. Work that is due at the same moment runs in a seeded order. It is
 * re-entrant: a task that runs the scheduler stands still meanwhile, which makes races possible without threads.
 */
public final class Scheduler implements InstantSource {
    /** A Monday. */
    public static final Instant START = Instant.parse("2026-01-05T09:00:00Z");

    private record Due(Instant at, long order, Runnable work) {}

    private final PriorityQueue<Due> queue =
            new PriorityQueue<>(Comparator.comparing(Due::at).thenComparingLong(Due::order));
    private final Random random;
    private Instant now = START;

    public Scheduler(long seed) {
        random = new Random(seed);
    }

    @Override
    public Instant instant() {
        return now;
    }

    public void after(Duration delay, Runnable work) {
        queue.add(new Due(now.plus(delay), random.nextLong(), work));
    }

    public void every(Duration period, Runnable work) {
        after(period, () -> {
            every(period, work);
            work.run();
        });
    }

    public void runFor(Duration span) {
        Instant end = now.plus(span);
        runUntil(() -> false, span);
        now = Collections.max(List.of(now, end));
    }

    /** False if the condition did not come true within {@code limit}. */
    public boolean runUntil(BooleanSupplier done, Duration limit) {
        Instant end = now.plus(limit);
        while (!done.getAsBoolean()) {
            Due next = queue.peek();
            if (next == null || next.at().isAfter(end)) {
                return false;
            }
            queue.remove();
            now = Collections.max(List.of(now, next.at()));
            next.work().run();
        }
        return true;
    }
}
