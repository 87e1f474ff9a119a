package eksreconciler.aws;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.eks.EksClient;

/** The client for writes, over real HTTP. */
class ClientsTest {
    private static final String ENDPOINT = "aws.endpointUrlEks";

    private final List<String> received = new CopyOnWriteArrayList<>();
    private volatile boolean answers;
    private HttpServer server;
    private EksClient eks;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.getRequestBody().readAllBytes();
            received.add(exchange.getRequestMethod());
            if (answers) {
                exchange.sendResponseHeaders(200, 2);
                exchange.getResponseBody().write("{}".getBytes(StandardCharsets.UTF_8));
            }
            exchange.close();
        });
        server.start();
        String url = "http://127.0.0.1:" + server.getAddress().getPort();
        System.setProperty(ENDPOINT, url);
        eks = new Clients(
                        Region.US_EAST_1,
                        StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")),
                        null)
                .eksWrites.get();
        assertThat(eks.serviceClientConfiguration().endpointOverride().map(Object::toString))
                .contains(url);
    }

    @AfterEach
    void stop() {
        System.clearProperty(ENDPOINT);
        server.stop(0);
    }

    static Stream<Named<Consumer<EksClient>>> writes() {
        return Stream.of(
                named(
                        "DeleteNodegroup",
                        eks -> eks.deleteNodegroup(call -> call.clusterName("a").nodegroupName("b"))),
                named(
                        "UntagResource",
                        eks -> eks.untagResource(call -> call.resourceArn("a").tagKeys("b"))),
                named(
                        "UpdateAddon",
                        eks -> eks.updateAddon(call -> call.clusterName("a").addonName("b"))));
    }

    @ParameterizedTest
    @MethodSource("writes")
    void aWriteWhoseConnectionClosesUnansweredIsNotSentAgain(Consumer<EksClient> write) {
        assertThatThrownBy(() -> write.accept(eks)).isInstanceOf(SdkClientException.class);

        assertThat(received).hasSize(1);
    }

    @ParameterizedTest
    @MethodSource("writes")
    void norIsOneOnAConnectionThatWasKeptAlive(Consumer<EksClient> write) {
        answers = true;
        write.accept(eks);
        answers = false;

        assertThatThrownBy(() -> write.accept(eks)).isInstanceOf(SdkClientException.class);

        assertThat(received).hasSize(2);
    }
}
