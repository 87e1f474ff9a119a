package eksreconciler.run;

import eksreconciler.plan.Run;
import eksreconciler.run.port.Telemetry;
import eksreconciler.run.state.Lease;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Managed;
import eksreconciler.run.state.Mark;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.ResourceId;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Decides, for one cluster, whether an event or the sweep calls for an execution. A quiet cluster gets none. */
public final class Watcher {
    public enum Response {
        UNMANAGED,
        /** A run that is live, or the next one, will look. */
        MARKED,
        STARTED,
        /** Looked, and found nothing to do or to say. */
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
                return lookAtRest(ledger, lease, cause, mark);
            }
            return switch (ports.executions().status(holder)) {
                case RUNNING -> mark(ledger, mark);
                case UNKNOWN -> {
                    // Whoever wrote the name may have died before starting it. If it is only too new to show, this does
                    // nothing.
                    ports.executions().start(holder, Request.continuation(cluster));
                    yield mark(ledger, mark);
                }
                case ABORTED ->
                    takeOver(ledger, "stopped", new Lease(holder, lease.run(), true, lease.crashed()), mark);
                case SUCCEEDED -> takeOver(ledger, "resume", lease, mark);
                case BROKEN -> afterCrash(ledger, lease, holder, cause, mark);
            };
        });
    }

    /** Keeps who changed what for a look that is already on its way, without reading EKS. */
    public Response note(String cluster, Mark mark) {
        return underLease(
                cluster,
                (ledger, lease) -> lease.holder() == null ? remember(ledger, mark, id -> true) : mark(ledger, mark));
    }

    /** An execution broke. If it never took the lease, no look would find that out. */
    public void broke(String cluster, String execution) {
        Ledger ledger = ports.open(cluster);
        Slot<Run> told = new Slot<>("crashed#" + execution, Run.class);
        if (ledger.get(Slot.accepted(execution)).isEmpty() && ledger.get(told).isEmpty()) {
            Run run = new Run(execution, false, "a person", null, ports.now());
            new Telling(ports, ledger).crashed(execution, run, "Its request was not stored, so start it again.");
            ledger.putExpiring(told, run, run.startedAt());
            ledger.commit();
        }
    }

    private Response underLease(String cluster, BiFunction<Ledger, Lease, Response> work) {
        return Ledger.retrying(() -> {
            Ledger ledger = ports.open(cluster);
            ledger.fence(Slot.LEASE);
            return ledger.get(Slot.LEASE)
                    .filter(any -> ports.settings().installation().allows(cluster))
                    .map(lease -> work.apply(ledger, lease))
                    .orElse(Response.UNMANAGED);
        });
    }

    private Response lookAtRest(Ledger ledger, Lease lease, Cause cause, Mark mark) {
        Ledger state = ports.load(ledger.cluster());
        Optional<Managed> managed = state.get(Slot.CLUSTER);
        if (managed.isEmpty()) {
            return Response.UNMANAGED;
        }
        if (state.operations().isEmpty() && state.get(Slot.MARK).isEmpty()) {
            ports.telemetry().count(Telemetry.Metric.Looks);
            Optional<Inspector.Look> look = lookAndRecord(ledger, state);
            String told = managed.get().told();
            if (!look.map(seen -> seen.callsForARun(told))
                    .orElseGet(
                            () -> !Trouble.of(Inspector.gone(state).findings()).equals(told))) {
                if (mark.actors().isEmpty() && managed.get().actors().isEmpty()) {
                    return Response.QUIET;
                }
                // A name that explains no difference is dropped, or it would be blamed for a later change whose event
                // is lost. Right after an event it is too soon to tell.
                return remember(
                        ledger,
                        mark,
                        id -> cause == Cause.EVENT
                                || look.isEmpty()
                                || look.get().unsettled(id));
            }
        }
        boolean sweep = cause == Cause.SWEEP;
        String name = name(ledger, sweep ? "sweep" : "event");
        Run run = new Run(name, true, sweep ? "the sweep" : "an event", null, ports.now());
        return start(ledger, new Lease(name, run, lease.stopped(), false), mark);
    }

    /** A request must end with whichever look sees its target, so that is stored even if no execution starts. */
    private Optional<Inspector.Look> lookAndRecord(Ledger leased, Ledger state) {
        state.fence(Slot.LEASE);
        boolean stillFree = state.revision(Slot.LEASE).equals(leased.revision(Slot.LEASE));
        Runnable between = stillFree ? state::commitIfFull : () -> {};
        Optional<Inspector.Look> look = new Inspector(ports).look(state, true, between);
        // This function may not delete items. The next run drops the records that nothing needs.
        look.ifPresent(seen -> seen.plan().upkeep().values().stream()
                .flatMap(Optional::stream)
                .forEach(record -> {
                    state.put(record);
                    between.run();
                }));
        if (stillFree) {
            state.commit();
        }
        return look;
    }

    private Response afterCrash(Ledger ledger, Lease lease, String holder, Cause cause, Mark mark) {
        // A run that reports a failure frees the lease and then fails too, which may have happened since it was read.
        if (!ports.open(ledger.cluster()).revision(Slot.LEASE).equals(ledger.revision(Slot.LEASE))) {
            return look(ledger.cluster(), cause, mark);
        }
        if (!lease.crashed()) {
            tellOfCrash(ledger, lease.run(), holder);
        } else if (cause == Cause.SWEEP) {
            new Telling(ports, ledger).countCrash(holder);
        } else {
            // A second crash in a row waits for the sweep, or its own status event would restart it without end.
            return mark(ledger, mark);
        }
        return takeOver(ledger, "resume", new Lease(holder, lease.run(), lease.stopped(), true), mark);
    }

    /** A message that fails gets one more delivery. After that, recovery does not wait for SNS. */
    private void tellOfCrash(Ledger ledger, Run run, String execution) {
        Telling telling = new Telling(ports, ledger);
        try {
            telling.crashed(execution, run, "A new one rejoins its operations.");
        } catch (RuntimeException e) {
            Slot<Run> untold = new Slot<>("untold#" + execution, Run.class);
            if (ledger.get(untold).isEmpty()) {
                ledger.putExpiring(untold, run, ports.now());
                ledger.commit();
                throw e;
            }
            telling.couldNotTell("a crash", e);
            telling.countCrash(execution);
        }
    }

    /** The new run keeps the orphan's start, so that its report covers what the orphan did too. */
    private Response takeOver(Ledger ledger, String why, Lease orphan, Mark mark) {
        String name = name(ledger, why);
        Run old = orphan.run();
        Run run = new Run(
                name, true, old.automatic() ? old.by() : "recovery, for " + old.by(), old.source(), old.startedAt());
        return start(ledger, new Lease(name, run, orphan.stopped(), orphan.crashed()), mark);
    }

    /** The claim is written first, so of two triggers only one starts an execution. */
    private Response start(Ledger ledger, Lease claim, Mark mark) {
        String name = claim.run().id();
        ledger.put(Slot.LEASE, claim);
        ledger.put(Slot.MARK, ledger.get(Slot.MARK).map(old -> old.and(mark)).orElse(mark));
        ledger.commit();
        ports.executions().start(name, Request.continuation(ledger.cluster()));
        ports.telemetry().log("Started an execution", Map.of("cluster", ledger.cluster(), "execution", name));
        return Response.STARTED;
    }

    private String name(Ledger ledger, String why) {
        return ExecutionNames.of(
                ledger.cluster(), why, ports.now(), ports.tokens().get());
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

    private static Response remember(Ledger ledger, Mark mark, Predicate<ResourceId> kept) {
        ledger.get(Slot.CLUSTER).ifPresent(managed -> {
            Map<ResourceId, String> actors = new TreeMap<>(managed.hearing(mark).actors());
            actors.keySet().removeIf(kept.negate());
            if (!actors.equals(managed.actors())) {
                ledger.put(
                        Slot.CLUSTER,
                        new Managed(
                                managed.arn(),
                                managed.createdAt(),
                                managed.planId(),
                                managed.advice(),
                                actors,
                                managed.told(),
                                managed.forgetting()));
                ledger.commit();
            }
        });
        return Response.QUIET;
    }
}
