package eksreconciler.run;

import eksreconciler.plan.Run;
import eksreconciler.run.state.Lease;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import java.util.Map;

/** Notifies people, once, that an execution has crashed. */
record CrashAlerts(Services services, String execution) {
    /** Does nothing if the execution's request was stored after all, as the lease then shows the crash. */
    void beforeAccept() {
        Ledger ledger = services.ledger();
        if (ledger.get(Slot.accepted(execution)).isEmpty()
                && ledger.get(Slot.crashNotified(execution)).isEmpty()) {
            Run run =
                    new Run(execution, false, "a person", null, services.ports().now());
            services.notifications().crashed(execution, run, "Its request was not stored, so start it again.");
            ledger.putExpiring(Slot.crashNotified(execution), run, run.startedAt());
            ledger.commit();
        }
    }

    /** A notification that fails is tried once more, with the next delivery of the event. After that, recovery goes on without it. */
    void whileHolding(Lease lease) {
        if (lease.crashed()) {
            services.metrics().crashed(execution);
            return;
        }
        try {
            services.notifications().crashed(execution, lease.run(), "A new one rejoins its operations.");
        } catch (RuntimeException e) {
            Ledger ledger = services.ledger();
            if (ledger.get(Slot.crashNotificationFailed(execution)).isEmpty()) {
                ledger.putExpiring(
                        Slot.crashNotificationFailed(execution),
                        lease.run(),
                        services.ports().now());
                ledger.commit();
                throw e;
            }
            services.ports().telemetry().warn("Could not notify of a crash: " + e, Map.of("cluster", ledger.cluster()));
            services.metrics().crashed(execution);
        }
    }
}
