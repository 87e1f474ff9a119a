package eksreconciler.plan;

import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.ResourceId;
import java.time.Instant;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The stored record of one resource: what we must know about it and EKS cannot tell us.
 *
 *
 * @param id its name in EKS
 *
 * @param declaredAs its name in the spec, which a node group shares with its successor
 *
 * @param arn the resource that we own under this name
 *
 * @param keys the {@link Field#shared} fields that we set, and so may remove
 *
 * @param memo settings that are still needed after the spec has dropped it, or someone has deleted it
 */
public record ResourceRecord(
        ResourceId id,
        ResourceId declaredAs,
        @Nullable String arn,
        NavigableSet<String> keys,
        Map<String, String> memo,
        @Nullable Operation operation,
        @Nullable Landed landed,
        Attempts attempts) {
    public static ResourceRecord blank(ResourceId id, ResourceId declaredAs) {
        return new ResourceRecord(id, declaredAs, null, new TreeSet<>(), Map.of(), null, null, Attempts.NONE);
    }

    public boolean owns(Live live, Installation installation) {
        boolean creating = operation != null && operation.intent().call().creates();
        return live.arn().equals(arn) || (creating && installation.made(live));
    }

    public ResourceRecord with(@Nullable Operation open) {
        return new ResourceRecord(id, declaredAs, arn, keys, memo, open, landed, attempts);
    }

    public ResourceRecord with(Attempts tries) {
        return new ResourceRecord(id, declaredAs, arn, keys, memo, operation, landed, tries);
    }

    public ResourceRecord with(Landed last) {
        return new ResourceRecord(id, declaredAs, arn, keys, memo, operation, last, attempts);
    }

    ResourceRecord withKeysAndMemo(NavigableSet<String> ours, Map<String, String> notes) {
        return new ResourceRecord(id, declaredAs, arn, ours, notes, operation, landed, attempts);
    }

    /** After a call that reached the resource, even a failed one. We own the resource, and the keys that the call set. */
    public ResourceRecord touched(Intent intent, String liveArn) {
        NavigableSet<String> ours = liveArn.equals(arn) ? new TreeSet<>(keys) : new TreeSet<>();
        intent.changes().stream().map(Change::field).filter(Field::shared).forEach(ours::add);
        return new ResourceRecord(id, declaredAs, liveArn, ours, memo, null, landed, attempts);
    }

    public ResourceRecord succeeded(Intent intent, String liveArn, Instant now) {
        Attempts after = attempts.succeeded(intent, now);
        if (intent.action() == Action.CLEAN_UP) {
            // The create that follows the clean-up uses these settings.
            return blank(id, declaredAs)
                    .withKeysAndMemo(new TreeSet<>(), intent.implied().isEmpty() ? memo : intent.implied())
                    .with(after);
        }
        if (intent.call().deletes() || intent.action() == Action.RELEASE) {
            return blank(id, declaredAs).with(after);
        }
        ResourceRecord touched = touched(intent, liveArn);
        NavigableSet<String> ours = new TreeSet<>(touched.keys);
        ours.removeAll(Change.removed(intent.changes(), "").keySet());
        // Keeps the last-seen settings current, in case the resource is deleted before the next full read.
        Map<String, String> notes = new TreeMap<>(memo);
        intent.changes().stream()
                .filter(change -> Field.shared(change.field()))
                .forEach(change -> notes.computeIfPresent(change.field(), (field, old) -> change.to()));
        return touched.withKeysAndMemo(ours, notes).with(after);
    }
}
