package eksreconciler.run.accept;

import eksreconciler.plan.Consent;
import eksreconciler.plan.Generation;
import eksreconciler.plan.Operation;
import eksreconciler.plan.Preview;
import eksreconciler.plan.RequestedChange;
import eksreconciler.plan.Run;
import eksreconciler.plan.Stance;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Observation;
import eksreconciler.run.calls.OperationTracker;
import eksreconciler.run.lease.Halts;
import eksreconciler.run.observe.ClusterPlanner;
import eksreconciler.run.observe.ClusterReader;
import eksreconciler.run.report.ClusterFindings;
import eksreconciler.run.report.ForgetResults;
import eksreconciler.run.report.PreviewResult;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.Spec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Plans a person's request from start to finish, and writes nothing. */
@Internal
public record RequestPreview(PlanRequest request, Run run, OperationTracker tracker, ClusterPlanner cluster) {
    /** {@code extraFindings} is asked only if the request gets as far as being planned. */
    public Draft draft(Supplier<List<Finding>> extraFindings) {
        Ledger ledger = cluster.ledger();
        Optional<Generation> stored = ledger.get(Slot.SPEC);
        if (request.spec().isEmpty() && stored.isEmpty()) {
            return Draft.rejected(request, ClusterFindings.notManaged(ledger.clusterId()));
        }
        Spec spec = request.forget()
                ? Spec.empty(request.cluster())
                : request.spec().orElseGet(() -> stored.orElseThrow().spec());
        long base = stored.map(Generation::number).orElse(0L);
        Set<String> openTokens =
                ledger.operations().stream().map(Operation::token).collect(Collectors.toSet());
        // Polling first lets the preview start from how the open operations have really ended.
        Optional<Observation> live = new ClusterReader(cluster.target())
                .read(spec, ledger, tracker.pollAll().readings());
        boolean deleted = live.isEmpty()
                || ledger.get(Slot.CLUSTER)
                        .filter(managed -> !managed.is(live.get().cluster()))
                        .isPresent();
        if (request.forget() && deleted) {
            Result nothing = Result.of(
                    Outcome.PLANNED,
                    spec.cluster(),
                    "The cluster is gone, so only its records are removed.",
                    List.of());
            return new Draft(nothing, Optional.empty(), Consent.NONE, base, openTokens);
        }
        Optional<Finding> refusal = refusal(ledger, live.isPresent(), deleted);
        if (refusal.isPresent()) {
            return Draft.rejected(request, refusal.get());
        }
        List<Finding> findings = new ArrayList<>(request.findings());
        findings.addAll(extraFindings.get());
        World world = world(new Generation(base + 1, spec, Map.of()), stored, live.orElseThrow());
        Preview preview = cluster.planner().preview(world);
        preview.findings().stream()
                .filter(finding -> !request.forget() || finding.severity() != Finding.Severity.NOTE)
                .forEach(findings::add);
        String planId = preview.id(base, world.spec());
        if (request.expectPlan() != null && !request.expectPlan().equals(planId)) {
            findings.add(Finding.error(
                    "PLAN_STALE",
                    spec.id(),
                    "The plan is now " + planId + ", not " + request.expectPlan()
                            + ": the spec, EKS or an alias has changed, or someone applied meanwhile.",
                    "Plan again, review it, and apply with the new id."));
        }
        return new Draft(
                PreviewResult.of(world, preview, base, planId, findings, request::locate),
                Optional.of(world),
                consent(world, preview),
                base,
                openTokens);
    }

    private Optional<Finding> refusal(Ledger ledger, boolean exists, boolean deleted) {
        ResourceId id = ledger.clusterId();
        if (request.spec().isPresent() ? !exists : deleted) {
            return Optional.of(request.spec().isPresent() ? ClusterFindings.notFound(id) : ClusterFindings.deleted(id));
        }
        return request.forget() ? ForgetResults.refusal(ledger) : Optional.empty();
    }

    private World world(Generation next, Optional<Generation> stored, Observation live) {
        List<Approval> offered = new ArrayList<>(request.approve());
        offered.addAll(next.spec().approve());
        if (request.forget()) {
            cluster.ledger()
                    .records()
                    .values()
                    .forEach(record -> offered.add(new Approval(Approval.Verb.RELEASE, record.declaredAs(), null)));
        }
        Generation current = stored.orElse(next);
        Stance stance = new Stance(
                run, Optional.of(new Stance.Request(offered, current.spec())), Halts.paused(cluster.ledger()));
        // Pending requests are reviewed against the stored spec, as that is what they were made for.
        World world = cluster.reviewed(
                cluster.world(current, live, stance, cluster.target().catalogs().get()), () -> {});
        if (!request.reconcile()) {
            world = world.with(new Generation(
                            next.number(), next.spec(), cluster.planner().resolve(world.with(next))))
                    .with(world.consent().granting(Set.of()));
        }
        return cluster.withRollsOfUnownedGroups(world);
    }

    /** EKS reads lag. If the spec is reverted just after our write, this also requests the undo, although the read shows nothing to undo yet. */
    private Consent consent(World world, Preview preview) {
        World unseen = world.withUnseenCalls();
        Consent shown = preview.consent();
        if (unseen.records().equals(world.records()) && unseen.live().equals(world.live())) {
            return shown;
        }
        List<RequestedChange> requests =
                new ArrayList<>(cluster.planner().preview(unseen).consent().pending());
        requests.removeAll(new HashSet<>(shown.pending()));
        requests.addAll(shown.pending());
        return shown.withPending(requests);
    }
}
