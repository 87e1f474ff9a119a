package eksreconciler.plan;

import eksreconciler.plan.live.Field;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Digest;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Format 1 stored a request as a hash of its target value, with no starting value. Such a request is taken to start from
 * what EKS shows when it is first read, and is an ordinary request from then on. The hashes are still what marks an {@link Intent} as requested.
 */
final class Format1Requests {
    private static final String EARLIER = "a person, before the stack was updated";

    private Format1Requests() {}

    static World migrate(World world, Function<World, Preview> planner) {
        Consent old = world.consent();
        if (old.asks().isEmpty()
                && (old.requests() != null
                        || (old.granted().isEmpty() && !world.spec().policy().patches()))) {
            return world;
        }
        // Format 1 bound a force to the group alone. Offering it again binds it to the roll that is pending.
        List<Approval> forces = world.owned(ResourceKind.NODEGROUP).stream()
                .filter(live -> old.granted().contains(old.grant(Need.force(world.nameOf(live), live))))
                .map(live -> new Approval(Approval.Verb.FORCE, world.nameOf(live), null))
                .toList();
        Stance asking = new Stance(
                new Run(old.round(), false, EARLIER, null, world.now()),
                Optional.of(new Stance.Request(forces, world.spec())),
                Optional.empty());
        Preview preview = planner.apply(world.with(asking));
        // Only risky fields had a hash of their own. The step's hash covered the others.
        Set<String> asks = new HashSet<>(old.asks());
        for (Step step : preview.steps()) {
            step.changes().stream()
                    .filter(change -> change.risk() == Risk.NONE
                            && !change.autoscaled()
                            && asks.contains(hash(step.id(), step.action())))
                    .forEach(change -> asks.add(hash(step.id(), change.field(), change.to())));
        }

        List<RequestedChange> requests = new ArrayList<>(old.pending());
        for (ResourceRecord record : world.records().values()) {
            Operation open = record.operation();
            if (open != null && !open.intent().repairsDrift()) {
                requests.addAll(RequestedChange.of(record, open));
            }
        }
        preview.consent().pending().stream()
                .filter(request -> wasAsked(request, asks, world))
                .forEach(requests::add);
        Set<String> granted = new TreeSet<>(old.granted());
        granted.addAll(preview.consent().granted());
        granted.retainAll(requests.stream()
                .map(RequestedChange::approval)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet()));
        return world.with(new Consent(old.round(), List.of(), granted, old.spent(), requests));
    }

    static String hash(ResourceId id, Action action) {
        return Digest.of(id, action.lineage());
    }

    static String hash(ResourceId id, String field, @Nullable String to) {
        return Digest.of(id, field, to);
    }

    private static boolean wasAsked(RequestedChange request, Set<String> asks, World world) {
        String field = request.field();
        if (field == null) {
            return asks.contains(hash(request.resource(), request.action()))
                    || (request.approval() != null && world.consent().granted().contains(request.approval()));
        }
        return asks.contains(hash(request.resource(), field, request.to())) || patched(request, world);
    }

    /** Format 1 stored no request for policy.autoPatch, only the release that {@code latest} had come to mean. */
    private static boolean patched(RequestedChange request, World world) {
        return world.spec().policy().patches()
                && Field.RELEASE.equals(request.field())
                && world.generation().pins().entrySet().stream()
                        .anyMatch(pin -> pin.getKey().startsWith(Kind.pinKey(request.resource(), Field.RELEASE))
                                && pin.getValue().equals(request.to()));
    }
}
