package eksreconciler.run.observe;

import eksreconciler.plan.Attempts;
import eksreconciler.plan.Landed;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.run.port.Eks;
import eksreconciler.run.port.Target;
import eksreconciler.spec.ResourceKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds out how each group's last roll ended, whoever started it. A group describes itself as ACTIVE and unchanged after
 * a failed roll, so only its updates tell that its nodes may be mixed. Each update is described once. An add-on shows a failed update itself, so its updates are read only to see whether someone has mended one of ours.
 */
final class RollHistory {
    /** Each update is one call, and a Lambda invocation must have time for them all. The rest are read next time. */
    private static final int MOST_AT_ONCE = 300;

    /** EKS lists updates in no stated order, so the last roll is only known once all are read. A longer history is skipped. */
    private static final int MOST_OF_ONE_GROUP = 100;

    private record Unread(Live group, List<String> ids) {
        boolean skipped() {
            return ids.size() > MOST_OF_ONE_GROUP;
        }
    }

    private RollHistory() {}

    /** Returns the records that have changed. A group that is not ours gets a new, blank record. */
    static List<ResourceRecord> read(Target target, World world, Predicate<Live> groups) {
        List<Live> settled = world.live().resources().values().stream()
                .filter(live -> live.id().is(ResourceKind.NODEGROUP)
                        || (live.id().is(ResourceKind.ADDON)
                                && world.record(live.id()).attempts().partial()))
                .filter(group -> groups.test(group) && !group.failed() && world.settled(group.id()))
                .toList();
        List<Unread> fewestFirst = target.readAll(settled, group -> unread(target, world, group)).stream()
                .sorted(Comparator.comparingInt(unread -> unread.ids().size()))
                .toList();
        List<Unread> due = new ArrayList<>();
        int calls = 0;
        for (Unread unread : fewestFirst) {
            calls += unread.ids().size();
            if (calls <= MOST_AT_ONCE || unread.skipped()) {
                due.add(unread);
            }
        }
        return target.readAll(due, unread -> read(target, world, unread)).stream()
                .flatMap(Optional::stream)
                .toList();
    }

    private static Unread unread(Target target, World world, Live group) {
        Attempts known = world.record(group.id()).attempts();
        return new Unread(
                group,
                target.eks().updateIds(target.name(), group.id()).stream()
                        .filter(id -> !known.hasRead(id))
                        .sorted()
                        .toList());
    }

    private static Optional<ResourceRecord> read(Target target, World world, Unread unread) {
        Live group = unread.group();
        ResourceRecord record = world.record(group.id());
        Attempts known = record.attempts();
        if (unread.skipped()) {
            return Optional.of(record.with(known.withUpdatesRead(unread.ids())));
        }
        List<Eks.Update> updates = unread.ids().stream()
                .flatMap(id -> target.eks().update(target.name(), group.id(), id).stream())
                .toList();
        if (updates.isEmpty()
                || updates.stream().anyMatch(update -> update.status().equals("InProgress"))) {
            return Optional.empty();
        }
        Attempts after = Stream.concat(updates.stream(), ownUpdateSince(target, record, updates).stream())
                .filter(update ->
                        update.type().equals("VersionUpdate") || group.id().is(ResourceKind.ADDON))
                .max(Comparator.comparing(Eks.Update::createdAt))
                .map(last -> known.afterRoll(!last.status().equals("Successful")))
                .orElse(known);
        for (Eks.Update update : updates) {
            // An update lists no release if it took the newest.
            String release = update.parameters()
                    .getOrDefault("ReleaseVersion", group.fields().get(Field.RELEASE));
            if (release != null
                    && update.type().equals("VersionUpdate")
                    && update.status().equals("Successful")) {
                after = after.rolledTo(release);
            }
        }
        return Optional.of(record.with(
                after.withUpdatesRead(updates.stream().map(Eks.Update::id).toList())));
    }

    /** A list can lag, so someone's failed update may show only after a later one of ours has been marked as read. */
    private static Optional<Eks.Update> ownUpdateSince(Target target, ResourceRecord record, List<Eks.Update> updates) {
        return Optional.ofNullable(record.landed())
                .filter(last -> updates.stream()
                        .anyMatch(update -> update.status().equals("Failed")
                                && update.createdAt().isBefore(last.at())))
                .map(Landed::reference)
                .filter(id -> record.attempts().hasRead(id))
                .flatMap(id -> target.eks().update(target.name(), record.id(), id));
    }
}
