package eksreconciler.run;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.plan.Generation;
import eksreconciler.plan.Operation;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.Run;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Observation;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.Lease;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Managed;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The Accept state: previews a request, and stores it as a new generation while taking the lease. */
public final class AcceptTask {
    private static final int MOST_ADVICE = 50;
    private static final int MOST_PREVIEWS = 3;
    /** Findings about the moment, which the end of the run works out anew. */
    private static final Set<String> PASSING = Set.of(
            "OUTSIDE_WINDOW", "PAUSED", "BLOCKED", "UNHEALTHY", "UNKNOWN_STATUS", "SLOW_OPERATION", "CLUSTER_AHEAD");

    /** The workflow's retry is the wait, as a task never sleeps. */
    public static final class StaleRead extends RuntimeException {
        private static final long serialVersionUID = 1;

        StaleRead(ResourceId id) {
            super("EKS does not show the last change to " + id + " yet, so the request is previewed again shortly");
        }
    }

    private final Ports ports;

    public AcceptTask(Ports ports) {
        this.ports = ports;
    }

    public Flow run(String execution, JsonNode input) {
        Request request;
        try {
            request = Request.parse(input);
        } catch (Request.Invalid e) {
            return Flow.end(Result.rejected(null, e.findings()));
        }
        Run run = new Run(
                execution, false, Objects.requireNonNullElse(request.by(), "a person"), request.source(), ports.now());
        try {
            return Ledger.retrying(() -> switch (request.verb()) {
                case APPLY, RECONCILE, FORGET -> accept(request, run);
                case STATUS -> Flow.answer(new Inspector(ports).status(request.cluster()));
                case PAUSE -> new Pausing(ports).pause(request, run);
                case RESUME -> new Pausing(ports).resume(request, run);
                case CONTINUE -> proceed(ports.open(request.cluster()), execution);
            });
        } catch (Ledger.NewerFormat e) {
            return Flow.end(Result.rejected(
                    request.cluster(),
                    List.of(Finding.error(
                            "NEWER_FORMAT", null, String.valueOf(e.getMessage()), "Deploy that release again."))));
        }
    }

    static Flow proceed(Ledger ledger, String execution) {
        return ledger.get(Slot.LEASE)
                .filter(lease -> lease.heldBy(execution))
                .map(lease -> Flow.to(
                        Flow.Next.PLAN,
                        ledger.cluster(),
                        "Working for " + lease.run().by(),
                        0))
                .orElseGet(() -> Flow.superseded(ledger.cluster()));
    }

    private Flow accept(Request request, Run run) {
        if (request.dryRun()) {
            return Flow.end(new Previewer(ports).draft(request, run).result());
        }
        for (int previews = 1; ; previews++) {
            Ledger before = ports.open(request.cluster());
            if (before.get(Slot.accepted(run.id())).isPresent()) {
                return acceptedBefore(request, run, before);
            }
            Instant previewedAt = ports.now();
            Previewer.Draft draft = new Previewer(ports).draft(request, run);
            // Read again, as a run that is being superseded keeps writing while we preview.
            Ledger ledger = ports.load(request.cluster());
            if (ledger.get(Slot.accepted(run.id())).isPresent()) {
                return acceptedBefore(request, run, ports.open(request.cluster()));
            }
            draft.world().ifPresent(world -> requireCurrent(world.live(), previewedAt, ledger));
            if (draft.result().outcome() == Outcome.REJECTED) {
                return Flow.end(draft.result());
            }
            if (request.verb() == Request.Verb.FORGET) {
                ledger.fence(Slot.PAUSE);
                // The cluster was paused during the preview, so the next one rejects the request.
                if (draft.world().isPresent() && ledger.get(Slot.PAUSE).isPresent()) {
                    continue;
                }
            }
            boolean sameBase = ledger.get(Slot.SPEC).map(Generation::number).orElse(0L) == draft.baseGeneration();
            boolean sameWork =
                    ledger.operations().stream().map(Operation::token).allMatch(draft.tokens()::contains)
                            && ledger.records().values().stream()
                                    .map(ResourceRecord::landed)
                                    .noneMatch(landed ->
                                            landed != null && landed.at().isAfter(previewedAt));
            if (sameBase && (sameWork || previews >= MOST_PREVIEWS)) {
                return store(request, run, draft, ledger);
            }
        }
    }

    /**
     * Only the steps that a preview shows are asked for, and one that misses a resource which we have just made or deleted
     * shows the wrong ones. While operations are open more may end at any moment, so the wait might use up every retry.
     */
    private static void requireCurrent(Observation live, Instant readAt, Ledger ledger) {
        if (!ledger.operations().isEmpty()) {
            return;
        }
        ledger.records().forEach((id, record) -> {
            if (record.landed() != null && record.landed().missedBy(live.find(id), readAt)) {
                throw new StaleRead(id);
            }
        });
    }

    private static Flow acceptedBefore(Request request, Run run, Ledger ledger) {
        return request.verb() == Request.Verb.FORGET && ledger.get(Slot.LEASE).isEmpty()
                ? Flow.end(ReportTask.forgotten(request.cluster()))
                : proceed(ledger, run.id());
    }

    private Flow store(Request request, Run run, Previewer.Draft draft, Ledger ledger) {
        if (draft.world().isEmpty()) {
            ledger.fence(Slot.SPEC);
            ledger.erase(run);
            return Flow.end(ReportTask.forgotten(request.cluster()));
        }
        World world = draft.world().get();
        Live cluster = world.live().cluster();
        Optional<Managed> known = ledger.get(Slot.CLUSTER);
        List<Finding> advice = draft.result().findings().stream()
                .filter(finding -> finding.approval() == null && !PASSING.contains(finding.code()))
                .limit(MOST_ADVICE)
                .map(Finding::shortened)
                .toList();
        boolean forgetting = request.verb() == Request.Verb.FORGET
                || (request.verb() == Request.Verb.RECONCILE
                        && known.filter(Managed::forgetting).isPresent());
        ledger.put(
                Slot.CLUSTER,
                new Managed(
                        cluster.arn(),
                        cluster.createdAt(),
                        draft.result().planId(),
                        advice,
                        Map.of(),
                        known.map(Managed::told).orElse(""),
                        forgetting));
        ledger.put(Slot.SPEC, world.generation());
        ledger.put(Slot.CONSENT, AcceptedConsent.of(draft.consent(), world, ledger));
        ledger.put(
                Slot.LEASE,
                new Lease(
                        run.id(),
                        run,
                        false,
                        ledger.get(Slot.LEASE).filter(Lease::crashed).isPresent()));
        ledger.putExpiring(Slot.accepted(run.id()), run, run.startedAt());
        ledger.joinFleet();
        ledger.commit();
        return Flow.to(
                Flow.Next.PLAN,
                request.cluster(),
                "Generation " + world.generation().number() + ": "
                        + draft.result().summary(),
                0);
    }
}
