package eksreconciler.plan;

import eksreconciler.plan.live.Live;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.RollWindow;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Turns the steps that the kinds propose into a verdict for each resource. */
final class StepScheduler {
    private static final Duration TIME_TO_JOIN = Duration.ofMinutes(5);

    private final World world;
    private final Proposals proposals;
    private final boolean previewing;
    private final StepOrder order;
    private final List<Plan.Decision> decisions = new ArrayList<>();
    private final Set<Finding> findings = new LinkedHashSet<>();
    private final Set<ResourceId> moving = new TreeSet<>();
    private final Map<ResourceId, Optional<Action>> running = new HashMap<>();

    /** While {@code previewing}, an obstacle is reported and the step still goes ahead, so that the plan shows the later steps too. */
    StepScheduler(World world, Proposals proposals, boolean previewing) {
        this.world = world;
        this.proposals = proposals;
        this.previewing = previewing;
        order = new StepOrder(world);
    }

    Plan plan() {
        findResourcesBeingChanged();
        // A resource that is being changed can show anything, so its findings wait until the change has ended.
        proposals.findings().stream()
                .filter(finding -> !running.containsKey(finding.resource()))
                .forEach(findings::add);

        findings.forEach(order::noteCanaryOffItsRelease);
        SortedMap<ResourceId, List<Step>> wanted = new TreeMap<>(StepOrder.SEQUENCE);
        running.keySet().forEach(id -> wanted.put(id, List.of()));
        findings.stream()
                .filter(Finding::blocks)
                .map(Finding::resource)
                .filter(Objects::nonNull)
                .forEach(id -> wanted.put(id, List.of()));
        proposals
                .steps()
                .forEach((id, steps) ->
                        wanted.put(id, steps.stream().filter(this::isWork).toList()));
        wanted.forEach((id, steps) ->
                recordUnfinishedWork(id, steps, running.containsKey(id), running.getOrDefault(id, Optional.empty())));
        wanted.entrySet()
                .removeIf(each ->
                        running.containsKey(each.getKey()) || each.getValue().isEmpty());
        // Steps that take access away are decided last, so that they know which grants are starting.
        wanted.values().stream()
                .sorted(Comparator.comparing(steps -> StepOrder.revokes(steps.get(0))))
                .forEach(this::decideNext);

        Map<ResourceId, Optional<ResourceRecord>> upkeep = new TreeMap<>();
        if (!previewing) {
            world.records().forEach((id, record) -> upkeep.put(id, proposals.updatedRecord(record)));
            upkeep.entrySet().removeIf(entry -> entry.getValue().equals(Optional.of(world.record(entry.getKey()))));
        }
        Plan plan = new Plan(decisions, moving, List.copyOf(findings), upkeep);
        if (!plan.active() && !plan.failed() && !plan.parked()) {
            decisions.stream()
                    .filter(decision -> decision.verdict() instanceof Verdict.Held)
                    .map(this::stuck)
                    .forEach(findings::add);
        }
        return new Plan(decisions, moving, List.copyOf(findings), upkeep);
    }

    private void decideNext(List<Step> steps) {
        Step next = steps.get(0);
        Verdict verdict = decide(next, verdict(next));
        if (verdict instanceof Verdict.Ready) {
            recordUnfinishedWork(next.id(), steps, true, Optional.of(next.action()));
        } else if ((next.id().is(ResourceKind.ACCESS) || next.id().is(ResourceKind.PODIDENTITY))
                && (verdict instanceof Verdict.Blocked || verdict instanceof Verdict.Later)) {
            // A failed step must not keep access that another step on the same resource may take away.
            List<Step> others = steps.stream()
                    .filter(step -> step.action() != next.action()
                            && (step.action() == Action.UPDATE || StepOrder.revokes(step) || changesScope(step)))
                    .toList();
            if (!others.isEmpty() && !proposals.hasError(next.id())) {
                decideNext(others);
            }
        }
    }

    private static boolean changesScope(Step step) {
        return step.action() == Action.ASSOCIATE && step.changes().stream().anyMatch(change -> change.from() != null);
    }

    private void findResourcesBeingChanged() {
        Set<ResourceId> declared = world.spec().declared();
        for (Live live : world.live().resources().values()) {
            if (live.busy() && (world.owns(live) || declared.contains(live.id()))) {
                moving.add(live.id());
                running.put(world.nameOf(live), Optional.empty());
            }
        }
        for (ResourceRecord record : world.records().values()) {
            if (record.operation() != null) {
                moving.add(record.id());
                running.put(
                        record.declaredAs(),
                        Optional.of(record.operation().intent().action()));
            } else if (!previewing && StaleReads.distrusted(record, world)) {
                moving.add(record.id());
                running.putIfAbsent(record.declaredAs(), Optional.empty());
            }
        }
    }

    /** Whether the step is work to do, and not drift that is only reported. The resource's other steps go on either way. */
    private boolean isWork(Step step) {
        Optional<Finding> whyLeftAsDrift = Restraint.whyLeftAsDrift(step, world);
        if (whyLeftAsDrift.isPresent() && !running.containsKey(step.id())) {
            decide(step, new Verdict.Left(whyLeftAsDrift.get()));
            order.leftAsDrift(step);
        }
        return whyLeftAsDrift.isEmpty();
    }

    private void recordUnfinishedWork(ResourceId id, List<Step> steps, boolean changing, Optional<Action> action) {
        Set<Action> actions = !previewing && !changing && proposals.hasError(id)
                ? EnumSet.allOf(Action.class)
                : EnumSet.noneOf(Action.class);
        steps.forEach(step -> actions.add(step.action()));
        action.ifPresent(actions::add);
        if (changing || !actions.isEmpty()) {
            order.put(new StepOrder.Work(id, actions, changing, action));
        }
    }

    private Verdict decide(Step step, Verdict verdict) {
        decisions.add(new Plan.Decision(step, verdict));
        findings.addAll(verdict.findings());
        return verdict;
    }

    private Verdict verdict(Step step) {
        RetryPolicy.unresolvedFailure(step, world).ifPresent(findings::add);
        return RetryPolicy.verdict(step, world)
                .or(() -> obstacle(
                        proposals.hasError(step.id()) ? Optional.of(new Verdict.Blocked(List.of())) : Optional.empty()))
                .or(() -> obstacle(
                        step.need().filter(need -> !world.approved(need)).map(this::unapproved)))
                .or(() -> obstacle(world.stance().halt().map(Verdict.Parked::new)))
                .or(() -> obstacle(outsideWindow(step)))
                .or(() -> order.hold(step).map(Verdict.Held::new))
                .or(() -> obstacle(nodesJoining(step)))
                .or(() -> obstacle(preflight(step)))
                .orElseGet(Verdict.Ready::new);
    }

    private Optional<Verdict> obstacle(Optional<Verdict> verdict) {
        verdict.ifPresent(found -> findings.addAll(found.findings()));
        return previewing ? Optional.empty() : verdict;
    }

    private Verdict unapproved(Need need) {
        Approval approval = world.consent().approval(need);
        String fix = "To go ahead, approve " + approval + " (with --approve, or in the spec's approve list).";
        return need.verb() == Approval.Verb.RETIRE
                ? new Verdict.Parked(Finding.warning("RETIRE_PENDING", need.resource(), need.why(), fix)
                        .settledBy(approval))
                : new Verdict.Blocked(List.of(Finding.error("APPROVAL_REQUIRED", need.resource(), need.why(), fix)
                        .settledBy(approval)));
    }

    private Optional<Verdict> outsideWindow(Step step) {
        RollWindow window = world.spec().policy().rollWindow();
        if (window == null || !step.disruptive() || world.spec().policy().allowsDisruptionAt(world.now())) {
            return Optional.empty();
        }
        return Optional.of(
                new Verdict.Parked(
                        Finding.note(
                                "OUTSIDE_WINDOW",
                                step.id(),
                                "The " + step.action() + " waits for the roll window, which opens at "
                                        + window.opening(world.now()) + ".",
                                "Nothing: it starts then by itself. To go sooner, apply with another policy.rollWindow and the same approvals.")));
    }

    /** EKS may confirm a larger desiredSize before the nodes have joined, and before it reports that they cannot. */
    private Optional<Verdict> nodesJoining(Step step) {
        if (step.action() != Action.RETIRE) {
            return Optional.empty();
        }
        return world.records().values().stream()
                .filter(record ->
                        record.declaredAs().equals(step.id()) && !record.id().equals(step.target()))
                .flatMap(record -> Stream.ofNullable(record.landed()))
                .filter(landed ->
                        landed.changes().stream().anyMatch(change -> change.autoscaled() && change.from() != null))
                .map(landed -> landed.at().plus(TIME_TO_JOIN))
                .filter(world.now()::isBefore)
                .findFirst()
                .map(at -> new Verdict.Later(
                        at,
                        "waits until " + at.truncatedTo(ChronoUnit.SECONDS)
                                + " for the successor's new nodes to join"));
    }

    private Optional<Verdict> preflight(Step step) {
        List<Finding> found = new ArrayList<>();
        step.preflight().accept(found::add);
        findings.addAll(found);
        List<Finding> errors = found.stream().filter(Finding::blocks).toList();
        return errors.isEmpty() ? Optional.empty() : Optional.of(new Verdict.Blocked(errors));
    }

    /** Nothing is running, so whatever this step waits for will not end by itself. */
    private Finding stuck(Plan.Decision decision) {
        Step step = decision.step();
        String message = "The " + step.action() + " cannot start: it "
                + decision.verdict().why().orElseThrow() + ".";
        String fix = "Fix that resource, then run: eksr reconcile " + world.cluster();
        return previewing
                ? Finding.warning("BLOCKED", step.id(), message, fix)
                : Finding.error("BLOCKED", step.id(), message, fix);
    }
}
