package eksreconciler.run;

import eksreconciler.plan.Action;
import eksreconciler.plan.Operation;
import eksreconciler.plan.Plan;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.Verdict;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Problem;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.ResourceView;
import eksreconciler.run.result.Result;
import eksreconciler.run.result.StepView;
import eksreconciler.run.state.HistoryEntry;
import eksreconciler.run.state.Managed;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns what the planner said into results. */
final class Views {
    private Views() {}

    static Outcome outcome(Plan plan) {
        if (plan.failed()) {
            return Outcome.FAILED;
        }
        if (plan.parked() || plan.active()) {
            return Outcome.WAITING;
        }
        return plan.decisions().isEmpty() ? Outcome.CONVERGED : Outcome.DRIFTED;
    }

    static Result result(
            Outcome outcome, World world, Plan plan, Managed managed, List<HistoryEntry> done, List<Finding> more) {
        List<StepView> steps = new ArrayList<>(done.stream().map(Views::step).toList());
        steps.addAll(running(world));
        for (Plan.Decision decision : plan.decisions()) {
            boolean left = decision.verdict() instanceof Verdict.Left;
            boolean shownAsFailed = decision.verdict() instanceof Verdict.Blocked
                    && done.stream()
                            .anyMatch(entry -> !entry.succeeded()
                                    && entry.resource().equals(decision.step().id()));
            if (!shownAsFailed) {
                steps.add(StepView.of(
                        decision.step(),
                        left ? StepView.State.LEFT : StepView.State.PLANNED,
                        decision.verdict().why().orElse(null),
                        left ? managed.actors().get(decision.step().target()) : null));
            }
        }
        List<Finding> findings = new ArrayList<>(plan.findings());
        findings.addAll(health(world));
        findings.addAll(more);
        done.stream()
                .filter(entry -> Operation.overdue(entry.action(), entry.startedAt(), entry.endedAt()))
                .forEach(entry -> findings.add(slow(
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
                steps,
                findings,
                resources(world, plan),
                false,
                null);
    }

    static List<StepView> running(World world) {
        List<StepView> steps = new ArrayList<>();
        for (ResourceRecord record : world.records().values()) {
            if (record.operation() != null && record.operation().start() != null) {
                steps.add(StepView.of(
                        record.declaredAs(),
                        record.id().name(),
                        record.operation().intent()));
            }
        }
        return steps;
    }

    /** Health is reported beside the outcome and does not decide it. */
    static List<Finding> health(World world) {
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
                findings.add(slow(
                        record.declaredAs(),
                        open.intent().action(),
                        Duration.between(open.intendedAt(), world.now()),
                        "has run for"));
            }
        }
        return findings;
    }

    static Finding slow(ResourceId resource, Action action, Duration age, String verb) {
        return Finding.warning(
                "SLOW_OPERATION",
                resource,
                "The " + action + " " + verb + " " + age.toMinutes()
                        + " minutes. It is not failed or repeated for being slow.",
                "Look for pods that do not drain or nodes that do not join.");
    }

    static List<ResourceView> resources(World world, Plan plan) {
        Set<ResourceId> declared = world.spec().declared();
        SortedMap<ResourceId, ResourceId> names = new TreeMap<>();
        world.live().resources().values().forEach(live -> names.put(live.id(), world.nameOf(live)));
        world.records().values().stream()
                .filter(record -> record.operation() != null)
                .forEach(record -> names.put(record.id(), record.declaredAs()));
        Set<ResourceId> present = Set.copyOf(names.values());
        declared.stream().filter(id -> !present.contains(id)).forEach(id -> names.putIfAbsent(id, id));

        Map<ResourceId, ResourceView.State> states = new HashMap<>();
        for (Plan.Decision decision : plan.decisions()) {
            states.put(
                    decision.step().id(),
                    decision.verdict() instanceof Verdict.Left
                            ? ResourceView.State.DRIFTED
                            : ResourceView.State.PENDING);
        }
        plan.findings().stream()
                .filter(Finding::blocks)
                .forEach(finding -> states.put(finding.resource(), ResourceView.State.FAILED));

        List<ResourceView> views = new ArrayList<>();
        names.forEach((physical, name) -> {
            Optional<Live> live = world.live().find(physical);
            boolean stranger = live.filter(found -> !world.owns(found)).isPresent()
                    && !(declared.contains(physical) && states.containsKey(name));
            ResourceView.State state = plan.moving().contains(physical)
                    ? ResourceView.State.CHANGING
                    : stranger ? ResourceView.State.UNMANAGED : states.getOrDefault(name, ResourceView.State.MATCHES);
            Fields fields = live.map(Live::fields).orElse(Fields.NONE);
            views.add(new ResourceView(
                    name,
                    StepView.physical(name, physical.name()),
                    state,
                    live.map(Live::status).orElse(null),
                    fields.get(Field.VERSION),
                    fields.has(Field.DESIRED_SIZE) ? fields.number(Field.DESIRED_SIZE) : null,
                    live.map(Live::issues).orElse(List.of()),
                    operation(world.record(physical).operation())));
        });
        return views;
    }

    private static ResourceView.@Nullable Running operation(@Nullable Operation open) {
        if (open == null) {
            return null;
        }
        Operation.Start start = open.start();
        return new ResourceView.Running(
                open.intent().action(),
                open.intendedAt(),
                start != null && open.intent().call().startsUpdate() ? start.reference() : null);
    }

    private static StepView step(HistoryEntry entry) {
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
                        plan.moving().stream(),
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
