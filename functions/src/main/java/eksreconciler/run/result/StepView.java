package eksreconciler.run.result;

import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Risk;
import eksreconciler.plan.Step;
import eksreconciler.spec.ResourceId;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A step, as results show it.
 *
 * @param physicalName present if EKS knows the resource by another name
 * @param nodes how many nodes it replaces or removes, and how many at a time
 * @param reason why it has not started, or how it failed
 */
public record StepView(
        ResourceId resource,
        @Nullable String physicalName,
        Action action,
        List<FieldChange> changes,
        boolean disruptive,
        Step.@Nullable Nodes nodes,
        State state,
        @Nullable String reason,
        @Nullable String changedBy) {
    public enum State {
        PLANNED,
        RUNNING,
        SUCCEEDED,
        FAILED,
        /** Drift that is reported and not undone. */
        LEFT
    }

    /** A side that is absent is left out. */
    public record FieldChange(
            String field, @Nullable String from, @Nullable String to) {
        @Override
        public String toString() {
            return new Change(field, from, to, Risk.NONE).toString();
        }
    }

    public static StepView of(Step step, State state, @Nullable String reason, @Nullable String changedBy) {
        return new StepView(
                step.id(),
                physical(step.id(), step.target().name()),
                step.action(),
                views(step.changes()),
                step.disruptive(),
                step.nodes().orElse(null),
                state,
                reason,
                changedBy);
    }

    public static @Nullable String physical(ResourceId resource, String name) {
        return name.equals(resource.name()) ? null : name;
    }

    public static List<FieldChange> views(List<Change> changes) {
        // A successor takes ownership of the keys that it shares with the old group. Their values stay, so they are not
        // shown.
        return changes.stream()
                .filter(change -> !Objects.equals(change.from(), change.to()))
                .map(change -> new FieldChange(change.field(), change.from(), change.to()))
                .toList();
    }

    StepView shortened(int most) {
        return new StepView(
                resource,
                physicalName,
                action,
                changes.stream().limit(most).toList(),
                disruptive,
                nodes,
                state,
                reason,
                changedBy);
    }
}
