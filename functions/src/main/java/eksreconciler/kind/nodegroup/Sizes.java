package eksreconciler.kind.nodegroup;

import eksreconciler.plan.Change;
import eksreconciler.plan.Restraint;
import eksreconciler.plan.Risk;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.spec.Finding;
import eksreconciler.spec.NodegroupSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Which of a group's sizes change. The bounds are the spec's; desiredSize is the autoscaler's unless it is managed. */
final class Sizes {
    private record AtMost(String lower, String upper) {}

    private final World world;
    private final NodegroupSpec group;
    private final Fields live;
    private final Fields declared;
    private final Fields previous;

    Sizes(World world, NodegroupSpec group, Fields live) {
        this.world = world;
        this.group = group;
        this.live = live;
        declared = DeclaredFields.sizes(group);
        previous = DeclaredFields.previousSizes(world, group);
    }

    List<Change> changes(Consumer<Finding> findings) {
        List<Change> changes = new ArrayList<>();
        for (Change change : Change.toward(declared, live)) {
            boolean lower = declared.number(change.field()) < live.number(change.field());
            if (!change.autoscaled()
                    || Boolean.TRUE.equals(group.manageDesiredSize())
                    || (!lower && raiseRequested(change))) {
                boolean removesNodes = declared.number(change.field()) < live.number(Field.DESIRED_SIZE)
                        && !change.field().equals(Field.MIN_SIZE);
                changes.add(lower ? change.with(removesNodes ? Risk.DISRUPTIVE : Risk.GUARDED) : change);
            } else if (!declared.text(Field.DESIRED_SIZE).equals(previous.text(Field.DESIRED_SIZE))) {
                findings.accept(kept(change));
            }
        }
        return fit(changes, findings) ? changes : List.of();
    }

    /** The changes, with desiredSize brought within the bounds that they leave. */
    List<Change> clamped(List<Change> changes) {
        Fields after = Change.apply(changes, live);
        int desired = after.number(Field.DESIRED_SIZE);
        int clamped = Math.max(after.number(Field.MIN_SIZE), Math.min(after.number(Field.MAX_SIZE), desired));
        if (clamped == desired || !Change.touch(changes, "scalingConfig.")) {
            return changes;
        }
        Change clamp =
                new Change(Field.DESIRED_SIZE, live.get(Field.DESIRED_SIZE), Integer.toString(clamped), Risk.NONE);
        return Stream.concat(changes.stream().filter(change -> !change.autoscaled()), Stream.of(clamp))
                .toList();
    }

    private boolean raiseRequested(Change change) {
        return declared.number(Field.DESIRED_SIZE) > previous.number(Field.DESIRED_SIZE)
                || Restraint.asked(group.id(), change, world);
    }

    /** Whether the sizes are in order. If the spec declares both of a pair, the offline rules have compared them already. */
    private boolean fit(List<Change> changes, Consumer<Finding> findings) {
        Fields after = Change.apply(changes, live);
        List<AtMost> rules = new ArrayList<>(List.of(new AtMost(Field.MIN_SIZE, Field.MAX_SIZE)));
        boolean managed = Boolean.TRUE.equals(group.manageDesiredSize()) && declared.has(Field.DESIRED_SIZE);
        if (managed || changes.stream().anyMatch(Change::autoscaled)) {
            rules.add(new AtMost(Field.MIN_SIZE, Field.DESIRED_SIZE));
            rules.add(new AtMost(Field.DESIRED_SIZE, Field.MAX_SIZE));
        }
        Optional<AtMost> broken = rules.stream()
                .filter(rule -> after.number(rule.lower()) > after.number(rule.upper()))
                .findFirst();
        broken.filter(rule -> declared.has(rule.lower()) != declared.has(rule.upper()))
                .ifPresent(rule -> {
                    String ours = declared.has(rule.lower()) ? rule.lower() : rule.upper();
                    String theirs = declared.has(rule.lower()) ? rule.upper() : rule.lower();
                    findings.accept(Finding.error(
                                    "INVALID_SIZE",
                                    group.id(),
                                    ours + " " + after.get(ours) + " does not fit " + theirs + ", which is "
                                            + after.get(theirs) + " in EKS.",
                                    "Declare " + theirs + " too.")
                            .at(ours));
                });
        return broken.isEmpty();
    }

    private Finding kept(Change change) {
        return Finding.note(
                        "DESIRED_SIZE_KEPT",
                        group.id(),
                        "desiredSize " + change.to() + " is not applied: the group is at " + change.from()
                                + ", and that size belongs to the autoscaler.",
                        "To set it from the spec, add manageDesiredSize: true.")
                .at(Field.DESIRED_SIZE);
    }
}
