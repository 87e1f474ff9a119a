package eksreconciler.run;

import eksreconciler.plan.Operation;
import eksreconciler.plan.Plan;
import eksreconciler.plan.World;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.HistoryEntry;
import eksreconciler.run.state.Managed;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Turns what the planner said into a result. */
final class Views {
    private Views() {}

    static Outcome outcome(Plan plan) {
        if (plan.failed()) {
            return Outcome.FAILED;
        }
        if (plan.parked() || plan.active()) {
            return Outcome.WAITING;
        }
        return plan.decisions().isEmpty() && plan.stuckBehind().isEmpty() ? Outcome.CONVERGED : Outcome.DRIFTED;
    }

    static Result result(
            Outcome outcome, World world, Plan plan, Managed managed, List<HistoryEntry> done, List<Finding> more) {
        List<Finding> findings = new ArrayList<>(plan.findings());
        findings.addAll(Health.findings(world));
        findings.addAll(more);
        done.stream()
                .filter(entry -> Operation.overdue(entry.action(), entry.startedAt(), entry.endedAt()))
                .forEach(entry -> findings.add(Health.slow(
                        entry.resource(),
                        entry.action(),
                        Duration.between(entry.startedAt(), entry.endedAt()),
                        "took")));
        return new Result(
                outcome,
                world.cluster(),
                world.generation().number(),
                managed.planId(),
                summary(outcome, plan, done),
                StepViews.of(world, plan, done, managed.actors()),
                ReconcileFix.completed(findings, world, plan),
                ResourceViews.of(world, plan),
                false,
                null);
    }

    private static String summary(Outcome outcome, Plan plan, List<HistoryEntry> done) {
        long succeeded = done.stream().filter(HistoryEntry::succeeded).count();
        String work = succeeded == 0 ? "" : " " + Text.count(succeeded, "step") + " done.";
        List<ResourceId> troubled = plan.findings().stream()
                .filter(Finding::blocks)
                .map(Finding::resource)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        List<ResourceId> unfinished = Stream.concat(
                        Stream.concat(plan.moving().stream(), plan.stuckBehind().stream()),
                        plan.decisions().stream()
                                .map(decision -> decision.step().id()))
                .distinct()
                .toList();
        if (outcome == Outcome.FAILED) {
            return "Needs a person: " + Text.some(troubled, 3) + "." + work;
        }
        if (outcome == Outcome.CONVERGED) {
            return "EKS matches the spec." + work;
        }
        return (outcome == Outcome.DRIFTED ? "EKS differs from the spec: " : "Work remains: ")
                + Text.some(unfinished, 3) + "." + work;
    }
}
