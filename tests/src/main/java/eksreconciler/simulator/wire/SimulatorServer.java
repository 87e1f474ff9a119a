package eksreconciler.simulator.wire;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Simulator;
import eksreconciler.simulator.eks.Refusals;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A simulator on a loopback port: EKS and the control API. */
public final class SimulatorServer implements AutoCloseable {
    private static final Pattern ACCESS_KEY = Pattern.compile("Credential=([^/]+)/");

    static {
        // Headers and body are separate writes; with Nagle's algorithm each reply would wait 40 ms for an ACK.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    private final Simulator simulator;
    private final UnaryOperator<String> callerOfAccessKey;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    private SimulatorServer(Simulator simulator, UnaryOperator<String> callerOfAccessKey, HttpServer server) {
        this.simulator = simulator;
        this.callerOfAccessKey = callerOfAccessKey;
        this.server = server;
    }

    /** Port 0 takes a free one. */
    public static SimulatorServer start(Simulator simulator, int port) throws IOException {
        return start(simulator, port, accessKey -> Arns.DEFAULT_CALLER);
    }

    public static SimulatorServer start(Simulator simulator, int port, UnaryOperator<String> callerOfAccessKey)
            throws IOException {
        InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
        HttpServer http = HttpServer.create(new InetSocketAddress(loopback, port), 512);
        SimulatorServer started = new SimulatorServer(simulator, callerOfAccessKey, http);
        http.createContext("/", started::serve);
        http.setExecutor(started.threads);
        http.start();
        return started;
    }

    public URI endpoint() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    /** An IOException drops the connection, which is how a reply is lost. */
    private void serve(HttpExchange exchange) throws IOException {
        Reply reply;
        try {
            reply = answer(exchange);
        } catch (RuntimeException e) {
            System.getLogger("simulator").log(System.Logger.Level.ERROR, "The simulator failed", e);
            reply = Reply.refusal(Refusals.serverError("The simulator failed: " + e));
        }
        byte[] body = reply.bytes();
        reply.headers().forEach(exchange.getResponseHeaders()::set);
        exchange.sendResponseHeaders(reply.status(), body.length);
        try (OutputStream out = exchange.getResponseBody()) {
            out.write(body);
        }
    }

    private Reply answer(HttpExchange exchange) throws IOException {
        byte[] body = exchange.getRequestBody().readAllBytes();
        String verb = exchange.getRequestMethod();
        URI uri = exchange.getRequestURI();
        if (uri.getPath().startsWith(ControlApi.PREFIX)) {
            return ControlApi.handle(simulator, verb, uri.getPath().substring(ControlApi.PREFIX.length()), body);
        }
        Matcher key = ACCESS_KEY.matcher(
                Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), ""));
        String caller = key.find() ? callerOfAccessKey.apply(key.group(1)) : Arns.DEFAULT_CALLER;
        return RestJson.handle(simulator.eks(caller), verb, uri, body);
    }
}
