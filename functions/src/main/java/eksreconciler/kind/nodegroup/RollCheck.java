package eksreconciler.kind.nodegroup;

import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Problem;
import eksreconciler.plan.live.Versions;
import eksreconciler.spec.Finding;
import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.ResourceId;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** What EKS would refuse about a roll. */
final class RollCheck {
    /** The health issues beside which EKS still starts a roll. */
    private static final Set<String> TOLERATED = Set.of(
            "AsgInstanceLaunchFailures",
            "InstanceLimitExceeded",
            "InsufficientFreeAddresses",
            "ClusterUnreachable",
            "Ec2LaunchTemplateVersionMismatch");

    private RollCheck() {}

    static void check(World world, NodegroupSpec group, Live live, Fields after, Consumer<Finding> findings) {
        health(group.id(), live, findings);
        List<String> instanceTypes = new TemplateCheck(world, group, findings).roll(live, after);
        ImageCheck image = new ImageCheck(world, group);
        String running = live.fields().text(Field.RELEASE);
        String release = after.text(Field.RELEASE);
        if (!image.check(after, instanceTypes, findings) || release.equals(running) || live.customAmi()) {
            return;
        }
        if (after.text(Field.VERSION).equals(live.fields().text(Field.VERSION))
                && Versions.compare(release, running) < 0) {
            findings.accept(Finding.warning(
                            "RELEASE_BACKWARDS",
                            group.id(),
                            "This takes its nodes back from the release " + running + " to " + release
                                    + ", without the fixes made since.",
                            "If you did not mean to go back, declare " + running + " or a later release.")
                    .at(Field.RELEASE));
        } else {
            image.published(after, findings);
        }
    }

    /** A failed roll can leave an issue on a group that stays ACTIVE, and only another roll clears that. */
    private static void health(ResourceId id, Live live, Consumer<Finding> findings) {
        List<Problem> blocking = live.issues().stream()
                .filter(issue -> !TOLERATED.contains(issue.code()))
                .toList();
        if (!live.is(Live.DEGRADED) || blocking.isEmpty()) {
            return;
        }
        boolean hopeless = blocking.stream().anyMatch(issue -> issue.code().equals("Ec2LaunchTemplateNotFound"));
        findings.accept(Finding.error(
                "ROLL_REFUSED",
                id,
                "EKS refuses to roll a group with these health issues. " + Problem.describe(blocking),
                (hopeless
                                ? "A deleted launch template cannot be brought back, so"
                                : "Fix them first. If that cannot be done,")
                        + " add a group under a new name and delete this one."));
    }
}
