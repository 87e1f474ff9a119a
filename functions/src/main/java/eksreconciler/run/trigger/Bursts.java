package eksreconciler.run.trigger;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Limits the reads that a burst of events causes, by remembering the clusters for which this function instance has just queued a recheck. It is only a cache: an instance without it reads more often. */
final class Bursts {
    /** EKS can announce a change before a read shows it, so after an event the cluster is read once more. */
    static final Duration RECHECK_AFTER = Duration.ofSeconds(15);
    /** An event up to this long after a recheck was queued is covered by that recheck. */
    private static final Duration LENGTH = Duration.ofSeconds(10);

    private static final int QUIET_LOOKS = 3;

    private record Burst(Instant start, int quietLooks) {}

    private final Map<String, Burst> bursts = new HashMap<>();

    void expire(Instant now) {
        bursts.values().removeIf(burst -> burst.start().plus(LENGTH).isBefore(now));
    }

    boolean recheckQueued(String cluster) {
        return bursts.containsKey(cluster);
    }

    /** Whether so many reads have found nothing that further events can wait for the recheck. */
    boolean noisy(String cluster) {
        Burst burst = bursts.get(cluster);
        return burst != null && burst.quietLooks() >= QUIET_LOOKS;
    }

    void recordCheck(String cluster, boolean quiet, Instant now) {
        bursts.merge(
                cluster,
                new Burst(now, quiet ? 1 : 0),
                (first, next) -> new Burst(first.start(), first.quietLooks() + next.quietLooks()));
    }
}
