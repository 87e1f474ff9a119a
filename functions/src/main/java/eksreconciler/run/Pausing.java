package eksreconciler.run;

import eksreconciler.plan.Run;
import eksreconciler.run.port.Executions;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.Lease;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Mark;
import eksreconciler.run.state.Pause;
import eksreconciler.run.state.Slot;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Pause and resume. A pause takes no lease: a run that is under way stays to record how its operations end. */
final class Pausing {
    private final Ports ports;

    Pausing(Ports ports) {
        this.ports = ports;
    }

    Flow pause(Request request, Run run) {
        return once(
                request, run, ledger -> ledger.put(Slot.PAUSE, new Pause(run.by(), request.reason(), run.startedAt())));
    }

    /** Goes on as an automatic run would: it finishes what was asked for, and undoes no change made meanwhile that disrupts. */
    Flow resume(Request request, Run run) {
        return once(request, run, ledger -> {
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

    private Flow once(Request request, Run run, Consumer<Ledger> change) {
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
        return ours
                ? AcceptTask.proceed(ledger, run.id())
                : Flow.answer(new Inspector(ports).status(request.cluster()));
    }
}
