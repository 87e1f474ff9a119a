package eksreconciler.run;

import eksreconciler.plan.Run;
import eksreconciler.run.lease.Leases;
import eksreconciler.run.port.Executions;
import eksreconciler.run.report.ClusterFindings;
import eksreconciler.run.report.Results;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.Lease;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Mark;
import eksreconciler.run.state.Pause;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Text;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Pause and resume. A pause takes no lease: a run that is under way stays to record how its operations end. */
record PauseResume(Ports ports) {

    Flow pause(Request request, Run run) {
        return once(
                request,
                run,
                cluster -> Results.ofPause(statusOrWhyNot(cluster)),
                ledger -> ledger.put(Slot.PAUSE, new Pause(run.by(), request.reason(), run.startedAt())));
    }

    private Result statusOrWhyNot(String cluster) {
        try {
            return new Inspector(ports).status(cluster);
        } catch (RuntimeException e) {
            return Result.rejected(
                    cluster,
                    List.of(Finding.warning(
                            "STATUS_UNREADABLE",
                            null,
                            "The pause holds, but reading the cluster failed: " + Text.cut(e.toString(), 600),
                            "Look again with: eksr status " + cluster)));
        }
    }

    /** Starts all pending work at once, rolls included. It does not undo a risky change that someone made during the pause. */
    Flow resume(Request request, Run run) {
        return once(request, run, new Inspector(ports)::status, ledger -> {
            ledger.remove(Slot.PAUSE);
            Optional<Lease> lease = ledger.get(Slot.LEASE);
            boolean live = lease.map(Lease::holder)
                    .filter(holder -> ports.executions().status(holder) == Executions.Status.RUNNING)
                    .isPresent();
            if (live && !lease.get().stopped()) {
                ledger.fence(Slot.LEASE);
                new Leases(ledger).requeue(Mark.ANONYMOUS);
            } else {
                new Leases(ledger).take(new Run(run.id(), true, run.by(), null, run.startedAt()));
            }
        });
    }

    private Flow once(Request request, Run run, Function<String, Result> answer, Consumer<Ledger> change) {
        Ledger ledger = ports.open(request.cluster());
        if (ledger.get(Slot.SPEC).isEmpty()) {
            return Flow.end(
                    Result.rejected(request.cluster(), List.of(ClusterFindings.notManaged(ledger.clusterId()))));
        }
        if (ledger.get(Slot.accepted(run.id())).isEmpty()) {
            ledger.fence(Slot.SPEC);
            change.accept(ledger);
            ledger.noteAccepted(run);
            ledger.commit();
        }
        return new Leases(ledger).heldBy(run.id()).isPresent()
                ? AcceptTask.proceed(ledger, run.id())
                : Flow.answer(answer.apply(request.cluster()));
    }
}
