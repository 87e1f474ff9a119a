package eksreconciler.bench;

import eksreconciler.spec.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.sfn.model.ExecutionStatus;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/** The local stack's functions: their JVMs, what their invocations took, and the queue that feeds the Trigger. */
final class Lambdas {
    static final List<String> NAMES = List.of("Trigger", "Reconcile", "Apply");
    private static final Path FOLDER = BenchStack.RUN.resolve("eksr-functions");

    record Invocation(
            String function,
            long pid,
            long durationMs,
            @Nullable Long initDurationMs) {
        boolean of(String name) {
            return function.contains(name);
        }

        Duration init() {
            return Duration.ofMillis(Objects.requireNonNullElse(initDurationMs, 0L));
        }

        Duration total() {
            return init().plusMillis(durationMs);
        }
    }

    private final BenchStack bed;
    private final SqsClient sqs;
    private final String queue;
    private final Map<String, Long> peaks = new HashMap<>();

    Lambdas(BenchStack bed) {
        this.bed = bed;
        sqs = bed.client(SqsClient.builder(), bed.awsUrl());
        queue = sqs.listQueues().queueUrls().stream()
                .filter(url -> url.contains("-Queue-"))
                .findFirst()
                .orElseThrow();
    }

    void send(String message) {
        sqs.sendMessage(request -> request.queueUrl(queue).messageBody(message));
    }

    /** Until no message is waiting or being served, and no execution runs. */
    void awaitQuiet() {
        await(
                QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES,
                QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE);
    }

    /** As {@link #awaitQuiet}, and until no delayed drift check is still to come. */
    void awaitDrained() {
        await(
                QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES,
                QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE,
                QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_DELAYED);
    }

    /** The invocations that end while {@code work} runs. */
    List<Invocation> during(Runnable work) {
        int before = invocations().size();
        work.run();
        return invocations().stream().skip(before).toList();
    }

    /** Ends every function's JVM, so that the next invocations are cold. */
    void cool() {
        List<ProcessHandle> jvms = notePeaks();
        jvms.forEach(ProcessHandle::destroyForcibly);
        Command.until("the functions to end", () -> jvms.stream().noneMatch(ProcessHandle::isAlive));
    }

    long peakRss(String name) {
        notePeaks();
        return peaks.getOrDefault(name, 0L);
    }

    private List<ProcessHandle> notePeaks() {
        List<ProcessHandle> alive = new ArrayList<>();
        for (String name : NAMES) {
            invocations().stream()
                    .filter(invocation -> invocation.of(name))
                    .map(Invocation::pid)
                    .distinct()
                    .filter(pid -> Files.exists(FOLDER.resolve("jvms/" + pid + ".json")))
                    .forEach(pid -> {
                        peaks.merge(name, Proc.peakRss(pid), Math::max);
                        ProcessHandle.of(pid).ifPresent(alive::add);
                    });
        }
        return alive;
    }

    private void await(QueueAttributeName... counts) {
        Command.until(
                "the stack to go quiet",
                () -> sqs
                                .getQueueAttributes(
                                        request -> request.queueUrl(queue).attributeNames(counts))
                                .attributes()
                                .values()
                                .stream()
                                .allMatch("0"::equals)
                        && bed.sfn
                                .listExecutions(request -> request.stateMachineArn(bed.stateMachine)
                                        .statusFilter(ExecutionStatus.RUNNING))
                                .executions()
                                .isEmpty());
    }

    private static List<Invocation> invocations() {
        Path file = FOLDER.resolve("invocations.jsonl");
        return Files.exists(file)
                ? Disk.read(file)
                        .lines()
                        .map(line -> Json.read(line, Invocation.class))
                        .toList()
                : List.of();
    }
}
