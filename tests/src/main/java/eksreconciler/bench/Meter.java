package eksreconciler.bench;

import com.sun.management.ThreadMXBean;
import eksreconciler.aws.DynamoTable;
import eksreconciler.run.port.Table;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.runner.Execution;
import eksreconciler.runner.Stack;
import eksreconciler.simulator.Call;
import eksreconciler.simulator.Simulator;
import eksreconciler.spec.Json;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;

/** An in-process stack, and what a stretch of work on it uses. */
final class Meter {
    static final String CLUSTER = "prod";
    private static final ThreadMXBean THREAD = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    /**
     * CPU time and allocation include the simulator's.
     *
     * @param stepBytes the most that one invocation allocated, which bounds the memory that it needs
     */
    record Reading(
            Duration virtual,
            Duration cpu,
            long allocatedBytes,
            long stepBytes,
            List<Call> calls,
            long itemBytes,
            long payloadBytes,
            long historyEvents,
            long executions) {}

    final Stack stack = new Stack(1);
    final Simulator eks = stack.simulator;

    private long itemBytes;
    private long payloadBytes;
    private long stepBytes;
    private long allocated;

    Meter() {
        stack.table.onCommit(writes -> writes.stream()
                .filter(Table.Put.class::isInstance)
                .map(Table.Put.class::cast)
                .forEach(put -> itemBytes = Math.max(itemBytes, bytes(put.partition(), put.item()))));
        stack.functions.intercept((site, call) -> {
            payloadBytes = Math.max(payloadBytes, site.payload().length());
            return call.get();
        });
    }

    /** As DynamoDB counts them. */
    static long bytes(String partition, Table.Item item) {
        return DynamoTable.attributes(partition, item).entrySet().stream()
                .mapToLong(attribute -> attribute.getKey().length() + bytes(attribute.getValue()))
                .sum();
    }

    private static long bytes(AttributeValue value) {
        return value.b() != null
                ? value.b().asByteBuffer().remaining()
                : Objects.requireNonNullElse(value.s(), value.n()).getBytes(StandardCharsets.UTF_8).length;
    }

    void seed(String cluster, String version) {
        eks.seedCluster(cluster, version, AuthenticationMode.API_AND_CONFIG_MAP);
    }

    Reading converge(String cluster, DesiredCluster wanted) {
        eks.clearJournal();
        Execution first = stack.start(Map.of("spec", wanted.spec(cluster)));
        Reading reading = until(() -> stack.workflow.all().stream().noneMatch(Execution::running));
        Result result = stack.await(first);
        if (result.outcome() != Outcome.CONVERGED) {
            throw new IllegalStateException("The run did not converge: " + result.text());
        }
        return reading;
    }

    Reading until(BooleanSupplier done) {
        Instant start = stack.scheduler.instant();
        List<Execution> earlier = stack.workflow.all().stream()
                .filter(execution -> !execution.running())
                .toList();
        itemBytes = 0;
        payloadBytes = 0;
        stepBytes = 0;
        allocated = THREAD.getCurrentThreadAllocatedBytes();
        long firstAllocated = allocated;
        long cpu = THREAD.getCurrentThreadCpuTime();
        stack.until(
                () -> {
                    long now = THREAD.getCurrentThreadAllocatedBytes();
                    stepBytes = Math.max(stepBytes, now - allocated);
                    allocated = now;
                    return done.getAsBoolean();
                },
                Duration.ofDays(30));
        Duration used = Duration.ofNanos(THREAD.getCurrentThreadCpuTime() - cpu);
        List<Execution> executions =
                stack.workflow.all().stream().skip(earlier.size()).toList();
        return new Reading(
                Duration.between(start, stack.scheduler.instant()),
                used,
                allocated - firstAllocated,
                stepBytes,
                eks.journal().stream()
                        .filter(call -> call.service().equals("eks"))
                        .toList(),
                itemBytes,
                Math.max(
                        payloadBytes,
                        executions.stream()
                                .flatMap(each -> each.result().stream())
                                .mapToLong(result -> Json.write(result).length())
                                .max()
                                .orElse(0)),
                executions.stream().mapToLong(Execution::historyEvents).max().orElse(0),
                executions.size());
    }
}
