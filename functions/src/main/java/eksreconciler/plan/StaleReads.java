package eksreconciler.plan;

import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Observation;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Optional;

/**
 * EKS's reads lag behind its writes, and can go back in time. This is the one place that decides whether a read is too old to act on, by comparing it with our last confirmed write to the resource.
 */
@Internal
public final class StaleReads {
    /** No read is assumed to be older than this. AWS states no bound. */
    private static final Duration LONGEST_LAG = Duration.ofSeconds(30);

    private static final Duration USUAL_LAG = Duration.ofSeconds(5);

    private StaleReads() {}

    /** Whether the planner should wait for a newer read. A new automatic run waits only for the usual lag, as it is there to find drift and its spec has not changed. */
    static boolean distrusted(ResourceRecord record, World world) {
        Landed last = record.landed();
        Run run = world.stance().run();
        return last != null
                && (!run.automatic() || last.run().equals(run.id()) || withinUsualLag(last, world.now()))
                && mayPredate(record, world);
    }

    /** Whether the read may be from before our last write, however unlikely that is by now. */
    static boolean mayPredate(ResourceRecord record, World world) {
        return record.landed() != null && contradicts(world.live().find(record.id()), record.landed(), world.now());
    }

    /** The resource as our last write left it, if the read may be from before that write. */
    static Optional<Live> corrected(ResourceRecord record, World world) {
        Landed last = record.landed();
        return last == null || last.deleted() || !mayPredate(record, world)
                ? Optional.empty()
                : world.live().find(record.id()).map(live -> live.with(Change.apply(last.changes(), live.fields())));
    }

    /** A resource that we have only just created or deleted, and about whose existence the read is wrong. */
    public static Optional<ResourceId> missedResource(
            Collection<ResourceRecord> records, Observation live, Instant readAt) {
        return records.stream()
                .filter(record ->
                        record.landed() != null && wrongAboutExistence(live.find(record.id()), record.landed(), readAt))
                .map(ResourceRecord::id)
                .findFirst();
    }

    /** Whether a write of ours has been confirmed since the read was made. */
    public static boolean writtenSince(Collection<ResourceRecord> records, Instant readAt) {
        return records.stream()
                .anyMatch(record ->
                        record.landed() != null && record.landed().at().isAfter(readAt));
    }

    /** A read from before a resource was created shows it as gone too, so that must not end its deletion. */
    public static boolean tooSoonToBelieveGone(ResourceRecord record, Instant now) {
        return record.landed() != null && wrongAboutExistence(Optional.empty(), record.landed(), now);
    }

    static boolean wrongAboutExistence(Optional<Live> read, Landed last, Instant now) {
        return withinUsualLag(last, now) && (last.deleted() || read.isEmpty()) && contradicts(read, last, now);
    }

    private static boolean contradicts(Optional<Live> read, Landed last, Instant now) {
        return now.isBefore(last.at().plus(LONGEST_LAG))
                && (last.deleted()
                        ? read.filter(live -> live.arn().equals(last.reference()))
                                .isPresent()
                        : read.filter(live -> Change.allShowIn(last.changes(), live.fields()))
                                .isEmpty());
    }

    /** In either direction, as the clock may be a laptop's. */
    private static boolean withinUsualLag(Landed last, Instant now) {
        return Duration.between(last.at(), now).abs().compareTo(USUAL_LAG) < 0;
    }
}
