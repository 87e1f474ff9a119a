package eksreconciler.scenario;

import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.runner.Execution;
import eksreconciler.simulator.Disturbance;
import eksreconciler.spec.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;
import software.amazon.awssdk.services.eks.model.LogSetup;
import software.amazon.awssdk.services.eks.model.UpdateClusterConfigRequest;

class LoggingTest extends ClusterScenario {
    @Test
    void anEmptyListTurnsEachTypeOffByName() {
        converge("logging: [api, audit]");
        assertThat(enabled()).containsExactlyInAnyOrder("api", "audit");

        converge("logging: []");
        assertThat(enabled()).isEmpty();
    }

    @Test
    void oneCallTurnsSomeOnAndOthersOff() {
        converge("logging: [api, audit]");

        assertThat(converge("logging: [scheduler, audit]").steps()).hasSize(1);
        assertThat(enabled()).containsExactlyInAnyOrder("audit", "scheduler");
    }

    @Test
    void omittedLoggingIsLeftAlone() {
        converge("logging: [api]");

        assertThat(converge("").steps()).isEmpty();
        assertThat(enabled()).containsExactly("api");
    }

    @Test
    void aCallThatLandedUnrecordedIsNotMadeAgain() {
        converge("logging: [api, audit]");
        eks.disturb(Disturbance.LOST_REPLY, "UpdateClusterConfig", 1);

        assertThat(apply("logging: []").outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(enabled()).isEmpty();
        assertThat(landed(UpdateClusterConfigRequest.class)).hasSize(2);
    }

    @Test
    void noChangesNeededIsSuccessOnceAReadAgrees() {
        Execution run = start("logging: [api]");
        stack.until(() -> Json.write(stack.table.items()).contains("UpdateClusterConfig"));
        eks.setup()
                .updateClusterConfig(request -> request.name(CLUSTER)
                        .logging(logging -> logging.clusterLogging(LogSetup.builder()
                                .enabled(true)
                                .typesWithStrings("api")
                                .build())));

        assertThat(stack.await(run).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(enabled()).containsExactly("api");
        assertThat(writes()).isEmpty();
    }

    @Test
    void loggingModeAndVersionInOneEditAreOneCallEach() {
        givenCluster("1.32", AuthenticationMode.CONFIG_MAP);

        Result result = converge("logging: [api]\nauthenticationMode: API_AND_CONFIG_MAP\nversion: '1.33'");

        assertThat(steps(result))
                .containsExactly(
                        "configure cluster/prod",
                        "authenticate cluster/prod",
                        "refresh cluster/prod",
                        "upgrade cluster/prod");
        assertThat(enabled()).containsExactly("api");
        assertThat(cluster().accessConfig().authenticationMode()).isEqualTo(AuthenticationMode.API_AND_CONFIG_MAP);
        assertThat(cluster().version()).isEqualTo("1.33");
    }

    private List<String> enabled() {
        return cluster().logging().clusterLogging().stream()
                .filter(LogSetup::enabled)
                .flatMap(setup -> setup.typesAsStrings().stream())
                .toList();
    }
}
