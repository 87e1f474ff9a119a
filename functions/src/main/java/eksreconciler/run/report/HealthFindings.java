package eksreconciler.run.report;

import eksreconciler.plan.Action;
import eksreconciler.plan.Operation;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Problem;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Findings about unhealthy resources and slow operations. They are reported beside the outcome, and do not change it. */
@Internal
public final class HealthFindings {
    private HealthFindings() {}

    static List<Finding> findings(World world) {
        List<Finding> findings = new ArrayList<>();
        for (Live live : world.live().resources().values()) {
            if (!world.owns(live) || live.failed()) {
                continue;
            }
            if (!live.statusKnown()) {
                findings.add(Finding.warning(
                        "UNKNOWN_STATUS",
                        world.nameOf(live),
                        "EKS gives it the status " + live.status() + ", which this release does not know.",
                        "Look it up in the EKS console."));
            } else if (live.is(Live.DEGRADED) || !live.issues().isEmpty()) {
                findings.add(Finding.warning(
                        "UNHEALTHY",
                        world.nameOf(live),
                        ("It is " + live.status() + ". " + Problem.describe(live.issues())).strip(),
                        "Fix the cause in EKS or EC2. Health alone never replaces anything."));
            }
        }
        for (ResourceRecord record : world.records().values()) {
            Operation open = record.operation();
            if (open != null && open.overdue(world.now())) {
                findings.add(stillRunning(record.declaredAs(), open, world.now()));
            }
        }
        return findings;
    }

    public static Finding stillRunning(ResourceId resource, Operation open, Instant now) {
        return slow(resource, open.intent().action(), Duration.between(open.intendedAt(), now), "has run for");
    }

    static Finding slow(ResourceId resource, Action action, Duration age, String verb) {
        return Finding.warning(
                "SLOW_OPERATION",
                resource,
                "The " + action + " " + verb + " " + age.toMinutes()
                        + " minutes. It is not failed or repeated for being slow.",
                "Look for pods that do not drain or nodes that do not join.");
    }
}
