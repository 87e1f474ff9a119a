package eksreconciler.run.port;

import eksreconciler.plan.Installation;
import eksreconciler.plan.live.Catalog;
import eksreconciler.spec.Internal;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A cluster with the clients that reach it.
 *
 * @param catalogs gives a new, empty cache of lookups in EKS, EC2, IAM and SSM each time
 */
@Internal
public record Target(
        ClusterRef cluster, Eks eks, Supplier<Catalog> catalogs, Installation installation, Executor readers) {
    /** The cluster's name in EKS. */
    public String name() {
        return cluster.name();
    }

    public <T, R> List<R> readAll(Collection<T> items, Function<T, R> read) {
        return readAll(readers, items, read);
    }

    /** Applies {@code read} to every item in parallel, and keeps their order. */
    public static <T, R> List<R> readAll(Executor readers, Collection<T> items, Function<T, R> read) {
        List<CompletableFuture<R>> pending = items.stream()
                .map(item -> CompletableFuture.supplyAsync(() -> read.apply(item), readers))
                .toList();
        try {
            return pending.stream().map(CompletableFuture::join).toList();
        } catch (CompletionException e) {
            pending.forEach(future -> future.cancel(false));
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
