package eksreconciler.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Serves one function's invocations. AWS's own runtime client does this too, but only on Linux.
 *
 * <p>A request is a line on stdin: {@code REQUEST_ID FUNCTION_ARN DEADLINE_MILLIS BASE64}. A reply is a line among
 * the function's output, which keeps the two in order: the marker given as the only argument, then {@code success} or
 * {@code error}, a space and base64. The first reply is for initialisation.
 */
public final class Launcher {
    private final PrintStream output = System.out;
    private final BlockingQueue<String> requests = new LinkedBlockingQueue<>();
    private final String marker;

    private Launcher(String marker) {
        this.marker = marker;
    }

    public static void main(String[] arguments) throws InterruptedException {
        new Launcher(arguments[0]).run();
    }

    private void run() throws InterruptedException {
        Thread reader = new Thread(this::readRequests, "requests");
        reader.setDaemon(true);
        reader.start();
        RequestStreamHandler handler;
        try {
            handler = Handlers.load(Invocation.variable("_HANDLER"));
        } catch (Throwable failure) {
            fail(failure instanceof InvocationTargetException e ? e.getTargetException() : failure);
            return;
        }
        reply("success", new byte[0]);
        while (true) {
            serve(handler, requests.take().split(" ", -1));
        }
    }

    /** Stdin closes when LocalStack dies, however it dies, and this JVM follows even in mid-request. */
    private void readRequests() {
        try {
            new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(requests::add);
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private void serve(RequestStreamHandler handler, String[] request) {
        ByteArrayOutputStream response = new ByteArrayOutputStream();
        try {
            handler.handleRequest(
                    new ByteArrayInputStream(Base64.getDecoder().decode(request[3])),
                    response,
                    new Invocation(request[0], request[1], Long.parseLong(request[2])));
            reply("success", response.toByteArray());
        } catch (Throwable failure) {
            fail(failure);
        }
    }

    private void fail(Throwable failure) {
        failure.printStackTrace(output);
        String type = failure.getClass().getName();
        Map<String, Object> error = Map.of(
                "errorType", type,
                "errorMessage", Objects.requireNonNullElse(failure.getMessage(), type),
                "stackTrace",
                        Arrays.stream(failure.getStackTrace())
                                .map(String::valueOf)
                                .toList());
        reply("error", Handlers.json(error));
    }

    private void reply(String status, byte[] payload) {
        output.println(marker + status + " " + Base64.getEncoder().encodeToString(payload));
        output.flush();
    }
}
