package eksreconciler.cli.backend;

import eksreconciler.aws.Clients;
import eksreconciler.lambda.Wiring;
import eksreconciler.run.Ports;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.cloudformation.CloudFormationClient;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.utils.Lazy;

/** Connects in the background, so that a command can read its file while the SDK loads and the stack is looked up. */
public final class AwsBackend implements Backend {
    private static final Duration STS_PATIENCE = Duration.ofSeconds(5);
    private static final Executor BACKGROUND = work -> {
        Thread thread = new Thread(work, "connect");
        thread.setDaemon(true);
        thread.start();
    };

    private final CompletableFuture<SignIn> signIn;
    private final CompletableFuture<Clients> clients;
    private final CompletableFuture<Map<String, String>> stack;
    private final Lazy<Ports> ports;

    public AwsBackend(Target target) {
        signIn = CompletableFuture.supplyAsync(() -> new SignIn(target), BACKGROUND);
        clients = signIn.thenApplyAsync(
                found -> new Clients(found.region(), found.credentials(), target.profile()), BACKGROUND);
        stack = clients.thenApplyAsync(
                made -> target.stackless()
                        ? Map.of()
                        : Stacks.variables(made.build(CloudFormationClient.builder()), target.stack(), region()),
                BACKGROUND);
        ports = new Lazy<>(() -> Wiring.ports(clients.join(), stack.join(), line -> {}));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The command meets any failure again when it needs the client.
    public void warmUp() {
        clients.thenApplyAsync(made -> made.eks.get(), BACKGROUND);
    }

    @Override
    public String region() {
        return signIn.join().region().id();
    }

    @Override
    public boolean deployed() {
        return !stack.join().isEmpty();
    }

    @Override
    public Ports ports() {
        return ports.getValue();
    }

    @Override
    public EksClient eks() {
        return clients.join().eks.get();
    }

    @Override
    public Workflow workflow() {
        return new SfnWorkflow(
                clients.join().sfn.get(), Objects.requireNonNull(stack.join().get("STATE_MACHINE_ARN")));
    }

    @Override
    public Optional<String> caller() {
        try (StsClient sts = clients.join().build(StsClient.builder())) {
            return Optional.of(sts.getCallerIdentity(
                            request -> request.overrideConfiguration(call -> call.apiCallTimeout(STS_PATIENCE)))
                    .arn());
        } catch (SdkException e) {
            // The name only labels the history, and a network may well have no route to STS.
            return Optional.empty();
        }
    }
}
