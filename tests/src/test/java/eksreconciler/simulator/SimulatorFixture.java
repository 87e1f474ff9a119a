package eksreconciler.simulator;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import eksreconciler.simulator.account.MemoryAccount;
import eksreconciler.simulator.eks.Truth;
import java.time.Duration;
import java.time.Instant;
import org.assertj.core.api.ThrowableAssert;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;
import software.amazon.awssdk.services.eks.model.CreateNodegroupRequest;
import software.amazon.awssdk.services.eks.model.Nodegroup;
import software.amazon.awssdk.services.eks.model.Update;

/** A cluster named prod at 1.32, on a clock that the test moves. */
abstract class SimulatorFixture {
    static final String TOKEN = "0123456789abcdef0123456789abcdef-1";

    Instant now = Instant.parse("2026-01-01T00:00:00Z");
    final Simulator simulator = new Simulator(() -> now, 1);
    final EksClient eks = simulator.eks();
    final Truth truth = simulator.truth();

    SimulatorFixture() {
        simulator.seedCluster("prod", "1.32", AuthenticationMode.CONFIG_MAP);
    }

    void pass(Duration duration) {
        now = now.plus(duration);
        simulator.tick();
    }

    void settle() {
        while (simulator.nextChange().isPresent()) {
            now = simulator.nextChange().orElseThrow();
        }
    }

    static CreateNodegroupRequest.Builder group(String name) {
        return CreateNodegroupRequest.builder()
                .clusterName("prod")
                .nodegroupName(name)
                .nodeRole(MemoryAccount.NODE_ROLE)
                .subnets(MemoryAccount.SUBNETS);
    }

    Nodegroup seedGroup(String name) {
        simulator.setup().createNodegroup(group(name).build());
        return describe(name);
    }

    Nodegroup describe(String name) {
        return eks.describeNodegroup(request -> request.clusterName("prod").nodegroupName(name))
                .nodegroup();
    }

    Update ended(Update update) {
        settle();
        return truth.update("prod", update.id()).orElseThrow();
    }

    static void assertRefused(
            Class<? extends AwsServiceException> type, String message, ThrowableAssert.ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(type).hasMessageContaining(message);
    }
}
