package eksreconciler.kind.nodegroup;

import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Need;
import eksreconciler.plan.Proposals;
import eksreconciler.plan.Restraint;
import eksreconciler.plan.Risk;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupConfigRequest;

/** The changes that UpdateNodegroupConfig makes: sizes, labels, taints, and the update, repair and warm pool blocks. */
final class Configuration {
    private final World world;
    private final NodegroupSpec group;
    private final Live live;
    private final Fields declaredSizes;
    private final Fields previousSizes;
    private final Fields fields;

    Configuration(World world, NodegroupSpec group, Live live) {
        this.world = world;
        this.group = group;
        this.live = live;
        declaredSizes = Declared.sizes(group);
        // A group that is new to the spec has not been edited.
        previousSizes =
                Declared.sizes(world.previousSpec().nodegroup(group.name()).orElse(group));
        fields = withoutSurge();
    }

    void propose(Proposals out) {
        List<Change> changes = new ArrayList<>(sizes(out));
        changes.addAll(out.diffShared(live, Field.LABELS, group.labels()));
        for (Change taint : out.diffShared(live, Field.TAINTS, Declared.taints(group))) {
            changes.add(
                    taint.to() != null && taint.field().endsWith(":NO_EXECUTE") ? taint.with(Risk.DISRUPTIVE) : taint);
        }
        changes.addAll(Change.toward(Declared.blocks(group), fields));
        out.split(live, Action.CONFIGURE, changes, this::step);
    }

    /** A roll raises max and desired and then puts them back, which must not read as a wish to shrink. */
    private Fields withoutSurge() {
        int usualMax = previousSizes.number(Field.MAX_SIZE);
        if (!live.sizesUnsure() || usualMax == 0 || usualMax >= live.fields().number(Field.MAX_SIZE)) {
            return live.fields();
        }
        int surge = live.fields().number(Field.MAX_SIZE) - usualMax;
        boolean edited = world.assumed().stream()
                .anyMatch(step -> step.target().equals(live.id()) && Change.touch(step.changes(), Field.MAX_SIZE));
        int desired =
                Math.max(live.fields().number(Field.MIN_SIZE), live.fields().number(Field.DESIRED_SIZE) - surge);
        boolean resized = world.assumed().stream()
                .anyMatch(step -> step.target().equals(live.id()) && Change.touch(step.changes(), Field.DESIRED_SIZE));
        return edited
                ? live.fields()
                : live.fields().toBuilder()
                        .put(Field.MAX_SIZE, usualMax)
                        .put(Field.DESIRED_SIZE, resized ? null : desired)
                        .build();
    }

    private List<Change> sizes(Proposals out) {
        List<Change> changes = new ArrayList<>();
        for (Change change : Change.toward(declaredSizes, fields)) {
            boolean lower = declaredSizes.number(change.field()) < fields.number(change.field());
            if (!change.autoscaled() || Boolean.TRUE.equals(group.manageDesiredSize())) {
                changes.add(lower ? change.with(Risk.DISRUPTIVE) : change);
            } else if (!lower && (raisedByEdit() || Restraint.asked(group.id(), change, world))) {
                // Beyond the bounds it is an error elsewhere, and clamping it would never reach it.
                if (declaredSizes.number(Field.DESIRED_SIZE) <= bound(Field.MAX_SIZE)) {
                    changes.add(change);
                }
            } else if (!declaredSizes.text(Field.DESIRED_SIZE).equals(previousSizes.text(Field.DESIRED_SIZE))) {
                out.add(Finding.note(
                                "DESIRED_SIZE_KEPT",
                                group.id(),
                                "desiredSize " + change.to() + " is not applied: the group is at " + change.from()
                                        + ", and that size belongs to the autoscaler.",
                                "To set it from the spec, add manageDesiredSize: true.")
                        .at(Field.DESIRED_SIZE));
            }
        }
        int min = bound(Field.MIN_SIZE);
        int max = bound(Field.MAX_SIZE);
        boolean managed = Boolean.TRUE.equals(group.manageDesiredSize()) && declaredSizes.has(Field.DESIRED_SIZE);
        if (min > max || (managed && (bound(Field.DESIRED_SIZE) < min || bound(Field.DESIRED_SIZE) > max))) {
            // Sizes that are all declared were checked offline.
            if (declaredSizes.values().size() < 3) {
                out.add(Finding.error(
                                "INVALID_SIZES",
                                group.id(),
                                "With the sizes that the group has in EKS, minSize would be " + min + " and maxSize "
                                        + max + ", which the other sizes do not fit.",
                                "Declare both minSize and maxSize.")
                        .at("scalingConfig"));
            }
            return List.of();
        }
        return changes;
    }

    private boolean raisedByEdit() {
        return declaredSizes.number(Field.DESIRED_SIZE) > previousSizes.number(Field.DESIRED_SIZE);
    }

    private int bound(String field) {
        return (declaredSizes.has(field) ? declaredSizes : fields).number(field);
    }

    private Step step(List<Change> part) {
        List<Change> changes = new ArrayList<>(part);
        Fields unclamped = Change.apply(part, fields);
        int desired = unclamped.number(Field.DESIRED_SIZE);
        int clamped = Math.max(unclamped.number(Field.MIN_SIZE), Math.min(unclamped.number(Field.MAX_SIZE), desired));
        if (clamped != desired && Change.touch(part, "scalingConfig.")) {
            changes.removeIf(Change::autoscaled);
            changes.add(new Change(
                    Field.DESIRED_SIZE, fields.get(Field.DESIRED_SIZE), Integer.toString(clamped), Risk.NONE));
        }
        Fields after = Shapes.withoutRivals(Change.apply(changes, fields), Declared.blocks(group));
        int removed = fields.number(Field.DESIRED_SIZE) - after.number(Field.DESIRED_SIZE);
        Step step = Step.of(group.id(), live.id(), Action.CONFIGURE, request(changes, after), changes)
                .checking(findings -> new Preflight(world, group, findings).configuration(changes, after));
        if (removed <= 0) {
            return step;
        }
        String why = "Going from " + fields.number(Field.DESIRED_SIZE) + " to "
                + Text.count(after.number(Field.DESIRED_SIZE), "node") + " removes " + removed
                + ", and EKS does not honour disruption budgets when it scales in.";
        return clamped < desired
                ? step.affecting(removed, removed)
                        .needing(Optional.of(
                                new Need(Approval.Verb.SHRINK, group.id(), live.arn() + " " + clamped, why)))
                : step.affecting(removed, removed)
                        .checking(findings -> findings.accept(
                                Finding.warning("SCALE_IN", group.id(), why, "Drain the nodes first if that matters.")
                                        .at(Field.DESIRED_SIZE)));
    }

    /** Only sizes that change are sent, so that an autoscaler's move is never undone. A block is sent whole. */
    private UpdateNodegroupConfigRequest request(List<Change> changes, Fields after) {
        UpdateNodegroupConfigRequest.Builder request = UpdateNodegroupConfigRequest.builder()
                .clusterName(world.cluster())
                .nodegroupName(live.id().name())
                .scalingConfig(Shapes.scaling(Change.apply(changes, Fields.NONE)))
                .updateConfig(Change.touch(changes, Field.UPDATE_CONFIG) ? Shapes.updateConfig(after) : null)
                .nodeRepairConfig(Change.touch(changes, Field.REPAIR_CONFIG) ? Shapes.repairConfig(after) : null)
                .warmPoolConfig(Change.touch(changes, Field.WARM_POOL_CONFIG) ? Shapes.warmPoolConfig(after) : null);
        if (Change.touch(changes, Field.LABELS)) {
            Map<String, String> set = Change.set(changes, Field.LABELS);
            Set<String> removed = Change.removed(changes, Field.LABELS).keySet();
            request.labels(labels -> labels.addOrUpdateLabels(set.isEmpty() ? null : set)
                    .removeLabels(removed.isEmpty() ? null : removed));
        }
        if (Change.touch(changes, Field.TAINTS)) {
            request.taints(taints -> taints.addOrUpdateTaints(Shapes.taints(Change.set(changes, Field.TAINTS)))
                    .removeTaints(Shapes.taints(Change.removed(changes, Field.TAINTS))));
        }
        return request.build();
    }
}
