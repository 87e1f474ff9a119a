package eksreconciler.plan;

import eksreconciler.plan.live.Field;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.Text;
import java.util.List;
import java.util.Optional;

/** Warns when a plan leaves the cluster's managed groups with less than half of their nodes. */
final class CapacityWarning {
    private CapacityWarning() {}

    /** A delete that is held back for now counts too, as it starts by itself later. */
    static Optional<Finding> between(World before, World after, List<Step> steps) {
        int from = nodes(before, List.of());
        int to = nodes(
                after,
                steps.stream()
                        .filter(step -> step.action().removes())
                        .map(Step::target)
                        .toList());
        return 2 * to >= from
                ? Optional.empty()
                : Optional.of(
                        Finding.warning(
                                "CAPACITY_DROP",
                                before.spec().id(),
                                "The cluster's managed node groups go from " + Text.count(from, "node") + " to " + to
                                        + ".",
                                "Check that the workloads fit. If a new group takes over from an old one, set its desiredSize to the old group's size."));
    }

    private static int nodes(World world, List<ResourceId> deleted) {
        return world.live().all(ResourceKind.NODEGROUP).stream()
                .filter(group -> !group.failed()
                        && (!deleted.contains(group.id()) || group.arn().equals(Forecast.NEW_ARN)))
                .mapToInt(group -> group.fields().number(Field.DESIRED_SIZE))
                .sum();
    }
}
