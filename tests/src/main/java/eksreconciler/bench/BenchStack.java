package eksreconciler.bench;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.runner.Checkout;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Control;
import eksreconciler.simulator.wire.SimulatorClient;
import eksreconciler.spec.Json;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.sfn.SfnClient;
import software.amazon.awssdk.services.sfn.model.ExecutionListItem;
import software.amazon.awssdk.services.sfn.model.ExecutionStatus;
import software.amazon.awssdk.utils.Lazy;

/** A local stack of the benchmark's own, with clients for it. */
final class BenchStack {
    static final String LAUNCHER = Checkout.root().resolve("eksr").toString();
    static final Path HOME = Checkout.root().resolve(".local/bench");
    static final Path RUN = HOME.resolve("run");
    static final Path WORK = HOME.resolve("work");

    /** For the tools: nothing of the caller's but where programs are, so they can reach only this stack. */
    final Map<String, String> environment;

    final Control simulator;
    final EksClient eks;
    final Ec2Client ec2;
    final SfnClient sfn;
    final String stateMachine;

    private final AtomicInteger names = new AtomicInteger();
    private final Lazy<TofuInstallation> tofu;

    BenchStack(Map<String, String> aws) {
        environment = new HashMap<>(System.getenv());
        environment.keySet().retainAll(Set.of("PATH", "JAVA_HOME", "MVN"));
        environment.put("HOME", WORK.toString());
        environment.putAll(aws);
        tofu = new Lazy<>(() -> new TofuInstallation(environment));
        simulator = SimulatorClient.connect(URI.create(eksUrl()));
        eks = client(EksClient.builder(), eksUrl());
        ec2 = client(Ec2Client.builder(), awsUrl());
        sfn = client(SfnClient.builder(), awsUrl());
        stateMachine = sfn.listStateMachines().stateMachines().get(0).stateMachineArn();
    }

    /** The stack stops with this JVM. No sweep runs during a measurement. */
    static BenchStack start() {
        local("down");
        Disk.remove(WORK);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            ProcessHandle.current().descendants().toList().forEach(ProcessHandle::destroy);
            local("down");
        }));
        local("up", "--parameter", "SweepMinutes=60");
        return new BenchStack(Json.MAPPER.convertValue(
                Json.read(Disk.read(local("env", "--json").log()), JsonNode.class), new TypeReference<>() {}));
    }

    private static Command.Exit local(String... arguments) {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.keySet().removeIf(name -> name.startsWith("AWS_"));
        environment.put("EKSR_LOCAL_DIR", RUN.toString());
        return new Command(
                        Stream.concat(Stream.of(LAUNCHER, "local"), Stream.of(arguments))
                                .toList(),
                        environment,
                        WORK)
                .await()
                .orThrow();
    }

    TofuInstallation tofu() {
        return tofu.getValue();
    }

    String awsUrl() {
        return Objects.requireNonNull(environment.get("AWS_ENDPOINT_URL"));
    }

    String eksUrl() {
        return Objects.requireNonNull(environment.get("AWS_ENDPOINT_URL_EKS"));
    }

    String uniqueName(String purpose) {
        return purpose + "-" + ProcessHandle.current().pid() + "-" + names.incrementAndGet();
    }

    List<ExecutionListItem> executions(String cluster) {
        return sfn.listExecutionsPaginator(request -> request.stateMachineArn(stateMachine)).executions().stream()
                .filter(execution -> execution.name().startsWith(cluster + "-"))
                .toList();
    }

    void stopExecutions(String cluster) {
        executions(cluster).stream()
                .filter(execution -> execution.status() == ExecutionStatus.RUNNING)
                .forEach(execution -> sfn.stopExecution(request -> request.executionArn(execution.executionArn())));
    }

    <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C client(B builder, String url) {
        return builder.endpointOverride(URI.create(url))
                .region(Region.of(Arns.REGION))
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")))
                .httpClientBuilder(UrlConnectionHttpClient.builder())
                .build();
    }
}
