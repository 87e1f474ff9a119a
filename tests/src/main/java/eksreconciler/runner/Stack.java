package eksreconciler.runner;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.aws.AwsCatalog;
import eksreconciler.aws.EksAdapter;
import eksreconciler.aws.JsonLog;
import eksreconciler.lambda.Wiring;
import eksreconciler.plan.Installation;
import eksreconciler.plan.Planner;
import eksreconciler.run.Ports;
import eksreconciler.run.Settings;
import eksreconciler.run.result.Result;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Simulator;
import eksreconciler.spec.Json;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.services.eks.EksClient;

/**
 * The deployed stack in one thread, on a virtual clock: the shipped definition, the real handlers and the simulator. The
 * same seed gives the same run. Events and the sweep are off until they are asked for.
 */
public final class Stack {
    public static final Installation INSTALLATION = new Installation("reconciler-table", List.of("*"), List.of("*"));
    public static final String SCHEDULED_EVENT =
            "{\"source\": \"aws.events\", \"detail-type\": \"Scheduled Event\", \"detail\": {}}";
    private static final Duration LONGEST_RUN = Duration.ofHours(8);
    private static final Planner PLANNER = Wiring.planner();

    public record Notification(Instant at, String subject, String text, JsonNode json) {
        /** Such as "failed" or "drift left". */
        public String event() {
            return json.path("event").asText();
        }
    }

    public final Scheduler scheduler;
    public final Simulator simulator;
    public final MemoryTable table = new MemoryTable();
    public final Functions functions;
    public final Workflow workflow;
    public final MemoryQueue queue;
    public final List<Notification> notifications = new ArrayList<>();
    /** The functions' output: logs and metrics, one JSON object a line. */
    public final List<String> log = new ArrayList<>();

    private final Random random;
    private final Map<List<?>, EksClient> sdkClients = new HashMap<>();
    private Settings settings = new Settings(
            INSTALLATION,
            Settings.of(INSTALLATION).retry(),
            Settings.of(INSTALLATION).handOverEvents(),
            Settings.of(INSTALLATION).sweep(),
            Functions.Name.APPLY.role());
    private Consumer<String> events = event -> {};
    private boolean overTheWire;
    private int started;

    @SuppressWarnings("NullAway") // the parts refer to each other, and none is used before this returns
    public Stack(long seed) {
        random = new Random(seed);
        scheduler = new Scheduler(seed);
        simulator = new Simulator(scheduler, seed);
        functions = new Functions(scheduler, name -> ports(name.caller()));
        workflow = new Workflow(scheduler, () -> functions, event -> events.accept(event));
        queue = new MemoryQueue(scheduler, () -> functions);
        simulator.onEvent(event -> events.accept(event.toJson()));
    }

    /** Whether EKS calls go through the real SDK and JSON, with its retries. That is truer, and some hundred times slower. */
    public void overTheWire(boolean wire) {
        overTheWire = wire;
    }

    public Settings settings() {
        return settings;
    }

    /** As a stack update does, this replaces the warm functions. */
    public void configure(Settings next) {
        settings = next;
        functions.restart();
    }

    /** Turns on the EventBridge rules. */
    public void deliverEvents() {
        routeEvents(queue::send);
        scheduler.every(Duration.ofSeconds(5), simulator::tick);
    }

    /** Gives each event to {@code route}, which may lose, repeat or delay it on its way to {@link #queue}. */
    public void routeEvents(Consumer<String> route) {
        events = route;
    }

    public void scheduleSweeps() {
        scheduler.every(settings.sweep(), () -> queue.send(SCHEDULED_EVENT));
    }

    /** One sweep, and whatever it starts, to the end. */
    public void sweep() {
        queue.send(SCHEDULED_EVENT);
        scheduler.runFor(settings.sweep());
        awaitIdle();
    }

    /** Starts an execution as a person does. The input is JSON text, or a value to write as JSON. */
    public Execution start(Object input) {
        String name = "person-" + ++started;
        workflow.start(name, input instanceof String text ? text : Json.write(input));
        return workflow.find(name).orElseThrow();
    }

    /** Runs the execution to its end, through any hand-overs. */
    public Result await(Execution execution) {
        until(() -> !workflow.latest(execution).running());
        Execution last = workflow.latest(execution);
        return last.result()
                .orElseThrow(() -> new AssertionError(
                        last.name() + " ended " + last.status() + " with no result: " + last.taskErrors(),
                        functions.exceptions().isEmpty()
                                ? null
                                : functions
                                        .exceptions()
                                        .get(functions.exceptions().size() - 1)));
    }

    public void awaitIdle() {
        until(() -> workflow.all().stream().noneMatch(Execution::running));
    }

    public void until(BooleanSupplier condition) {
        until(condition, LONGEST_RUN);
    }

    public void until(BooleanSupplier condition, Duration limit) {
        if (!scheduler.runUntil(condition, limit)) {
            throw new AssertionError("Still waiting at " + scheduler.instant());
        }
    }

    /** What a caller with these credentials would work through, as the CLI does. Nothing intercepts it. */
    public Ports ports(String caller) {
        Supplier<EksClient> reads = () -> eks(caller, 6);
        return new Ports(
                PLANNER,
                settings,
                new EksAdapter(reads, () -> eks(caller, 1)),
                () -> new AwsCatalog(
                        reads, () -> simulator.ec2(caller), () -> simulator.iam(caller), () -> simulator.ssm(caller)),
                table,
                workflow,
                this::notified,
                queue,
                new JsonLog(log::add, scheduler, "eks-reconciler"),
                scheduler,
                () -> new UUID(random.nextLong(), random.nextLong()).toString(),
                Runnable::run);
    }

    private void notified(String subject, String text, String json) {
        Execution.within(99, subject.length(), "A notification's subject");
        Execution.within(
                256 * 1024,
                Json.write(List.of(subject, text, json)).getBytes(StandardCharsets.UTF_8).length,
                "A notification");
        notifications.add(new Notification(scheduler.instant(), subject, text, Json.read(json, JsonNode.class)));
    }

    private EksClient eks(String caller, int attempts) {
        return sdkClients.computeIfAbsent(
                List.of(caller, attempts, overTheWire),
                any -> !overTheWire
                        ? simulator.eks(caller)
                        : EksClient.builder()
                                .region(Region.of(Arns.REGION))
                                .endpointOverride(URI.create("http://127.0.0.1"))
                                .credentialsProvider(
                                        StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")))
                                .httpClient(simulator.httpClient(caller))
                                .overrideConfiguration(configuration ->
                                        configuration.retryStrategy(AwsRetryStrategy.standardRetryStrategy().toBuilder()
                                                .maxAttempts(attempts)
                                                .circuitBreakerEnabled(false)
                                                .backoffStrategy(BackoffStrategy.retryImmediately())
                                                .throttlingBackoffStrategy(BackoffStrategy.retryImmediately())
                                                .build()))
                                .build());
    }
}
