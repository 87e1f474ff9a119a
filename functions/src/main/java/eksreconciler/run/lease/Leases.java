package eksreconciler.run.lease;

import eksreconciler.plan.Run;
import eksreconciler.run.port.Executions;
import eksreconciler.run.state.Lease;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Mark;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Internal;
import java.util.Optional;

/** Every change to a cluster's lease and to its requeue flag. Changes are staged in the ledger, unless a method says that it commits. */
@Internal
public record Leases(Ledger ledger) {
    public Optional<Lease> current() {
        return ledger.get(Slot.LEASE);
    }

    public Optional<Lease> heldBy(String execution) {
        return current().filter(lease -> lease.heldBy(execution));
    }

    /** A run that a person started takes the lease at once, from whoever has it. That also ends a stop. */
    public void take(Run run) {
        put(run, false, current().filter(Lease::crashed).isPresent());
    }

    /** An automatic run claims a free lease. */
    public void claim(Run run) {
        put(run, current().orElseThrow().stopped(), false);
    }

    /** An automatic run takes over from an execution that ended without releasing the lease. */
    public void takeOver(Run run, Executions.Status ending) {
        Lease orphan = current().orElseThrow();
        put(
                run,
                orphan.stopped() || ending == Executions.Status.ABORTED,
                orphan.crashed() || ending == Executions.Status.BROKEN);
    }

    /** The same run goes on in another execution. */
    public void passTo(String successor) {
        ledger.put(Slot.LEASE, current().orElseThrow().passedTo(successor));
    }

    public void release() {
        ledger.put(Slot.LEASE, current().orElseThrow().released());
    }

    /** The requeue flag as it would be with {@code mark} added. It tells the holder to read EKS again before it ends. */
    private Mark requeueWith(Mark mark) {
        return ledger.get(Slot.MARK).map(old -> old.and(mark)).orElse(mark);
    }

    public void requeue(Mark mark) {
        ledger.put(Slot.MARK, requeueWith(mark));
    }

    /** A flag that is still set will be cleared before a later read, so it is only written if {@code mark} adds to it. Commits. */
    public void requeueIfNew(Mark mark) {
        ledger.putIfChanged(Slot.MARK, requeueWith(mark));
        ledger.commit();
    }

    /** Clears the flag before EKS is read, so that a change which the read misses sets it again. Commits, and returns whether it was set. */
    public boolean beginRequeuedRead() {
        Optional<Mark> mark = ledger.get(Slot.MARK);
        if (mark.isPresent()) {
            ledger.put(Slot.CLUSTER, ledger.get(Slot.CLUSTER).orElseThrow().hearing(mark.get()));
            ledger.remove(Slot.MARK);
            ledger.put(Slot.LOOKING, Mark.ANONYMOUS);
            ledger.commit();
        }
        return mark.isPresent();
    }

    /** The run now has a result that rests on a read made after the flag was cleared. */
    public void endRequeuedRead() {
        ledger.get(Slot.LOOKING).ifPresent(any -> ledger.remove(Slot.LOOKING));
    }

    /** Whether the holder must read EKS again before it may release the lease. */
    public boolean requeued() {
        return ledger.get(Slot.MARK).isPresent() || ledger.get(Slot.LOOKING).isPresent();
    }

    private void put(Run run, boolean stopped, boolean crashed) {
        ledger.put(Slot.LEASE, new Lease(run.id(), run, stopped, crashed));
    }
}
