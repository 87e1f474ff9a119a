package eksreconciler.run.report;

import eksreconciler.plan.Intent;
import eksreconciler.plan.Operation;
import eksreconciler.plan.Plan;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.Step;
import eksreconciler.plan.Verdict;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Problem;
import eksreconciler.run.result.StepView;
import eksreconciler.run.state.HistoryEntry;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The steps of a result: those that have ended, those under way and those still to start. */
@Internal
public final class StepViews {
    private StepViews() {}

    static List<StepView> of(World world, Plan plan, List<HistoryEntry> done, Map<ResourceId, String> actors) {
        List<StepView> steps =
                new ArrayList<>(done.stream().map(StepViews::ended).toList());
        steps.addAll(running(world));
        Set<ResourceId> failed = done.stream()
                .filter(entry -> !entry.succeeded())
                .map(HistoryEntry::resource)
                .collect(Collectors.toSet());
        for (Plan.Decision decision : plan.decisions()) {
            Step step = decision.step();
            if (!(decision.verdict() instanceof Verdict.Blocked && failed.contains(step.id()))) {
                steps.add(StepView.of(
                        step,
                        decision.verdict() instanceof Verdict.Left ? StepView.State.LEFT : StepView.State.PLANNED,
                        decision.verdict().why().orElse(null),
                        drift(decision, world) ? actors.get(step.target()) : null));
            }
        }
        return steps;
    }

    /** Whether the step comes from a change in EKS, and not from a person's request. */
    static boolean drift(Plan.Decision decision, World world) {
        return decision.verdict() instanceof Verdict.Left
                || Intent.of(decision.step(), world).repairsDrift();
    }

    static List<StepView> running(World world) {
        List<StepView> steps = new ArrayList<>();
        for (ResourceRecord record : world.records().values()) {
            Operation open = record.operation();
            if (open != null && !open.inDoubt()) {
                steps.add(new StepView(
                        record.declaredAs(),
                        StepView.physical(record.declaredAs(), record.id().name()),
                        open.intent().action(),
                        StepView.views(open.intent().changes()),
                        open.intent().disruptive(),
                        null,
                        StepView.State.RUNNING,
                        null,
                        open.origin().changedBy()));
            }
        }
        return steps;
    }

    public static StepView ended(HistoryEntry entry) {
        return new StepView(
                entry.resource(),
                StepView.physical(entry.resource(), entry.physicalName()),
                entry.action(),
                StepView.views(entry.changes()),
                entry.disruptive(),
                null,
                entry.succeeded() ? StepView.State.SUCCEEDED : StepView.State.FAILED,
                entry.succeeded() ? null : Problem.describe(entry.problems()),
                entry.origin().changedBy());
    }
}
