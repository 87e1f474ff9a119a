package eksreconciler.run;

import eksreconciler.plan.Run;
import eksreconciler.run.lease.Leases;
import eksreconciler.run.port.Executions;
import eksreconciler.run.port.Target;
import eksreconciler.run.port.Telemetry;
import eksreconciler.run.state.Lease;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Managed;
import eksreconciler.run.state.Mark;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Decides, for one cluster, whether an event or the sweep should start an execution. None is started if there is nothing to do or to report. */
public final class Watcher {
    public enum Response {
        UNMANAGED,
        /** The requeue flag is set, so the run that is open, or the next one, reads the cluster. */
        MARKED,
        STARTED,
        /** The cluster was read, and there is nothing to do or to report. */
        QUIET
    }

    private final Ports ports;

    public Watcher(Ports ports) {
        this.ports = ports;
    }

    public Response look(String cluster, Cause cause, Mark mark) {
        return underLease(cluster, (ledger, lease) -> {
            String holder = lease.holder();
            if (holder == null) {
                return whileIdle(ledger, cause, mark);
            }
            Executions.Status status = ports.executions().status(holder);
            return switch (status) {
                case RUNNING -> requeue(ledger, mark);
                case UNKNOWN -> {
                    // Whoever wrote the name may have died before starting it. If it is only too new to show, this does
                    // nothing.
                    ports.executions().start(holder, Request.continuation(cluster));
                    yield requeue(ledger, mark);
                }
                case ABORTED, SUCCEEDED -> takeOver(ledger, lease.run(), status, mark);
                case BROKEN -> afterCrash(ledger, lease, cause, mark);
            };
        });
    }

    /** Stores who changed what, without reading EKS, for a read that is already queued. */
    public Response note(String cluster, Mark mark) {
        return underLease(
                cluster,
                (ledger, lease) ->
                        lease.holder() == null ? keepActors(ledger, mark, id -> true) : requeue(ledger, mark));
    }

    /** An execution crashed. If it never took the lease, nothing in the table would show that. */
    public void broke(String cluster, String execution) {
        new CrashAlerts(new Services(ports, ports.open(cluster)), execution).beforeAccept();
    }

    /** Publishes the notifications that SNS did not take earlier. */
    @Internal
    public void flushNotifications(String cluster) {
        new Services(ports, ports.open(cluster)).notifications().flushOrAlarm();
    }

    private Response underLease(String cluster, BiFunction<Ledger, Lease, Response> work) {
        return Ledger.retrying(() -> {
            Ledger ledger = ports.open(cluster);
            ledger.fence(Slot.LEASE);
            Target target = ports.target(cluster);
            return ledger.get(Slot.LEASE)
                    .filter(any -> target.installation().allows(target.name()))
                    .map(lease -> work.apply(ledger, lease))
                    .orElse(Response.UNMANAGED);
        });
    }

    private Response whileIdle(Ledger ledger, Cause cause, Mark mark) {
        Ledger state = ports.load(ledger.cluster());
        Optional<Managed> managed = state.get(Slot.CLUSTER);
        if (managed.isEmpty()) {
            return Response.UNMANAGED;
        }
        if (state.operations().isEmpty() && state.get(Slot.MARK).isEmpty()) {
            ports.telemetry().count(Telemetry.Metric.Looks);
            DriftCheck check = DriftCheck.of(new Services(ports, state), ledger.revision(Slot.LEASE));
            if (!check.needsRun()) {
                if (mark.actors().isEmpty() && managed.get().actors().isEmpty()) {
                    return Response.QUIET;
                }
                // An actor who explains no difference is dropped, or they would be blamed for a later change whose
                // event
                // is lost. Right after an event it is too soon to tell.
                return keepActors(ledger, mark, id -> cause == Cause.EVENT || check.mayDiffer(id));
            }
        }
        boolean sweep = cause == Cause.SWEEP;
        Run run = new Run(
                name(ledger, sweep ? "sweep" : "event"), true, sweep ? "the sweep" : "an event", null, ports.now());
        new Leases(ledger).claim(run);
        return start(ledger, run, mark);
    }

    private Response afterCrash(Ledger ledger, Lease lease, Cause cause, Mark mark) {
        // A run that reports a failure frees the lease and then fails too, which may have happened since it was read.
        if (!ports.open(ledger.cluster()).revision(Slot.LEASE).equals(ledger.revision(Slot.LEASE))) {
            return look(ledger.cluster(), cause, mark);
        }
        if (lease.crashed() && cause != Cause.SWEEP) {
            // A second crash in a row waits for the sweep, or its own status event would restart it without end.
            return requeue(ledger, mark);
        }
        new CrashAlerts(new Services(ports, ledger), Objects.requireNonNull(lease.holder())).whileHolding(lease);
        return takeOver(ledger, lease.run(), Executions.Status.BROKEN, mark);
    }

    /** The new run keeps the old one's start time, so that its report covers what both did. */
    private Response takeOver(Ledger ledger, Run old, Executions.Status ending, Mark mark) {
        String name = name(ledger, ending == Executions.Status.ABORTED ? "stopped" : "resume");
        Run run = new Run(
                name, true, old.automatic() ? old.by() : "recovery, for " + old.by(), old.source(), old.startedAt());
        new Leases(ledger).takeOver(run, ending);
        return start(ledger, run, mark);
    }

    /** The lease is stored first, so of two triggers only one starts an execution. */
    private Response start(Ledger ledger, Run run, Mark mark) {
        new Leases(ledger).requeue(mark);
        ledger.commit();
        ports.executions().start(run.id(), Request.continuation(ledger.cluster()));
        ports.telemetry().log("Started an execution", Map.of("cluster", ledger.cluster(), "execution", run.id()));
        return Response.STARTED;
    }

    private String name(Ledger ledger, String why) {
        return ExecutionNames.of(
                ledger.cluster(), why, ports.now(), ports.tokens().get());
    }

    private static Response requeue(Ledger ledger, Mark mark) {
        new Leases(ledger).requeueIfNew(mark);
        return Response.MARKED;
    }

    private static Response keepActors(Ledger ledger, Mark mark, Predicate<ResourceId> kept) {
        ledger.get(Slot.CLUSTER).ifPresent(managed -> {
            Map<ResourceId, String> actors = new TreeMap<>(managed.hearing(mark).actors());
            actors.keySet().removeIf(kept.negate());
            ledger.putIfChanged(Slot.CLUSTER, managed.withActors(actors));
            ledger.commit();
        });
        return Response.QUIET;
    }
}
