package eksreconciler.run;

import eksreconciler.plan.Run;
import eksreconciler.run.port.Telemetry;
import eksreconciler.run.state.Lease;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Managed;
import eksreconciler.run.state.Mark;
import eksreconciler.run.state.Slot;
import java.util.Optional;

/** Decides, for one cluster, whether an event or the sweep calls for an execution. A quiet cluster gets none. */
public final class Watcher {
    public enum Response {
        UNMANAGED,
        /** A live run will look. */
        MARKED,
        STARTED,
        /** Looked, and found nothing to do or to say. */
        QUIET
    }

    private final Ports ports;

    public Watcher(Ports ports) {
        this.ports = ports;
    }

    /** {@code cause} is one word, for the execution's name. */
    public Response look(String cluster, String cause, Mark mark) {
        return Ledger.retrying(() -> {
            Ledger ledger = ports.open(cluster);
            Optional<Lease> found = ledger.get(Slot.LEASE);
            if (found.isEmpty()) {
                return Response.UNMANAGED;
            }
            ledger.fence(Slot.LEASE);
            Lease lease = found.get();
            String holder = lease.holder();
            if (holder == null) {
                return worthARun(cluster) ? start(ledger, cause, mark, lease.stopped(), false) : Response.QUIET;
            }
            return switch (ports.executions().status(holder)) {
                case RUNNING -> mark(ledger, mark);
                case UNKNOWN -> {
                    // Whoever wrote the name may have died before starting it. If it is only too new to show, this does
                    // nothing.
                    ports.executions().start(holder, Request.continuation(cluster));
                    yield mark(ledger, mark);
                }
                case ABORTED -> start(ledger, "stopped", mark, true, lease.crashed());
                case SUCCEEDED -> start(ledger, "resume", mark, lease.stopped(), lease.crashed());
                case BROKEN -> afterCrash(ledger, lease, holder, cause, mark);
            };
        });
    }

    /** An execution broke. If it never took the lease, no look would find that out. */
    public void broke(String cluster, String execution) {
        Ledger ledger = ports.open(cluster);
        if (ledger.get(Slot.accepted(execution)).isEmpty()) {
            new Telling(ports, ledger)
                    .crashed(
                            execution,
                            new Run(execution, false, "a person", null, ports.now()),
                            "Its request was not stored, so start it again.");
        }
    }

    private Response afterCrash(Ledger ledger, Lease lease, String holder, String cause, Mark mark) {
        // A second crash in a row waits for the sweep, or its own status event would restart it without end.
        if (lease.crashed() && !cause.equals("sweep")) {
            return mark(ledger, mark);
        }
        if (!lease.crashed()) {
            new Telling(ports, ledger).crashed(holder, lease.run(), "A new one rejoins its operations.");
        }
        return start(ledger, "resume", mark, lease.stopped(), true);
    }

    private boolean worthARun(String cluster) {
        ports.telemetry().count(Telemetry.Metric.Looks);
        Ledger ledger = ports.load(cluster);
        Optional<String> told = ledger.get(Slot.CLUSTER).map(Managed::told);
        if (told.isEmpty() || !ports.settings().installation().allows(cluster)) {
            return false;
        }
        if (!ledger.operations().isEmpty() || ledger.get(Slot.MARK).isPresent()) {
            return true;
        }
        return new Inspector(ports)
                .look(ledger, true)
                .map(look -> look.plan().active()
                        || !Trouble.after(told.get(), look.plan()).equals(told.get()))
                .orElseGet(() -> !Trouble.of(Inspector.gone(ledger).findings()).equals(told.get()));
    }

    /** A mark that is still there will be cleared before a later read, so it needs no rewriting. */
    private static Response mark(Ledger ledger, Mark mark) {
        Optional<Mark> there = ledger.get(Slot.MARK);
        Mark merged = there.map(old -> old.and(mark)).orElse(mark);
        if (!there.equals(Optional.of(merged))) {
            ledger.put(Slot.MARK, merged);
            ledger.commit();
        }
        return Response.MARKED;
    }

    /** The claim is written first, so of two triggers only one starts an execution. */
    private Response start(Ledger ledger, String cause, Mark mark, boolean stopped, boolean crashed) {
        String name = ExecutionNames.of(
                ledger.cluster(), cause, ports.now(), ports.tokens().get());
        String by = cause.equals("event") ? "an event" : cause.equals("sweep") ? "the sweep" : "recovery";
        ledger.put(Slot.LEASE, new Lease(name, new Run(name, true, by, null, ports.now()), stopped, crashed));
        ledger.put(Slot.MARK, ledger.get(Slot.MARK).map(old -> old.and(mark)).orElse(mark));
        ledger.commit();
        ports.executions().start(name, Request.continuation(ledger.cluster()));
        return Response.STARTED;
    }
}
