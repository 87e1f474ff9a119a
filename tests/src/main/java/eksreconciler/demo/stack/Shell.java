package eksreconciler.demo.stack;

import eksreconciler.runner.Checkout;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A folder and an environment in which to run commands. */
public record Shell(Path folder, Map<String, String> environment) {
    /** Enough for a first build, with its downloads. */
    private static final Duration LIMIT = Duration.ofMinutes(20);

    /** Ours, less all that could lead a tool to a real account. */
    public static Shell withoutAws(Path folder) {
        return new Shell(folder, System.getenv())
                .without("AWS_.*|EKSR_LOCAL_.*")
                .with(Map.of(
                        "AWS_CONFIG_FILE", "/dev/null",
                        "AWS_SHARED_CREDENTIALS_FILE", "/dev/null",
                        "AWS_EC2_METADATA_DISABLED", "true",
                        "SAM_CLI_TELEMETRY", "0"));
    }

    public Shell in(Path other) {
        return new Shell(other, environment);
    }

    public Shell with(Map<String, String> variables) {
        Map<String, String> changed = new HashMap<>(environment);
        changed.putAll(variables);
        return new Shell(folder, changed);
    }

    public Shell without(String namePattern) {
        Map<String, String> changed = new HashMap<>(environment);
        changed.keySet().removeIf(name -> name.matches(namePattern));
        return new Shell(folder, changed);
    }

    public Output eksr(String... arguments) {
        return startEksr(arguments).await();
    }

    public Job startEksr(String... arguments) {
        return start(Checkout.root().resolve("eksr"), arguments);
    }

    public Output run(Object program, String... arguments) {
        return start(program, arguments).await();
    }

    public Job start(Object program, String... arguments) {
        try {
            Path stdout = Files.createTempFile("eksr", ".out");
            Path stderr = Files.createTempFile("eksr", ".err");
            return new Job(
                    prepare(program, arguments)
                            .redirectInput(new File("/dev/null"))
                            .redirectOutput(stdout.toFile())
                            .redirectError(stderr.toFile())
                            .start(),
                    stdout,
                    stderr);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    ProcessBuilder prepare(Object program, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(Stream.of(program.toString()), Stream.of(arguments))
                        .toList())
                .directory(folder.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        return builder;
    }

    /** A command under way. */
    public record Job(Process process, Path stdout, Path stderr) {
        public Output await() {
            try {
                if (!process.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS)) {
                    throw new IllegalStateException("A command did not end:\n" + Files.readString(stderr));
                }
                return new Output(process.exitValue(), Files.readString(stdout), Files.readString(stderr));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException("Interrupted", e);
            } finally {
                process.destroy();
                stdout.toFile().delete();
                stderr.toFile().delete();
            }
        }
    }
}
