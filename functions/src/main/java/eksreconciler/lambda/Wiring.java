package eksreconciler.lambda;

import eksreconciler.aws.AwsCatalog;
import eksreconciler.aws.Clients;
import eksreconciler.aws.DynamoTable;
import eksreconciler.aws.EksAdapter;
import eksreconciler.aws.JsonLog;
import eksreconciler.aws.SnsNotifier;
import eksreconciler.aws.SqsQueue;
import eksreconciler.aws.StepFunctions;
import eksreconciler.kind.access.AccessEntryKind;
import eksreconciler.kind.access.PodIdentityKind;
import eksreconciler.kind.addon.AddonKind;
import eksreconciler.kind.cluster.ClusterKind;
import eksreconciler.kind.nodegroup.NodegroupKind;
import eksreconciler.plan.Installation;
import eksreconciler.plan.Planner;
import eksreconciler.run.Ports;
import eksreconciler.run.Settings;
import eksreconciler.run.port.Table;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;

/** Puts the product together, for the functions and for the CLI. */
public final class Wiring {
    private static final int PARALLEL_READS = 8;

    private Wiring() {}

    public static Planner planner() {
        return new Planner(List.of(
                new ClusterKind(), new AccessEntryKind(), new PodIdentityKind(), new NodegroupKind(), new AddonKind()));
    }

    /**
     * @param stack the variables that template.yaml gives the functions. Without TABLE_NAME there is no stack, and so no
     *     record of anything
     */
    public static Ports ports(Clients clients, Map<String, String> stack, Consumer<String> log) {
        String table = stack.get("TABLE_NAME");
        InstantSource clock = InstantSource.system();
        return new Ports(
                planner(),
                settings(stack),
                new EksAdapter(clients.eks, clients.eksWrites),
                () -> new AwsCatalog(clients.eks, clients.ec2, clients.iam, clients.ssm),
                table == null ? Table.EMPTY : new DynamoTable(clients.dynamoDb, table),
                new StepFunctions(clients.sfn, stack.getOrDefault("STATE_MACHINE_ARN", "")),
                new SnsNotifier(clients.sns, stack.getOrDefault("TOPIC_ARN", "")),
                new SqsQueue(
                        clients.sqs, stack.getOrDefault("QUEUE_URL", ""), stack.getOrDefault("DEAD_LETTER_URL", "")),
                new JsonLog(log, clock, stack.getOrDefault("STACK_NAME", "")),
                clock,
                () -> UUID.randomUUID().toString(),
                Executors.newFixedThreadPool(PARALLEL_READS, Wiring::daemon));
    }

    private static Settings settings(Map<String, String> stack) {
        Installation installation = new Installation(
                stack.getOrDefault("TABLE_NAME", Installation.NONE.name()),
                List.of(stack.getOrDefault("ALLOWED_CLUSTERS", "*").split(",")),
                List.of(stack.getOrDefault("PASSABLE_ROLE_ARNS", "*").split(",")));
        Settings defaults = Settings.of(installation);
        Function<String, Optional<Integer>> number =
                name -> Optional.ofNullable(stack.get(name)).map(Integer::valueOf);
        return new Settings(
                installation,
                number.apply("RETRY_SECONDS").map(Duration::ofSeconds).orElse(defaults.retry()),
                number.apply("HAND_OVER_EVENTS").orElse(defaults.handOverEvents()),
                number.apply("SWEEP_MINUTES").map(Duration::ofMinutes).orElse(defaults.sweep()),
                stack.getOrDefault("APPLY_ROLE", ""));
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "eks-reader");
        thread.setDaemon(true);
        return thread;
    }
}
