package eksreconciler.simulation;

import java.util.EnumSet;
import java.util.Random;
import java.util.Set;

/** A family of troubles. Each seed has a random subset, as a few at a time reach states that all at once would not. */
enum Hazard {
    /** Every {@link Fault}. */
    CRASHES,
    /** A task stands still in mid-call while all else goes on, or is invoked again long after. */
    STALLS,
    /** Every call fails for minutes, so that executions run out of retries. */
    OUTAGES,
    THROTTLING,
    STALE_READS,
    HAND_OVERS,
    /** Events are delivered, but some are lost, late or repeated. */
    EVENTS,
    SWEEPS,
    TWO_PEOPLE,
    /** Stops and redrives. */
    STOPS,
    PAUSES,
    AUTOSCALER,
    CONSOLE_EDITS,
    FOREIGN_UPDATES,
    /** Blocked rolls, failed creates, updates and deletes. */
    FAILING_OPERATIONS;

    /** Whether it is one act, which can be aimed at a moment. */
    boolean sudden() {
        return this == SWEEPS || this == TWO_PEOPLE || this == STOPS || this == PAUSES || this == CONSOLE_EDITS;
    }

    static Set<Hazard> randomSubset(Random random) {
        Set<Hazard> subset = EnumSet.noneOf(Hazard.class);
        for (Hazard hazard : values()) {
            if (random.nextInt(100) < (hazard == CRASHES || hazard == STALLS ? 70 : hazard == OUTAGES ? 15 : 40)) {
                subset.add(hazard);
            }
        }
        return subset;
    }
}
