package eksreconciler.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import eksreconciler.simulator.eks.SimulatedEks;
import eksreconciler.simulator.wire.SimulatorClient;
import eksreconciler.simulator.wire.SimulatorServer;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.SdkField;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eks.model.AccessDeniedException;
import software.amazon.awssdk.services.eks.model.Nodegroup;
import software.amazon.awssdk.services.eks.model.Taint;
import software.amazon.awssdk.services.eks.model.TaintEffect;

class WireTest extends SimulatorFixture {
    private static final URI NOWHERE = URI.create("http://eks.invalid");

    private final EksClient sdk =
            configure(EksClient.builder().httpClient(simulator.httpClient(Arns.DEFAULT_CALLER)), NOWHERE);

    @Test
    void everyOperationArrivesWithTheMembersItWasSent() throws ReflectiveOperationException {
        simulator.disturb(Disturbance.ACCESS_DENIED, "*", Control.ALWAYS);
        List<Method> operations = Arrays.stream(SimulatedEks.class.getDeclaredMethods())
                .filter(method -> method.getParameterCount() == 1 && !method.isSynthetic())
                .toList();
        assertThat(operations).hasSize(43);
        for (Method operation : operations) {
            SdkRequest.Builder builder = (SdkRequest.Builder)
                    operation.getParameterTypes()[0].getMethod("builder").invoke(null);
            for (SdkField<?> field : ((SdkPojo) builder).sdkFields()) {
                if (field.marshallingType().getTargetClass() == String.class) {
                    field.set(builder, field.memberName() + ":a/b +é");
                }
            }
            SdkRequest request = builder.build();
            assertThatThrownBy(() -> EksClient.class
                            .getMethod(operation.getName(), request.getClass())
                            .invoke(sdk, request))
                    .as(operation.getName())
                    .hasCauseInstanceOf(AccessDeniedException.class);
            assertThat(simulator.journal()).last().extracting(Call::request).isEqualTo(request);
        }
    }

    @Test
    void sdkReadsWhatTheCoreHolds() {
        Nodegroup created = sdk.createNodegroup(group("a")
                        .labels(Map.of("team", "data"))
                        .taints(Taint.builder()
                                .key("batch")
                                .effect(TaintEffect.NO_SCHEDULE)
                                .build())
                        .nodeRepairConfig(repair -> repair.enabled(true))
                        .tags(Map.of("a", "1", "b", "2", "c", "3"))
                        .build())
                .nodegroup();
        assertThat(truth.nodegroup("prod", "a")).contains(created);
        sdk.untagResource(request -> request.resourceArn(created.nodegroupArn()).tagKeys("a", "b"));
        assertThat(describe("a").tags()).containsOnlyKeys("c");
        assertThat(truth.cluster("prod"))
                .contains(sdk.describeCluster(request -> request.name("prod")).cluster());
    }

    @Test
    void serverLosesAReplyOnARemoteOrder() throws IOException {
        try (SimulatorServer server = SimulatorServer.start(simulator, 0);
                EksClient remote = configure(
                        EksClient.builder().httpClientBuilder(UrlConnectionHttpClient.builder()), server.endpoint())) {
            Control control = SimulatorClient.connect(server.endpoint());
            control.disturb(Disturbance.LOST_REPLY, "CreateNodegroup", Control.ALWAYS);
            assertThatThrownBy(() -> remote.createNodegroup(group("a").build())).isInstanceOf(SdkClientException.class);
            assertThat(control.journalEntries())
                    .filteredOn(JournalEntry::landed)
                    .extracting(entry -> entry.request().path("nodegroupName").asText())
                    .containsExactly("a");

            String id = control.startForeignUpdate(Target.ofCluster("prod"), Duration.ofMinutes(1));
            assertThat(control.runningUpdates("prod"))
                    .extracting(RunningUpdate::id)
                    .containsExactly(id);
            assertThatThrownBy(() -> control.autoscale("prod", "absent", 1))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("absent");
        }
    }

    private static <B extends AwsClientBuilder<B, C>, C> C configure(B builder, URI endpoint) {
        return builder.endpointOverride(endpoint)
                .region(Region.US_EAST_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")))
                .overrideConfiguration(override -> override.retryStrategy(AwsRetryStrategy.doNotRetry()))
                .build();
    }
}
