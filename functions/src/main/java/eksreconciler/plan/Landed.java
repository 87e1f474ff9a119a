package eksreconciler.plan;

import eksreconciler.plan.live.Live;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The last call that reached a resource.
 *
 * @param reference its update id, or the ARN that it created or deleted, which no later call can have as its own
 * @param changes a sample of what a read has confirmed
 */
public record Landed(String run, Instant at, @Nullable String reference, boolean deleted, List<Change> changes) {
    private static final Duration READ_LAG = Duration.ofSeconds(30);
    private static final Duration USUAL_READ_LAG = Duration.ofSeconds(5);

    public Landed {
        changes = changes.stream().limit(10).toList();
    }

    /**
     * Reads can go back in time. For a little while, one that denies what was confirmed is not believed. A new
     * automatic run believes it sooner, as it is there to find drift and its spec has not changed.
     */
    boolean outdates(Optional<Live> reading, World world) {
        Run current = world.stance().run();
        return (!current.automatic() || run.equals(current.id()) || justNow(world.now()))
                && deniedBy(reading, world.now());
    }

    /** The resource as this call left it, if the reading may be from before. */
    Optional<Live> behind(Optional<Live> reading, Instant now) {
        return reading.filter(live -> !deleted && deniedBy(reading, now))
                .map(live -> live.with(Change.apply(changes, live.fields())));
    }

    /** Whether the reading is likely to be stale, and wrong even about whether the resource exists. */
    public boolean missedBy(Optional<Live> reading, Instant now) {
        return justNow(now) && (deleted || reading.isEmpty()) && deniedBy(reading, now);
    }

    /** Whether the reading may be from before this call. */
    boolean deniedBy(Optional<Live> reading, Instant now) {
        if (!now.isBefore(at.plus(READ_LAG))) {
            return false;
        }
        if (deleted) {
            return reading.filter(live -> live.arn().equals(reference)).isPresent();
        }
        return reading.filter(live -> Change.allShowIn(changes, live.fields())).isEmpty();
    }

    /** The clock may be a laptop's, and behind. */
    private boolean justNow(Instant now) {
        return Duration.between(at, now).abs().compareTo(USUAL_READ_LAG) < 0;
    }
}
