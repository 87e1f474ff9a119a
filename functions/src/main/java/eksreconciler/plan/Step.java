package eksreconciler.plan;

import eksreconciler.plan.live.Fields;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import software.amazon.awssdk.services.eks.model.EksRequest;

/**
 * One EKS call that brings a resource closer to the spec.
 *
 *
 * @param id the resource as the spec names it
 *
 * @param target the resource as EKS names it
 *
 * @param implied fields that EKS will set by itself, which a preview assumes and nothing confirms
 *
 * @param risk of the step as a whole; each change has its own
 *
 * @param notYet why it must wait, if its kind knows of a reason
 *
 * @param preflight checks that run only when the step is about to start, as they may read AWS
 *
 * @param dependsOn the resources that make it safe. Its request stores them, so that they can be checked again later
 */
public record Step(
        ResourceId id,
        ResourceId target,
        Action action,
        EksRequest request,
        List<Change> changes,
        Fields implied,
        Risk risk,
        Optional<Need> need,
        Optional<Nodes> nodes,
        Optional<String> notYet,
        Consumer<Consumer<Finding>> preflight,
        @Internal List<ResourceId> dependsOn) {

    public Step(
            ResourceId id,
            ResourceId target,
            Action action,
            EksRequest request,
            List<Change> changes,
            Fields implied,
            Risk risk,
            Optional<Need> need,
            Optional<Nodes> nodes,
            Optional<String> notYet,
            Consumer<Consumer<Finding>> preflight) {
        this(id, target, action, request, changes, implied, risk, need, nodes, notYet, preflight, List.of());
    }

    /** How many nodes a step replaces or removes, and how many of them at once. */
    public record Nodes(int count, int atATime) {}

    public static Step of(ResourceId id, ResourceId target, Action action, EksRequest request, List<Change> changes) {
        return new Step(
                id,
                target,
                action,
                request,
                List.copyOf(changes),
                Fields.NONE,
                Risk.NONE,
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                findings -> {});
    }

    public Step implying(Fields fields) {
        return new Step(id, target, action, request, changes, fields, risk, need, nodes, notYet, preflight, dependsOn);
    }

    public Step with(Risk other) {
        return new Step(
                id, target, action, request, changes, implied, other, need, nodes, notYet, preflight, dependsOn);
    }

    public Step needing(Optional<Need> other) {
        return new Step(
                id, target, action, request, changes, implied, risk, other, nodes, notYet, preflight, dependsOn);
    }

    public Step affecting(int count, int atATime) {
        Optional<Nodes> affected = Optional.of(new Nodes(count, Math.min(count, atATime)));
        return new Step(
                id, target, action, request, changes, implied, risk, need, affected, notYet, preflight, dependsOn);
    }

    public Step heldBy(Optional<String> reason) {
        return new Step(id, target, action, request, changes, implied, risk, need, nodes, reason, preflight, dependsOn);
    }

    public Step checking(Consumer<Consumer<Finding>> checks) {
        return new Step(
                id,
                target,
                action,
                request,
                changes,
                implied,
                risk,
                need,
                nodes,
                notYet,
                preflight.andThen(checks),
                dependsOn);
    }

    @Internal
    public Step dependingOn(List<ResourceId> others) {
        return new Step(id, target, action, request, changes, implied, risk, need, nodes, notYet, preflight, others);
    }

    public boolean disruptive() {
        return risk == Risk.DISRUPTIVE
                || action == Action.ROLL
                || changes.stream().anyMatch(change -> change.risk() == Risk.DISRUPTIVE);
    }
}
