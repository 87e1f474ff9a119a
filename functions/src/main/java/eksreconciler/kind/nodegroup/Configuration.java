package eksreconciler.kind.nodegroup;

import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Need;
import eksreconciler.plan.Proposals;
import eksreconciler.plan.RequestedChange;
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
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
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

    /** An approved shrink may remove a quarter more nodes than its plan showed, as an autoscaler keeps moving. */
    static boolean shrinkHolds(RequestedChange request, World world) {
        return !world.mayDisrupt() || !outgrown(request, world);
    }

    private static boolean outgrown(RequestedChange request, World world) {
        Integer shown = request.nodes();
        if (!Field.MAX_SIZE.equals(request.field()) || shown == null || !world.settled(request.target())) {
            return false;
        }
        int now = world.live()
                .find(request.target())
                .map(live -> live.fields().number(Field.DESIRED_SIZE))
                .orElse(0);
        return now - Integer.parseInt(Objects.requireNonNull(request.to())) > shown + (shown + 3) / 4;
    }

    void propose(Proposals out) {
        out.split(live, Action.CONFIGURE, changes(out, out::add), this::step);
        if (!world.mayDisrupt() && world.stance().request().isEmpty()) {
            world.consent().pending(live.id()).stream()
                    .filter(request -> outgrown(request, world))
                    .forEach(
                            request -> out.add(
                                    Finding.warning(
                                            "SCALE_IN",
                                            group.id(),
                                            "The shrink that waits was planned to remove "
                                                    + Text.count(Objects.requireNonNull(request.nodes()), "node")
                                                    + ", and the group has grown since. At this size it would stop and ask for a new approval.",
                                            "Nothing, if the group will be smaller again by then. Otherwise apply again, with a new approval.")));
        }
    }

    /** Proposes only the changes that {@code which} selects, and reports no findings. */
    void repair(Proposals out, Predicate<Change> which) {
        out.split(
                live,
                Action.CONFIGURE,
                changes(out, finding -> {}).stream().filter(which).toList(),
                this::step);
    }

    private List<Change> changes(Proposals out, Consumer<Finding> findings) {
        List<Change> changes = new ArrayList<>(sizes.changes(findings));
        changes.addAll(out.diffShared(live, Field.LABELS, group.labels()));
        for (Change taint : out.diffShared(live, Field.TAINTS, DeclaredFields.taints(group))) {
            boolean evicts = taint.to() != null && taint.field().endsWith(":NO_EXECUTE");
            changes.add(evicts ? taint.with(Risk.DISRUPTIVE) : taint);
        }
        changes.addAll(blocks());
        return changes;
    }

    /** Raises desiredSize, as far as maxSize allows. */
    Optional<Step> growTo(int nodes) {
        int size = Math.min(nodes, fields.number(Field.MAX_SIZE));
        return size <= fields.number(Field.DESIRED_SIZE)
                ? Optional.empty()
                : Optional.of(step(List.of(new Change(
                        Field.DESIRED_SIZE, fields.get(Field.DESIRED_SIZE), Integer.toString(size), Risk.NONE))));
    }

    /** Setting a limit as a percentage removes its count, and the other way round. An empty list equals none. */
    private List<Change> blocks() {
        Fields declared = DeclaredFields.blocks(group);
        Fields kept = RequestParts.withoutOtherForms(fields, declared);
        return Change.within("", declared, fields, field -> !kept.has(field)).stream()
                .filter(change -> change.from() != null || !"[]".equals(change.to()))
                .map(change -> mayEndInstances(change) ? change.with(Risk.GUARDED) : change)
                .toList();
    }

    /** Node repair replaces nodes, and any change to a warm pool but a larger size can end its instances. */
    private static boolean mayEndInstances(Change change) {
        if (change.field().startsWith(Field.REPAIR_CONFIG)) {
            return !(change.field().equals(Field.REPAIR_CONFIG + "enabled") && "false".equals(change.to()));
        }
        String from = String.valueOf(change.from());
        String to = String.valueOf(change.to());
        boolean larger = from.matches("\\d+") && to.matches("\\d+") && Long.parseLong(to) > Long.parseLong(from);
        boolean turnedOn = change.field().endsWith(".enabled") && to.equals("true");
        return change.field().startsWith(Field.WARM_POOL_CONFIG) && !larger && !turnedOn;
    }

    private Step step(List<Change> part) {
        List<Change> changes = sizes.clamped(part);
        Fields after = Change.apply(changes, fields);
        Step step = Step.of(group.id(), live.id(), Action.CONFIGURE, request(changes, after), changes)
                .implying(Surge.noting(fields).build())
                .heldBy(Optional.of("waits for minSize to be lowered")
                        .filter(any -> after.number(Field.MIN_SIZE) > after.number(Field.MAX_SIZE)))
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
                + ", and EKS does not honour disruption budgets when it scales in."
                + world.consent().pending(live.id()).stream()
                        .filter(request -> !shrinkHolds(request, world))
                        .findFirst()
                        .map(request -> " The plan that was approved removed only " + request.nodes() + ".")
                        .orElse("");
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
                .scalingConfig(RequestParts.scaling(Change.apply(changes, Fields.NONE)))
                .updateConfig(Change.touch(changes, Field.UPDATE_CONFIG) ? RequestParts.updateConfig(after) : null)
                .nodeRepairConfig(Change.touch(changes, Field.REPAIR_CONFIG) ? RequestParts.repairConfig(after) : null)
                .warmPoolConfig(
                        Change.touch(changes, Field.WARM_POOL_CONFIG) ? RequestParts.warmPoolConfig(after) : null);
        if (Change.touch(changes, Field.LABELS)) {
            Map<String, String> set = Change.set(changes, Field.LABELS);
            Set<String> removed = Change.removed(changes, Field.LABELS).keySet();
            request.labels(labels -> labels.addOrUpdateLabels(set.isEmpty() ? null : set)
                    .removeLabels(removed.isEmpty() ? null : removed));
        }
        if (Change.touch(changes, Field.TAINTS)) {
            request.taints(taints -> taints.addOrUpdateTaints(RequestParts.taints(Change.set(changes, Field.TAINTS)))
                    .removeTaints(RequestParts.taints(Change.removed(changes, Field.TAINTS))));
        }
        return request.build();
    }
}
