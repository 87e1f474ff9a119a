package eksreconciler.run;

import eksreconciler.run.lease.Leases;
import eksreconciler.run.report.ForgetResults;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.LastRun;
import eksreconciler.run.state.Lease;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Managed;
import eksreconciler.run.state.Slot;
import java.util.Optional;

/** The Report state: notifies people of what has changed, and releases the lease. */
public final class ReportTask {
    private static final int EVENTS = 7;

    private final Ports ports;

    public ReportTask(Ports ports) {
        this.ports = ports;
    }

    public Flow run(String execution, Flow flow) {
        String cluster = flow.clusterName();
        Flow again = Flow.to(Flow.Next.PLAN, cluster, "Something changed meanwhile", flow.events() + EVENTS);
        return Ledger.retrying(() -> {
            Ledger ledger = ports.load(cluster);
            Optional<Lease> lease = ledger.get(Slot.LEASE);
            Optional<LastRun> last =
                    ledger.get(Slot.LAST_RUN).filter(run -> run.execution().equals(execution));
            // A duplicate invocation may have forgotten the cluster between those two reads.
            if (lease.isEmpty()
                    || (ledger.revision(Slot.LAST_RUN).isEmpty()
                            && ports.open(cluster).get(Slot.LEASE).isEmpty())) {
                return flow.result() == null ? Flow.superseded(cluster) : Flow.end(flow.result());
            }
            if (!lease.get().heldBy(execution)) {
                // A free lease beside our own result means that this task has run before, and its answer was lost.
                return last.filter(any -> lease.get().holder() == null)
                        .map(run -> Flow.end(run.result()))
                        .orElseGet(() -> Flow.superseded(cluster));
            }
            if (last.isEmpty()
                    || new Leases(ledger).requeued()
                    || !ledger.operations().isEmpty()
                    || pausedBeforeErasing(ledger, last.get())) {
                return again;
            }
            ledger.fence(Slot.LEASE);
            ledger.fence(Slot.MARK);
            return release(ledger, lease.get(), last.get());
        });
    }

    private static boolean pausedBeforeErasing(Ledger ledger, LastRun last) {
        return ledger.get(Slot.PAUSE).isPresent()
                && ForgetResults.erases(ledger.get(Slot.CLUSTER).orElseThrow(), last.result());
    }

    private Flow release(Ledger ledger, Lease lease, LastRun last) {
        Managed managed = ledger.get(Slot.CLUSTER).orElseThrow();
        Result result = last.result();
        if (ForgetResults.erases(managed, result)) {
            ledger.fence(Slot.PAUSE);
            ledger.erase();
            return Flow.end(ForgetResults.done(ledger.cluster(), result.findings()));
        }
        Services services = new Services(ports, ledger);
        services.metrics().runEnded(last);
        // Notifying comes before storing: a crash in between repeats a message, where the other order would lose one.
        services.notifications().runEnded(managed, lease, last);
        services.notifications().flushOrAlarm();
        ledger.put(Slot.CLUSTER, managed.resting(last.trouble()));
        new Leases(ledger).release();
        services.notifications().forgetForeignUpdates();
        ledger.commit();
        return Flow.end(result);
    }
}
