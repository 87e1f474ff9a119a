package eksreconciler.simulator.wire;

import eksreconciler.simulator.Control;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Controls a simulator in another process. A command that it refuses throws IllegalArgumentException. */
public final class SimulatorClient {
    private final URI endpoint;
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private SimulatorClient(URI endpoint) {
        this.endpoint = endpoint;
    }

    public static Control connect(URI endpoint) {
        SimulatorClient client = new SimulatorClient(endpoint);
        return (Control) Proxy.newProxyInstance(
                Control.class.getClassLoader(),
                new Class<?>[] {Control.class},
                (proxy, method, arguments) -> method.getDeclaringClass() == Object.class
                        ? method.invoke(client, arguments)
                        : client.send(method, arguments == null ? List.of() : Arrays.asList(arguments)));
    }

    private @Nullable Object send(Method method, List<Object> arguments) throws InterruptedException {
        try {
            HttpRequest request = HttpRequest.newBuilder(endpoint.resolve(ControlApi.PREFIX + method.getName()))
                    .timeout(Duration.ofMinutes(1))
                    .POST(HttpRequest.BodyPublishers.ofString(ControlApi.JSON.writeValueAsString(arguments)))
                    .build();
            HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
            if (response.statusCode() != 200) {
                throw new IllegalArgumentException(ControlApi.JSON
                        .readTree(response.body())
                        .path("message")
                        .asText());
            }
            return method.getReturnType() == void.class
                    ? null
                    : ControlApi.JSON.readValue(
                            response.body(), ControlApi.JSON.constructType(method.getGenericReturnType()));
        } catch (IOException e) {
            throw new UncheckedIOException("No simulator answers at " + endpoint, e);
        }
    }
}
