package eksreconciler.simulator.eks;

import eksreconciler.simulator.Quirk;
import eksreconciler.simulator.Target;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import software.amazon.awssdk.services.eks.model.ErrorDetail;
import software.amazon.awssdk.services.eks.model.Issue;
import software.amazon.awssdk.services.eks.model.Nodegroup;
import software.amazon.awssdk.services.eks.model.NodegroupStatus;
import software.amazon.awssdk.services.eks.model.Update;
import software.amazon.awssdk.services.eks.model.UpdateType;

/** What config updates and rolls share. There is no UPDATE_FAILED: a group ends ACTIVE or DEGRADED either way. */
record NodegroupUpdates(Cloud cloud) {
    static final Set<String> SHORTAGES =
            Set.of("AsgInstanceLaunchFailures", "InstanceLimitExceeded", "InsufficientFreeAddresses");

    /** Health issues that only tell of a failed roll, and leave the group ACTIVE. */
    static final String FAILED_ROLL = "The last update failed: ";

    /** The group, if it can take an update now. */
    Nodegroup idle(ClusterState cluster, String name, UpdateType type) {
        Nodegroup group = cluster.nodegroup(name);
        cluster.requireRoomForChild(type.toString());
        boolean takesDegraded =
                type == UpdateType.VERSION_UPDATE || !cloud.has(Quirk.DEGRADED_GROUP_REFUSES_CONFIG_UPDATE);
        if (group.status() != NodegroupStatus.ACTIVE
                && !(group.status() == NodegroupStatus.DEGRADED && takesDegraded)) {
            throw Refusals.inUse("Nodegroup cannot be updated as it is currently not in Active State");
        }
        return group;
    }

    Update foreign(ClusterState cluster, String name, Duration duration) {
        return start(
                cluster,
                idle(cluster, name, UpdateType.CONFIG_UPDATE),
                UpdateType.CONFIG_UPDATE,
                new Updates.Params(),
                duration,
                UnaryOperator.identity(),
                UnaryOperator.identity(),
                Optional::empty);
    }

    /** The verdict is asked for when the time is up, so a fault lifted meanwhile does not count. */
    Update start(
            ClusterState cluster,
            Nodegroup before,
            UpdateType type,
            Updates.Params params,
            Duration duration,
            UnaryOperator<Nodegroup> change,
            UnaryOperator<Nodegroup> sideEffects,
            Supplier<Optional<ErrorDetail>> verdict) {
        String name = before.nodegroupName();
        Target target = Target.ofNodegroup(cluster.name, name);
        Updates updates = new Updates(cloud);
        Update update = updates.open(cluster, target, type, params);
        UnaryOperator<Nodegroup> preview = updates.preview(change);
        updates.showProgress(
                cluster,
                target,
                cluster.nodegroups,
                duration,
                group -> group.toBuilder().status(NodegroupStatus.UPDATING).build(),
                group -> group.toBuilder().status(before.status()).build(),
                group -> sideEffects.apply(preview.apply(group)));
        updates.whileRunning(cluster, target, duration, () -> {
            Optional<ErrorDetail> failure = verdict.get();
            cluster.nodegroups.unmask(name);
            cluster.nodegroups.change(
                    name,
                    group -> settle(failure.isPresent() ? withTraceOf(failure.get(), group) : change.apply(group)));
            updates.close(cluster, target, failure);
            new AddonHealthChecks(cloud).refresh(cluster);
        });
        return update;
    }

    static Nodegroup withoutIssues(Nodegroup group, Predicate<Issue> cured) {
        return group.toBuilder()
                .health(health -> health.issues(
                        group.health().issues().stream().filter(cured.negate()).toList()))
                .build();
    }

    static boolean isTrace(Issue issue) {
        return issue.message().startsWith(FAILED_ROLL);
    }

    private Nodegroup withTraceOf(ErrorDetail failure, Nodegroup group) {
        if (!cloud.has(Quirk.FAILED_ROLL_LEAVES_HEALTH_ISSUE)) {
            return group;
        }
        List<Issue> issues = new ArrayList<>(
                withoutIssues(group, NodegroupUpdates::isTrace).health().issues());
        issues.add(Issue.builder()
                .code(failure.errorCodeAsString())
                .message(FAILED_ROLL + failure.errorMessage())
                .resourceIds(failure.resourceIds())
                .build());
        return group.toBuilder().health(health -> health.issues(issues)).build();
    }

    private Nodegroup settle(Nodegroup group) {
        boolean healthy = group.health().issues().stream().allMatch(NodegroupUpdates::isTrace);
        return group.toBuilder()
                .status(healthy ? NodegroupStatus.ACTIVE : NodegroupStatus.DEGRADED)
                .modifiedAt(cloud.timestamp())
                .build();
    }
}
