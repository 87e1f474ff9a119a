package eksreconciler.run.report;

import eksreconciler.plan.Plan;
import eksreconciler.plan.Preview;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.Step;
import eksreconciler.plan.Verdict;
import eksreconciler.plan.World;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.result.StepView;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns a preview into a result. */
@Internal
public final class PreviewResult {
    public static final String POLICY_CHANGED = "POLICY_CHANGED";

    private PreviewResult() {}

    /** {@code locate} gives a finding its line in the spec. */
    public static Result of(
            World world,
            Preview preview,
            long base,
            String planId,
            List<Finding> found,
            UnaryOperator<Finding> locate) {
        List<Finding> findings = Stream.concat(found.stream(), HealthFindings.findings(world).stream())
                .toList();
        List<StepView> steps = new ArrayList<>(StepViews.running(world));
        int running = steps.size();
        preview.steps()
                .forEach(step -> steps.add(
                        StepView.of(step, StepView.State.PLANNED, step.notYet().orElse(null), null)));
        long disruptive = preview.steps().stream().filter(Step::disruptive).count();
        boolean newPolicy = findings.stream().anyMatch(finding -> finding.code().equals(POLICY_CHANGED));
        String summary = steps.isEmpty()
                ? (newPolicy ? "Only the policy changes." : "No changes.")
                : Text.count(preview.steps().size(), "step") + " to take, " + disruptive + " disruptive"
                        + (running == 0 ? "." : "; " + running + " under way.");
        List<Plan.Decision> pending = preview.steps().stream()
                .map(step -> new Plan.Decision(step, new Verdict.Ready()))
                .toList();
        Set<ResourceId> moving = world.records().values().stream()
                .filter(record -> record.operation() != null)
                .map(ResourceRecord::id)
                .collect(Collectors.toSet());
        Outcome outcome = Outcomes.ofPreview(findings);
        return new Result(
                outcome,
                world.cluster(),
                base,
                planId,
                outcome == Outcome.REJECTED ? Result.rejection(findings) : summary,
                steps,
                findings.stream().map(locate).toList(),
                ResourceViews.of(world, new Plan(pending, moving, List.of(), Map.of())),
                false,
                null);
    }
}
