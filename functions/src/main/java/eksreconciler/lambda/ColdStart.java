package eksreconciler.lambda;

import eksreconciler.aws.Clients;
import eksreconciler.run.Ports;
import eksreconciler.spec.Json;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;

/** Wires a function, and loads during its initialisation what its first invocation is sure to need. Nearly all of a cold start is loading classes, so the SDK and Jackson load in parallel. Nothing here calls AWS. */
final class ColdStart {
    private static final Executor ASIDE = work -> new Thread(work, "cold-start").start();

    private ColdStart() {}

    /** {@code eks} picks the EKS client that this function uses. */
    static Ports ports(Function<Clients, Supplier<?>> eks, Class<?>... jsonTypes) {
        CompletableFuture<Clients> clients =
                CompletableFuture.supplyAsync(() -> Clients.inLambda(System.getenv("AWS_REGION")), ASIDE);
        CompletableFuture<Void> built = CompletableFuture.allOf(
                clients.thenApplyAsync(all -> all.dynamoDb.get(), ASIDE),
                clients.thenApplyAsync(all -> eks.apply(all).get(), ASIDE));
        for (Class<?> type : jsonTypes) {
            Json.MAPPER.readerFor(type);
            Json.MAPPER.writerFor(type);
        }
        Ports ports = Wiring.ports(clients.join(), System.getenv(), System.out::println);
        built.join();
        return ports;
    }
}
