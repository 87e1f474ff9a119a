package eksreconciler.demo.stack;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.runner.Checkout;
import eksreconciler.spec.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs {@code eksr local} for one run folder, and stops that stack however this JVM ends. */
final class Launch implements AutoCloseable {
    /** Its input closes when this JVM dies, even by SIGKILL, which no shutdown hook survives. */
    private static final String GUARD = "trap '' INT TERM HUP; read -r _; exec \"$0\" local down";

    private final Path eksr = Checkout.root().resolve("eksr");
    private final Shell shell;
    private final Process guard;
    private @Nullable Process up;
    private boolean closed;

    Launch(Shell shell) throws IOException {
        this.shell = shell;
        guard = shell.prepare("/bin/sh", "-c", GUARD, eksr.toString())
                .redirectOutput(Redirect.DISCARD)
                .redirectError(
                        Redirect.appendTo(shell.folder().resolve("down.log").toFile()))
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** Returns the variables that point a tool at the stack. */
    Map<String, String> up(String... parameters) {
        JsonNode answer = Json.read(start(parameters).await().orFail().stdout(), JsonNode.class);
        return answer.path("environment").properties().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, variable -> variable.getValue().asText()));
    }

    private synchronized Shell.Job start(String... parameters) {
        if (closed) {
            throw new IllegalStateException("The local stack was stopped");
        }
        Shell.Job job = shell.start(
                eksr,
                Stream.concat(
                                Stream.of("local", "up", "--json"),
                                Stream.of(parameters).map("--parameter="::concat))
                        .toArray(String[]::new));
        up = job.process();
        return job;
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (up != null) {
            up.destroy();
            up.onExit().join();
        }
        try {
            guard.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (guard.onExit().join().exitValue() != 0) {
            throw new IllegalStateException("The local stack may still be running. See "
                    + shell.folder().resolve("down.log"));
        }
    }
}
