package eksreconciler.run;

import eksreconciler.plan.Planner;
import eksreconciler.plan.live.Catalog;
import eksreconciler.run.port.ClusterRef;
import eksreconciler.run.port.Eks;
import eksreconciler.run.port.Executions;
import eksreconciler.run.port.Notifier;
import eksreconciler.run.port.Queue;
import eksreconciler.run.port.Table;
import eksreconciler.run.port.Target;
import eksreconciler.run.port.Telemetry;
import eksreconciler.run.state.Ledger;
import eksreconciler.spec.Internal;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Every client and service that the engine uses.
 *
 *
 * @param catalogs gives a new, empty cache of lookups each time
 *
 * @param tokens gives a new random text of 33 to 126 characters each time
 *
 * @param readers runs reads in parallel, and bounds how many
 */
public record Ports(
        Planner planner,
        Settings settings,
        Eks eks,
        Supplier<Catalog> catalogs,
        Table table,
        Executions executions,
        Notifier notifier,
        Queue queue,
        Telemetry telemetry,
        InstantSource clock,
        Supplier<String> tokens,
        Executor readers) {
    public Instant now() {
        return clock.instant();
    }

    /** Opens a cluster's items, reading each when it is first asked for. */
    public Ledger open(String cluster) {
        return new Ledger(table, tokens, cluster);
    }

    /** Reads all of a cluster's state in one query. */
    public Ledger load(String cluster) {
        return open(cluster).load();
    }

    /** Applies {@code read} to every item in parallel, and keeps their order. */
    public <T, R> List<R> readAll(Collection<T> items, Function<T, R> read) {
        return Target.readAll(readers, items, read);
    }

    /** The one place that a cluster's clients come from. */
    @Internal
    public Target target(String key) {
        ClusterRef cluster = ClusterRef.ofKey(key);
        if (!cluster.local()) {
            throw new IllegalArgumentException(key + " is not in the stack's own account and Region");
        }
        return new Target(cluster, eks, catalogs, settings.installation(), readers);
    }
}
