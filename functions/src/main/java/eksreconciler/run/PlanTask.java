package eksreconciler.run;

import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Internal;
import java.util.List;

/** The Plan state: settles what has ended, plans, and stores an intent for each step that may start. */
public final class PlanTask {
    private final Ports ports;
    private final Sight.Cache sights = new Sight.Cache();

    public PlanTask(Ports ports) {
        this.ports = ports;
    }

    public Flow run(String execution, Flow flow) {
        return run(execution, flow, List.of());
    }

    /** {@code throttled} are those of the flow's sends for which Lambda would not invoke Apply. */
    @Internal
    public Flow run(String execution, Flow flow, List<Flow.Send> throttled) {
        return Ledger.retrying(() -> {
            Ledger ledger = ports.load(flow.clusterName());
            ledger.fence(Slot.LEASE);
            return ledger.get(Slot.LEASE)
                    .filter(lease -> lease.heldBy(execution))
                    .map(lease -> {
                        // A duplicate invocation holds the same lease. Whichever of the two writes first changes this
                        // item, and so stops the other.
                        ledger.serialiseOn(Slot.CLUSTER);
                        Throttles.record(ledger, throttled);
                        return new Turn(ports, sights, ledger, lease, flow).take();
                    })
                    .orElseGet(() -> Flow.superseded(flow.clusterName()));
        });
    }
}
