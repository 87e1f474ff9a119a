package eksreconciler.run;

import eksreconciler.plan.Attempts;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.run.port.Eks;
import eksreconciler.spec.ResourceKind;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Finds out how each group's last roll ended, whoever started it. A group describes itself as ACTIVE and unchanged after
 * a failed roll, so only its updates tell that its nodes may be mixed. Each update is described once. An add-on shows a failed update itself, so its updates are read only to see whether someone has mended one of ours.
 */
final class RollHistory {
    private RollHistory() {}

    /** The records that what it has read changes. A group that is not ours gets a blank one. */
    static List<ResourceRecord> read(Ports ports, World world, Predicate<Live> groups) {
        List<Live> settled = world.live().resources().values().stream()
                .filter(live -> live.id().is(ResourceKind.NODEGROUP)
                        || (live.id().is(ResourceKind.ADDON)
                                && world.record(live.id()).attempts().partial()))
                .filter(group -> groups.test(group) && !group.failed() && world.settled(group.id()))
                .toList();
        return ports.readAll(settled, group -> read(ports.eks(), world, group)).stream()
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<ResourceRecord> read(Eks eks, World world, Live group) {
        ResourceRecord record = world.record(group.id());
        Attempts known = record.attempts();
        List<Eks.Update> updates = eks.updateIds(world.cluster(), group.id()).stream()
                .filter(id -> !known.hasRead(id))
                .sorted()
                .flatMap(id -> eks.update(world.cluster(), group.id(), id).stream())
                .toList();
        if (updates.isEmpty()
                || updates.stream().anyMatch(update -> update.status().equals("InProgress"))) {
            return Optional.empty();
        }
        Attempts after = updates.stream()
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
}
