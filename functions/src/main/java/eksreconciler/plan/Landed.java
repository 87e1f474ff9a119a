package eksreconciler.plan;

import eksreconciler.plan.live.Live;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Our last write that reached a resource.
 *
 * @param reference its update id, or the ARN that it created or deleted, which no later call can have as its own
 * @param changes up to ten of the changes that a read has confirmed
 */
public record Landed(String run, Instant at, @Nullable String reference, boolean deleted, List<Change> changes) {
    public Landed {
        changes = changes.stream().limit(10).toList();
    }

    /** Whether the reading is likely to be stale, and wrong even about whether the resource exists. */
    public boolean missedBy(Optional<Live> reading, Instant now) {
        return StaleReads.wrongAboutExistence(reading, this, now);
    }
}
