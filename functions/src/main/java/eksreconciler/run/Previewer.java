package eksreconciler.run;

import eksreconciler.plan.Consent;
import eksreconciler.plan.Generation;
import eksreconciler.plan.Operation;
import eksreconciler.plan.Plan;
import eksreconciler.plan.Preview;
import eksreconciler.plan.RequestedChange;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.Run;
import eksreconciler.plan.Stance;
import eksreconciler.plan.Step;
import eksreconciler.plan.Verdict;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Observation;
import eksreconciler.run.operation.Settler;
import eksreconciler.run.port.Eks;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.result.StepView;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ParsedSpec;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.Spec;
import eksreconciler.spec.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Previews a person's request. It only reads, so Accept and the CLI share it. */
public final class Previewer {
    /**
     * A request as it would be stored.
     *
     * @param world absent if the request was rejected before it could be planned
     * @param tokens the operations that were open when it was previewed
     */
    record Draft(Result result, Optional<World> world, Consent consent, long baseGeneration, Set<String> tokens) {}

    private final Ports ports;

    public Previewer(Ports ports) {
        this.ports = ports;
    }

    public Result preview(Request request) {
        return draft(request, new Run("preview", false, "preview", null, ports.now()))
                .result();
    }

    Draft draft(Request request, Run run) {
        List<Finding> findings =
                new ArrayList<>(request.spec().map(ParsedSpec::findings).orElse(List.of()));
        ResourceId id = new ResourceId(ResourceKind.CLUSTER, request.cluster());
        if (!ports.settings().installation().allows(request.cluster())) {
            return rejected(
                    request,
                    findings,
                    Finding.error(
                            "CLUSTER_NOT_ALLOWED",
                            id,
                            "The stack may not manage this cluster.",
                            "Add it to the stack's AllowedClusters parameter."));
        }
        try {
            return draft(request, run, ports.load(request.cluster()), findings);
        } catch (Eks.ReadDenied e) {
            return rejected(request, findings, Inspector.denied(id, e));
        }
    }

    private Draft draft(Request request, Run run, Ledger ledger, List<Finding> findings) {
        Optional<Generation> stored = ledger.get(Slot.SPEC);
        Optional<Spec> given = request.spec().flatMap(ParsedSpec::spec);
        if (given.isEmpty() && stored.isEmpty()) {
            return rejected(request, findings, Inspector.notManaged(request.cluster()));
        }
        boolean forgetting = request.verb() == Request.Verb.FORGET;
        Spec spec = forgetting
                ? Spec.empty(request.cluster())
                : given.orElseGet(() -> stored.orElseThrow().spec());
        Set<String> tokens = ledger.operations().stream().map(Operation::token).collect(Collectors.toSet());
        // Settled in memory only, so that the preview starts from how operations really ended.
        Settler.Round round = Settler.settle(ports, ledger, run.id(), open -> true, () -> {});
        Observer observer = new Observer(ports);
        Optional<Observation> live = observer.read(spec, ledger, round.readings());
        boolean replaced = live.isEmpty()
                || ledger.get(Slot.CLUSTER)
                        .filter(managed -> !managed.is(live.get().cluster()))
                        .isPresent();
        long base = stored.map(Generation::number).orElse(0L);
        if (forgetting && replaced) {
            Result nothing = Result.of(
                    Outcome.PLANNED,
                    spec.cluster(),
                    "The cluster is gone, so only its records are removed.",
                    List.of());
            return new Draft(nothing, Optional.empty(), Consent.NONE, base, tokens);
        }
        if (live.isEmpty() || (replaced && given.isEmpty())) {
            return rejected(
                    request,
                    findings,
                    given.isPresent()
                            ? Finding.error(
                                    "CLUSTER_NOT_FOUND",
                                    spec.id(),
                                    "EKS has no cluster named " + spec.cluster() + " in this account and Region.",
                                    "Check the name and the Region. Clusters are never created here.")
                            : Inspector.replaced(spec.id()));
        }
        if (forgetting && !ledger.operations().isEmpty()) {
            return rejected(
                    request,
                    findings,
                    Finding.error(
                            "OPERATION_OPEN",
                            spec.id(),
                            "An operation is still under way.",
                            "Wait until eksr status " + spec.cluster() + " shows none, then try again."));
        }
        if (forgetting && ledger.get(Slot.PAUSE).isPresent()) {
            return rejected(
                    request,
                    findings,
                    Finding.error(
                            "PAUSED",
                            spec.id(),
                            "The cluster is paused, so its owner tags cannot be removed. Resuming it starts all pending work, rolls included.",
                            "First run: eksr resume " + spec.cluster()));
        }

        if (forgetting) {
            findings.addAll(Forgetting.unfinished(ports, spec.cluster()));
        }
        // Only in a plan: an execution keeps its findings as advice, and this one is past once the spec is stored.
        if (request.dryRun() && !forgetting) {
            stored.flatMap(before -> PolicyChange.between(before.spec(), spec)).ifPresent(findings::add);
        }
        List<Approval> offered = new ArrayList<>(request.approve());
        offered.addAll(spec.approve());
        ledger.records().values().stream()
                .filter(any -> forgetting)
                .forEach(record -> offered.add(new Approval(Approval.Verb.RELEASE, record.declaredAs(), null)));
        Stance stance = new Stance(
                run,
                Optional.of(
                        new Stance.Request(offered, stored.map(Generation::spec).orElse(spec))),
                Observer.halt(ledger, false));
        boolean fresh = request.verb() != Request.Verb.RECONCILE;
        Generation next = new Generation(base + 1, spec, Map.of());
        World world = observer.reviewed(
                observer.world(
                        stored.orElse(next),
                        live.get(),
                        ledger,
                        stance,
                        ports.catalogs().get()),
                ledger,
                () -> {});
        if (fresh) {
            world = world.with(new Generation(base + 1, spec, ports.planner().resolve(world.with(next))))
                    .with(world.consent().granting(Set.of()));
        }
        world = withRollsOfOthers(world);
        Preview preview = ports.planner().preview(world);
        preview.findings().stream()
                .filter(finding -> !forgetting || finding.severity() != Finding.Severity.NOTE)
                .forEach(findings::add);
        return new Draft(
                result(request, world, preview, base, findings),
                Optional.of(world),
                consent(world, preview),
                base,
                tokens);
    }

    /** So that the plan can warn of a failed roll on a group that it adopts. */
    private World withRollsOfOthers(World world) {
        Map<ResourceId, ResourceRecord> records = new TreeMap<>(world.records());
        RollHistory.read(
                        ports,
                        world,
                        group -> !world.owns(group)
                                && (world.spec().nodegroup(group.id().name()).isPresent()
                                        || group.fields().has(Field.SPEC_NAME)))
                .forEach(record -> records.put(record.id(), record));
        return world.with(records);
    }

    /** EKS reads lag, so the requests also cover the way from a call of ours that the read may not show yet. */
    private Consent consent(World world, Preview preview) {
        World unseen = world.withUnseenCalls();
        Consent shown = preview.consent();
        if (unseen.records().equals(world.records()) && unseen.live().equals(world.live())) {
            return shown;
        }
        List<RequestedChange> requests =
                new ArrayList<>(ports.planner().preview(unseen).consent().pending());
        requests.removeAll(new HashSet<>(shown.pending()));
        requests.addAll(shown.pending());
        return shown.withPending(requests);
    }

    private Result result(Request request, World world, Preview preview, long base, List<Finding> findings) {
        String planId = preview.id(base, world.spec());
        if (request.expectPlan() != null && !request.expectPlan().equals(planId)) {
            findings.add(Finding.error(
                    "PLAN_STALE",
                    world.spec().id(),
                    "The plan is now " + planId + ", not " + request.expectPlan()
                            + ": the spec, EKS or an alias has changed, or someone applied meanwhile.",
                    "Plan again, review it, and apply with the new id."));
        }
        findings.addAll(Health.findings(world));
        List<StepView> steps = new ArrayList<>(StepViews.running(world));
        int running = steps.size();
        preview.steps()
                .forEach(step -> steps.add(
                        StepView.of(step, StepView.State.PLANNED, step.notYet().orElse(null), null)));
        boolean rejected = findings.stream().anyMatch(Finding::blocks);
        long disruptive = preview.steps().stream().filter(Step::disruptive).count();
        boolean newPolicy = findings.stream().anyMatch(finding -> finding.code().equals(PolicyChange.CODE));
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
        return new Result(
                rejected ? Outcome.REJECTED : Outcome.PLANNED,
                world.cluster(),
                base,
                planId,
                rejected ? Result.rejection(findings) : summary,
                steps,
                located(request, findings),
                ResourceViews.of(world, new Plan(pending, moving, List.of(), Map.of())),
                false,
                null);
    }

    private static Draft rejected(Request request, List<Finding> findings, Finding last) {
        findings.add(last);
        return new Draft(
                Result.rejected(request.cluster(), located(request, findings)),
                Optional.empty(),
                Consent.NONE,
                0,
                Set.of());
    }

    private static List<Finding> located(Request request, List<Finding> findings) {
        return findings.stream()
                .map(finding -> finding.line() != null
                        ? finding
                        : request.spec()
                                .map(spec -> spec.locate().apply(finding))
                                .orElse(finding))
                .toList();
    }
}
