package eksreconciler.kind.nodegroup;

import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Need;
import eksreconciler.plan.Proposals;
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
    private final Fields fields;
    private final Sizes sizes;

    Configuration(World world, NodegroupSpec group, Live live) {
        this.world = world;
        this.group = group;
        this.live = live;
        fields = Surge.without(world, group, live);
        sizes = new Sizes(world, group, fields);
    }

    void propose(Proposals out) {
        List<Change> changes = new ArrayList<>(sizes.changes(out::add));
        changes.addAll(out.diffShared(live, Field.LABELS, group.labels()));
        for (Change taint : out.diffShared(live, Field.TAINTS, Declared.taints(group))) {
            boolean evicts = taint.to() != null && taint.field().endsWith(":NO_EXECUTE");
            changes.add(evicts ? taint.with(Risk.DISRUPTIVE) : taint);
        }
        changes.addAll(blocks());
        out.split(live, Action.CONFIGURE, changes, this::step);
    }

    /** A limit's count goes when its percentage comes, and the other way round. An empty list equals none. */
    private List<Change> blocks() {
        Fields declared = Declared.blocks(group);
        Fields kept = Shapes.withoutRivals(fields, declared);
        return Change.within("", declared, fields, field -> !kept.has(field)).stream()
                .filter(change -> change.from() != null || !"[]".equals(change.to()))
                .toList();
    }

    private Step step(List<Change> part) {
        List<Change> changes = sizes.clamped(part);
        Fields after = Change.apply(changes, fields);
        Step step = Step.of(group.id(), live.id(), Action.CONFIGURE, request(changes, after), changes)
                .implying(Surge.noting(fields).build())
                .checking(findings -> {
                    LimitCheck.check(group, after, findings);
                    if (Change.touch(changes, Field.WARM_POOL_CONFIG)) {
                        new ImageCheck(world, group).check(after, List.of(), findings);
                    }
                });
        int from = fields.number(Field.DESIRED_SIZE);
        int to = after.number(Field.DESIRED_SIZE);
        if (to >= from) {
            return step;
        }
        String why = "Going from " + from + " to " + Text.count(to, "node") + " removes " + (from - to)
                + ", and EKS does not honour disruption budgets when it scales in.";
        Step scaleIn = step.affecting(from - to, from - to);
        boolean declared = part.stream().anyMatch(Change::autoscaled);
        return declared
                ? scaleIn.checking(findings -> findings.accept(
                        Finding.warning("SCALE_IN", group.id(), why, "Drain the nodes first if that matters.")
                                .at(Field.DESIRED_SIZE)))
                : scaleIn.needing(Optional.of(new Need(Approval.Verb.SHRINK, group.id(), live.arn() + " " + to, why)));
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
