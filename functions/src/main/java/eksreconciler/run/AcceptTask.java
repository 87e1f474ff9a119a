package eksreconciler.run;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.plan.Run;
import eksreconciler.plan.StaleReads;
import eksreconciler.plan.live.Observation;
import eksreconciler.run.accept.Draft;
import eksreconciler.run.accept.RequestStore;
import eksreconciler.run.lease.Leases;
import eksreconciler.run.report.ForgetResults;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/** The Accept state: previews a request, and stores it as a new generation while taking the lease. */
public final class AcceptTask {

    private static final int MOST_PREVIEWS = 3;

    /** Thrown so that the workflow retries the task a little later, as a task never sleeps. */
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
                case PAUSE -> new PauseResume(ports).pause(request, run);
                case RESUME -> new PauseResume(ports).resume(request, run);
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
        return new Leases(ledger)
                .heldBy(execution)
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
            Draft draft = new Previewer(ports).draft(request, run);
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
            if (draft.sameGeneration(ledger)
                    && (draft.sameOperations(ledger, previewedAt) || previews >= MOST_PREVIEWS)) {
                return store(request, run, draft, ledger);
            }
        }
    }

    /** A preview that misses a resource which we have just created or deleted requests the wrong steps, so it is made again. Not while operations are open: more may end at any moment, and waiting for them all could use up every retry. */
    private static void requireCurrent(Observation live, Instant readAt, Ledger ledger) {
        if (ledger.operations().isEmpty()) {
            StaleReads.missedResource(ledger.records().values(), live, readAt).ifPresent(id -> {
                throw new StaleRead(id);
            });
        }
    }

    private static Flow acceptedBefore(Request request, Run run, Ledger ledger) {
        return request.verb() == Request.Verb.FORGET && ledger.get(Slot.LEASE).isEmpty()
                ? Flow.end(ForgetResults.done(request.cluster(), List.of()))
                : proceed(ledger, run.id());
    }

    private static Flow store(Request request, Run run, Draft draft, Ledger ledger) {
        if (draft.world().isEmpty()) {
            ledger.fence(Slot.SPEC);
            ledger.erase(run);
            return Flow.end(ForgetResults.done(request.cluster(), List.of()));
        }
        RequestStore.store(request.toPlan(), run, draft, ledger);
        return Flow.to(
                Flow.Next.PLAN,
                request.cluster(),
                "Generation " + draft.world().get().generation().number() + ": "
                        + draft.result().summary(),
                0);
    }
}
