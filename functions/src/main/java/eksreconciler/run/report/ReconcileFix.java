package eksreconciler.run.report;

import eksreconciler.plan.Plan;
import eksreconciler.plan.World;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Text;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Completes the fixes that say to reconcile. That command covers the whole cluster, and is rejected while a step on any
 * resource lacks its approval, so the fix for one resource must carry the approvals of the others too.
 */
final class ReconcileFix {
    /** With more, the command would be too long to review before pasting it. */
    private static final int MOST_APPROVALS = 5;

    private ReconcileFix() {}

    static List<Finding> completed(List<Finding> findings, World world, Plan plan) {
        List<Approval> needed = plan.decisions().stream()
                .flatMap(decision -> decision.step().need().stream())
                // A request is accepted without these two approvals.
                .filter(need -> need.verb() != Approval.Verb.RETIRE && need.verb() != Approval.Verb.FORCE)
                .filter(need -> !world.approved(need))
                .map(world.consent()::approval)
                .distinct()
                .toList();
        String command = "eksr reconcile " + world.cluster();
        return findings.stream()
                .map(finding -> finding.fix().contains(command) ? completed(finding, command, needed) : finding)
                .toList();
    }

    private static Finding completed(Finding finding, String command, List<Approval> needed) {
        List<Approval> missing = needed.stream()
                .filter(approval -> !finding.fix().contains("--approve " + approval))
                .toList();
        String flags =
                missing.stream().map(approval -> " --approve " + approval).collect(Collectors.joining());
        String fix = missing.size() > MOST_APPROVALS
                ? "Other steps need " + Text.count(missing.size(), "approval")
                        + ", which the command lists before it writes anything. " + finding.fix()
                : finding.fix().replace(command, command + flags);
        return new Finding(
                finding.severity(),
                finding.code(),
                finding.resource(),
                finding.message(),
                fix,
                finding.approval(),
                finding.field(),
                finding.line());
    }
}
