package eksreconciler.run;

import eksreconciler.plan.Run;
import eksreconciler.plan.World;
import eksreconciler.run.calls.IntentWriter;
import eksreconciler.run.calls.OperationTracker;
import eksreconciler.run.loop.ReconcileLoop;
import eksreconciler.run.notify.Notifications;
import eksreconciler.run.notify.RunMetrics;
import eksreconciler.run.observe.ClusterPlanner;
import eksreconciler.run.observe.ObservationCache;
import eksreconciler.run.observe.Planned;
import eksreconciler.run.port.Target;
import eksreconciler.run.state.Lease;
import eksreconciler.run.state.Ledger;
import java.util.Optional;
import java.util.Set;

/** Builds the engine's parts for one cluster, and gives each only the ports that it uses. */
record Services(Ports ports, Ledger ledger) {
    Target target() {
        return ports.target(ledger.cluster());
    }

    OperationTracker tracker(Run run) {
        return new OperationTracker(target(), ports.settings().retry(), ledger, run.id(), ports.now());
    }

    ClusterPlanner planner() {
        return new ClusterPlanner(target(), ports.planner(), ports.clock(), ledger);
    }

    Notifications notifications() {
        return new Notifications(ports.notifier(), ports.telemetry(), ports.clock(), ledger);
    }

    RunMetrics metrics() {
        return new RunMetrics(ports.telemetry(), ledger.cluster());
    }

    ReconcileLoop loop(Lease lease, ObservationCache cache) {

        return new ReconcileLoop(
                ledger,
                lease,
                () -> tracker(lease.run()),
                planner(),
                new IntentWriter(target(), ports.tokens(), ledger),
                notifications(),
                metrics(),
                cache,
                ports.now());
    }

    /** Reads the cluster as an automatic run would, and stages what that shows. Empty if the cluster has been deleted. */
    Optional<World> read(Runnable between) {
        Run run = new Run("look", true, "look", null, ports.now());
        return planner().readAll(run, tracker(run).pollAll().readings(), Set.of(), between);
    }

    /** What an automatic run would do now, leaving {@code policy.autoPatch} aside. The caller must not commit. */
    Optional<Planned> dryRun() {
        return read(() -> {}).map(planner()::plan);
    }
}
