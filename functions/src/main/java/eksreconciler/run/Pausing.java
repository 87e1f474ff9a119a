package eksreconciler.run;

import eksreconciler.plan.Run;
import eksreconciler.run.port.Executions;
import eksreconciler.run.result.Outcome;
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
final class Pausing {
    private final Ports ports;

    Pausing(Ports ports) {
        this.ports = ports;
    }

    Flow pause(Request request, Run run) {
        return once(
                request,
                run,
                this::paused,
                ledger -> ledger.put(Slot.PAUSE, new Pause(run.by(), request.reason(), run.startedAt())));
    }

    /** The pause is stored by now, so nothing that is wrong with the cluster may read as its failure. */
    private Result paused(String cluster) {
        Result status = statusOrWhyNot(cluster);
        return new Result(
                status.outcome() == Outcome.CONVERGED ? Outcome.CONVERGED : Outcome.WAITING,
                cluster,
                status.generation(),
                status.planId(),
                "Paused. "
                        + (status.outcome() == Outcome.REJECTED ? "The cluster could not be read." : status.summary()),
                status.steps(),
                status.findings(),
                status.resources(),
                status.truncated(),
                null,
                status.requests());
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

    /** Goes on as an automatic run would: it finishes what was asked for, and undoes no change made meanwhile that disrupts. */
    Flow resume(Request request, Run run) {
        return once(request, run, new Inspector(ports)::status, ledger -> {
            ledger.remove(Slot.PAUSE);
            Optional<Lease> lease = ledger.get(Slot.LEASE);
            boolean live = lease.map(Lease::holder)
                    .filter(holder -> ports.executions().status(holder) == Executions.Status.RUNNING)
                    .isPresent();
            if (live && !lease.get().stopped()) {
                ledger.fence(Slot.LEASE);
                ledger.put(Slot.MARK, ledger.get(Slot.MARK).orElse(Mark.ANONYMOUS));
            } else {
                ledger.put(
                        Slot.LEASE,
                        new Lease(
                                run.id(),
                                new Run(run.id(), true, run.by(), null, run.startedAt()),
                                false,
                                lease.filter(Lease::crashed).isPresent()));
            }
        });
    }

    private Flow once(Request request, Run run, Function<String, Result> answer, Consumer<Ledger> change) {
        Ledger ledger = ports.open(request.cluster());
        if (ledger.get(Slot.SPEC).isEmpty()) {
            return Flow.end(Result.rejected(request.cluster(), List.of(Inspector.notManaged(request.cluster()))));
        }
        if (ledger.get(Slot.accepted(run.id())).isEmpty()) {
            ledger.fence(Slot.SPEC);
            change.accept(ledger);
            ledger.putExpiring(Slot.accepted(run.id()), run, run.startedAt());
            ledger.commit();
        }
        boolean ours =
                ledger.get(Slot.LEASE).filter(lease -> lease.heldBy(run.id())).isPresent();
        return ours ? AcceptTask.proceed(ledger, run.id()) : Flow.answer(answer.apply(request.cluster()));
    }
}
