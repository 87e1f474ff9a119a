package eksreconciler.run.lease;

import eksreconciler.run.state.Lease;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Internal;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** Why no step may start on a cluster: it is paused, or a person stopped its last execution. */
@Internal
public final class Halts {
    private Halts() {}

    public static Optional<Finding> paused(Ledger ledger) {
        return ledger.get(Slot.PAUSE)
                .map(pause -> Finding.warning(
                        "PAUSED",
                        ledger.clusterId(),
                        "Paused since " + pause.since().truncatedTo(ChronoUnit.SECONDS) + " by " + pause.by()
                                + (pause.reason() == null ? "." : ": " + pause.reason()),
                        "To go on, run: eksr resume " + ledger.cluster()));
    }

    public static Optional<Finding> pausedOrStopped(Ledger ledger) {
        return paused(ledger)
                .or(() -> ledger.get(Slot.LEASE)
                        .filter(Lease::stopped)
                        .map(stopped -> Finding.warning(
                                "STOPPED",
                                ledger.clusterId(),
                                "A person stopped the last execution, so nothing starts by itself.",
                                "To go on, apply again or run: eksr reconcile " + ledger.cluster())));
    }
}
