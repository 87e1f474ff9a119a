package eksreconciler.plan;

import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A change to one field. Null means that the field is absent. */
public record Change(
        String field, @Nullable String from, @Nullable String to, Risk risk) {
    /** The changes that give {@code live} every field of {@code wanted}. Other fields are left alone. */
    public static List<Change> toward(Fields wanted, Fields live) {
        List<Change> changes = new ArrayList<>();
        wanted.values().forEach((field, value) -> {
            if (!value.equals(live.get(field))) {
                changes.add(new Change(field, live.get(field), value, Risk.NONE));
            }
        });
        return changes;
    }

    /** The same, and also removes the keys under {@code prefix} that are not wanted and are {@code removable}. */
    public static List<Change> within(String prefix, Fields wanted, Fields live, Predicate<String> removable) {
        List<Change> changes = toward(wanted, live);
        live.family(prefix).forEach((key, value) -> {
            if (!wanted.has(prefix + key) && removable.test(prefix + key)) {
                changes.add(new Change(prefix + key, value, null, Risk.NONE));
            }
        });
        return changes;
    }

    public static List<Change> all(List<Change> changes, Risk risk) {
        return changes.stream().map(change -> change.with(risk)).toList();
    }

    public static Fields apply(List<Change> changes, Fields fields) {
        Fields.Builder after = fields.toBuilder();
        changes.forEach(change -> after.remove(change.field).put(change.field, change.to));
        return after.build();
    }

    /** The keys under {@code prefix} that these changes set. */
    public static Map<String, String> set(List<Change> changes, String prefix) {
        return apply(changes, Fields.NONE).family(prefix);
    }

    /** The keys under {@code prefix} that these changes remove, with their last values. */
    public static Map<String, String> removed(List<Change> changes, String prefix) {
        Fields.Builder removed = Fields.builder();
        changes.stream().filter(change -> change.to == null).forEach(change -> removed.put(change.field, change.from));
        return removed.build().family(prefix);
    }

    public static boolean touch(List<Change> changes, String prefix) {
        return changes.stream().anyMatch(change -> change.field.startsWith(prefix));
    }

    public static boolean allShowIn(List<Change> changes, Fields fields) {
        return changes.stream().allMatch(change -> change.showsIn(fields));
    }

    /** An autoscaler may already have changed the size again, so any size but the old one counts as showing this change. */
    public boolean showsIn(Fields fields) {
        return autoscaled() ? !Objects.equals(from, fields.get(field)) : Objects.equals(to, fields.get(field));
    }

    public Change with(Risk other) {
        return new Change(field, from, to, other);
    }

    /** Whether this is desiredSize. An autoscaler may change that at any moment, so its exact value is never relied on. */
    public boolean autoscaled() {
        return field.equals(Field.DESIRED_SIZE);
    }

    @Override
    public String toString() {
        return field + ": " + Objects.requireNonNullElse(from, "(none)") + " -> "
                + Objects.requireNonNullElse(to, "(none)");
    }
}
