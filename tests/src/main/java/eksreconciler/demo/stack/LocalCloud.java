package eksreconciler.demo.stack;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.simulator.Control;
import eksreconciler.simulator.wire.SimulatorClient;
import eksreconciler.spec.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * LocalStack, the simulator and the deployed stack, in a run folder of their own. The sweep is switched off, so that only
 * an event can explain a repair.
 */
public final class LocalCloud implements AutoCloseable {
    private final Launch launch;
    private final Shell shell;
    private final Aws aws;
    private final Control simulator;
    private final Deployment deployment;
    private final Inbox notifications;

    private LocalCloud(Launch launch, Shell bare) {
        this.launch = launch;
        Map<String, String> variables = launch.up();
        shell = bare.without("(?i).*_proxy").with(variables);
        URI eks = URI.create(Objects.requireNonNull(variables.get("AWS_ENDPOINT_URL_EKS")));
        aws = Aws.at(URI.create(Objects.requireNonNull(variables.get("AWS_ENDPOINT_URL"))), eks);
        simulator = SimulatorClient.connect(eks);
        deployment = new Deployment(aws, "eks-reconciler");
        deployment.disableRule("Sweep");
        notifications = Inbox.subscribedTo(aws, deployment.output("TopicArn"));
    }

    public static LocalCloud start(Path folder) throws IOException {
        Files.createDirectories(folder);
        Shell bare = Shell.withoutAws(folder).with(Map.of("EKSR_LOCAL_DIR", folder.toString()));
        Launch launch = new Launch(bare);
        try {
            return new LocalCloud(launch, bare);
        } catch (RuntimeException e) {
            launch.close();
            throw e;
        }
    }

    /** Updates the stack. Each parameter is {@code NAME=VALUE}. */
    public void update(String... parameters) {
        launch.up(parameters);
    }

    /** In the run folder, and pointed at this stack. */
    public Shell shell() {
        return shell;
    }

    public Aws aws() {
        return aws;
    }

    public Control simulator() {
        return simulator;
    }

    public Deployment deployment() {
        return deployment;
    }

    /** What the topic has published about one cluster so far. */
    public List<JsonNode> notifications(String cluster) {
        return notifications.received().stream()
                .map(body -> Json.read(body, JsonNode.class))
                .filter(message -> message.path("cluster").asText().equals(cluster))
                .toList();
    }

    /** Returns the text that a mail would have. */
    public String awaitNotification(String cluster, String event) {
        return Wait.forValue(
                "the topic says '" + event + "' of " + cluster,
                () -> notifications(cluster).stream()
                        .filter(message -> message.path("event").asText().equals(event))
                        .map(message -> message.path("text").asText())
                        .findFirst());
    }

    @Override
    public void close() {
        launch.close();
    }
}
