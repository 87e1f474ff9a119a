package eksreconciler.run;

import eksreconciler.plan.Plan;
import eksreconciler.run.notify.AlertState;
import eksreconciler.run.observe.Planned;
import eksreconciler.run.report.Results;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.ResourceId;
import java.util.Optional;

/**
 * A read of an idle cluster, made without an execution.
 *
 * @param planned empty if the cluster has been deleted
 */
record DriftCheck(Ledger ledger, Optional<Planned> planned) {
    /** A request must end with the first read that shows its target, so the result is stored while the lease is still free. */
    static DriftCheck of(Services services, Optional<String> freeLeaseRevision) {
        Ledger ledger = services.ledger();
        ledger.fence(Slot.LEASE);
        boolean stillFree = ledger.revision(Slot.LEASE).equals(freeLeaseRevision);
        Runnable between = stillFree ? ledger::commitIfFull : () -> {};
        Optional<Planned> planned = services.read(between).map(services.planner()::patchAndPlan);
        // The Trigger function may not delete items. The next run drops the records that nothing needs.
        planned.ifPresent(found -> found.plan().upkeep().values().stream()
                .flatMap(Optional::stream)
                .forEach(record -> {
                    ledger.put(record);
                    between.run();
                }));
        if (stillFree) {
            ledger.commit();
        }
        return new DriftCheck(ledger, planned);
    }

    /** Whether there is something to do, or an alert has begun or ended. */
    boolean needsRun() {
        AlertState notified =
                AlertState.parse(ledger.get(Slot.CLUSTER).orElseThrow().told());
        if (planned.isEmpty()) {
            return !AlertState.of(Results.ofDeletedCluster(ledger).findings()).equals(notified);
        }
        Plan plan = planned.get().plan();
        // On a paused or stopped cluster, a run could only wait for someone else's update to end.
        return plan.active()
                ? planned.get().world().stance().halt().isEmpty()
                : !notified.after(plan).equals(notified);
    }

    /** Whether the resource is changing, differs from the spec, or could not be read. */
    boolean mayDiffer(ResourceId target) {
        return planned.map(Planned::plan)
                .map(plan -> plan.moving().contains(target)
                        || plan.decisions().stream()
                                .anyMatch(decision -> decision.step().target().equals(target)))
                .orElse(true);
    }
}
