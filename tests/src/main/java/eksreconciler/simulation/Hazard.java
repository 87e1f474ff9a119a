package eksreconciler.simulation;

import java.util.EnumSet;
import java.util.Random;
import java.util.Set;

/** A family of faults or outside actions. Each seed has a random subset, as a few at a time reach states that all at once would not. */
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
    FAILING_OPERATIONS,
    /** Changes by hand to exactly what the last apply is to change. */
    RESPONDERS,
    /** Specs with a roll window that opens or closes in mid-run, and with autoPatch. AWS publishes AMIs. */
    WINDOWS,
    /** The cluster is given back, and the next apply adopts it again. */
    FORGETTING,
    /** A request waits for hours behind a window, a pause or a retry, and then days pass. */
    LONG_WAITS;

    /** Whether it is one act, which can be aimed at a moment. */
    boolean sudden() {
        return this == SWEEPS
                || this == TWO_PEOPLE
                || this == STOPS
                || this == PAUSES
                || this == CONSOLE_EDITS
                || this == RESPONDERS;
    }

    private int percent() {
        return switch (this) {
            case CRASHES, STALLS -> 70;
            case OUTAGES, FORGETTING -> 15;
            case RESPONDERS, WINDOWS -> 20;
            default -> 40;
        };
    }

    static Set<Hazard> randomSubset(Random random) {
        Set<Hazard> subset = EnumSet.noneOf(Hazard.class);
        for (Hazard hazard : values()) {
            if (random.nextInt(100) < hazard.percent()) {
                subset.add(hazard);
            }
        }
        return subset;
    }
}
