package eksreconciler.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A child process with an environment of its own, and its output in a file. */
final class Command {
    private static final Duration PATIENCE = Duration.ofMinutes(15);
    private static final Duration SAMPLE = Duration.ofMillis(25);

    record Exit(int code, Instant at, Duration wall, Path log) {
        Exit orThrow() {
            if (code != 0) {
                throw new IllegalStateException("A command exited with " + code + ". See " + log);
            }
            return this;
        }
    }

    /** {@code peakRss} is the highest sum over the processes that were alive together. */
    record Usage(Exit exit, Duration cpu, long peakRss) {}

    private final Process process;
    private final Path log;
    private final Instant started = Instant.now();
    private final CompletableFuture<Instant> ended;

    Command(List<String> arguments, Map<String, String> environment, Path folder) {
        try {
            Files.createDirectories(folder);
            log = Files.createTempFile(folder, started.toEpochMilli() + "-", ".log");
            ProcessBuilder builder = new ProcessBuilder(arguments)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile());
            builder.environment().clear();
            builder.environment().putAll(environment);
            process = builder.start();
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        ended = process.onExit().thenApply(any -> Instant.now());
    }

    Exit await() {
        Instant at = ended.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
        return new Exit(process.exitValue(), at, Duration.between(started, at), log);
    }

    /** The CPU time is right only while no other command ends. */
    static Usage measure(Supplier<Command> start) {
        Duration before = Proc.childrenCpu();
        Command command = start.get();
        long peak = 0;
        while (command.running()) {
            peak = Math.max(
                    peak,
                    command.tree().mapToLong(each -> Proc.peakRss(each.pid())).sum());
            LockSupport.parkNanos(SAMPLE.toNanos());
        }
        return new Usage(command.await(), Proc.childrenCpu().minus(before), peak);
    }

    boolean running() {
        return process.isAlive();
    }

    /** As a cancelled CI job does: the process may clean up. */
    void terminate() {
        process.destroy();
    }

    /** As a lost machine does. */
    void kill() {
        tree().toList().forEach(ProcessHandle::destroyForcibly);
    }

    static void until(String what, BooleanSupplier condition) {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!condition.getAsBoolean()) {
            if (Instant.now().isAfter(deadline)) {
                throw new IllegalStateException("Gave up waiting for " + what);
            }
            LockSupport.parkNanos(Duration.ofMillis(400).toNanos());
        }
    }

    private Stream<ProcessHandle> tree() {
        return Stream.concat(Stream.of(process.toHandle()), process.descendants());
    }
}
