package eksreconciler.simulation.oracle;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;

/** When others acted on the cluster. Nothing can be promised about a change that no read could yet have shown. */
public final class OutsideActivity {
    /** A label or tag that no spec names. */
    public static final String THEIR_KEY = "theirs";
    /** In seconds. */
    public static final int LONGEST_ACTIVITY = 12;

    /** Someone's update may run twice as long as any activity (an add-on waits for nodes first), and then reads lag. */
    private static final Duration AFTERMATH = Duration.ofSeconds(2L * LONGEST_ACTIVITY + 5);

    private final InstantSource clock;
    private final Map<String, Instant> touched = new HashMap<>();
    private final Map<String, Instant> releases = new HashMap<>();
    private Instant latest = Instant.MIN;

    public OutsideActivity(InstantSource clock) {
        this.clock = clock;
    }

    public void touched(String resource) {
        latest = clock.instant();
        touched.put(ResourceSnapshot.declaredAs(resource), latest);
    }

    public void published(String release) {
        latest = clock.instant();
        releases.put(release, latest);
    }

    boolean publishedAfter(String release, Instant time) {
        return releases.getOrDefault(release, Instant.MIN).isAfter(time);
    }

    public void autoscaled() {
        latest = clock.instant();
    }

    /** Whether someone else's change to the resource was made, under way or still unseen at any time from then on. */
    boolean since(String resource, Instant time) {
        return touched.getOrDefault(ResourceSnapshot.declaredAs(resource), Instant.MIN)
                .plus(AFTERMATH)
                .isAfter(time);
    }

    boolean ever(String resource) {
        return touched.containsKey(ResourceSnapshot.declaredAs(resource));
    }

    Instant latest() {
        return latest;
    }
}
