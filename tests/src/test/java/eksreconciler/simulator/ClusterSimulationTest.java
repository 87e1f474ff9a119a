package eksreconciler.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.simulator.account.MemoryAccount;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.AccessEntry;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;
import software.amazon.awssdk.services.eks.model.Cluster;
import software.amazon.awssdk.services.eks.model.ClusterStatus;
import software.amazon.awssdk.services.eks.model.InvalidParameterException;
import software.amazon.awssdk.services.eks.model.InvalidRequestException;
import software.amazon.awssdk.services.eks.model.InvalidStateException;
import software.amazon.awssdk.services.eks.model.LogSetup;
import software.amazon.awssdk.services.eks.model.LogType;
import software.amazon.awssdk.services.eks.model.ResourceInUseException;
import software.amazon.awssdk.services.eks.model.Update;
import software.amazon.awssdk.services.eks.model.UpdateClusterConfigRequest;
import software.amazon.awssdk.services.eks.model.UpdateStatus;
import software.amazon.awssdk.services.eks.model.UpdateType;

class ClusterSimulationTest extends SimulatorFixture {
    @Test
    void authenticationModeMovesOneStepAndMakesEntries() {
        seedGroup("a");
        assertRefused(
                InvalidRequestException.class,
                "authentication mode must be set",
                () -> eks.listAccessEntries(request -> request.clusterName("prod")));
        assertRefused(InvalidParameterException.class, "from CONFIG_MAP to API", () -> mode(AuthenticationMode.API));
        ended(mode(AuthenticationMode.API_AND_CONFIG_MAP));
        assertThat(truth.accessEntries("prod"))
                .extracting(AccessEntry::principalArn)
                .containsExactly(MemoryAccount.NODE_ROLE, Arns.DEFAULT_CALLER);
        assertThat(truth.accessPolicies("prod", Arns.DEFAULT_CALLER).get(0).policyArn())
                .endsWith("AmazonEKSClusterAdminPolicy");
        assertRefused(
                InvalidParameterException.class,
                "Unsupported authentication mode update",
                () -> mode(AuthenticationMode.CONFIG_MAP));
    }

    @Test
    void takesOneUpdateAndOneTypeAtATime() {
        UpdateClusterConfigRequest logging = UpdateClusterConfigRequest.builder()
                .name("prod")
                .logging(change -> change.clusterLogging(
                        LogSetup.builder().enabled(true).types(LogType.API).build()))
                .build();
        assertRefused(
                InvalidParameterException.class,
                "Only one type",
                () -> eks.updateClusterConfig(logging.toBuilder()
                        .accessConfig(access -> access.authenticationMode("API"))
                        .build()));
        String id = eks.updateClusterConfig(logging).update().id();
        assertRefused(ResourceInUseException.class, "currently has update " + id, () -> upgrade("1.33", false));
        assertRefused(
                InvalidRequestException.class,
                "not in ACTIVE status",
                () -> eks.createNodegroup(group("a").build()));
        settle();
        assertRefused(InvalidParameterException.class, "No changes needed", () -> eks.updateClusterConfig(logging));
    }

    @Test
    void upgradesOneMinorAtATimeAndMayRollBack() {
        assertRefused(InvalidParameterException.class, "from 1.32 to 1.34", () -> upgrade("1.34", false));
        ended(upgrade("1.33", false));
        assertThat(ended(upgrade("1.32", false)).type()).isEqualTo(UpdateType.VERSION_ROLLBACK);
    }

    @Test
    void aGroupMayTrailTheControlPlaneByThreeMinors() {
        simulator.removeCluster("prod");
        simulator.seedCluster("prod", "1.30", AuthenticationMode.API);
        seedGroup("a");
        for (String version : List.of("1.31", "1.32", "1.33")) {
            assertThat(ended(upgrade(version, false)).status()).isEqualTo(UpdateStatus.SUCCESSFUL);
        }
        assertRefused(InvalidParameterException.class, "Nodegroups a must be updated", () -> upgrade("1.34", false));
    }

    @Test
    void failingInsightBlocksUnlessForcedAndAFailedUpgradeKeepsTheVersion() {
        simulator.setQuirks(Set.of(Quirk.INSIGHTS_BLOCK_UPGRADE));
        simulator.setInsight("prod", "Deprecated APIs", "1.33", "ERROR");
        simulator.failUpgrades("prod", "SubnetNotFound", 1);
        assertRefused(InvalidStateException.class, "insights", () -> upgrade("1.33", false));
        assertThat(ended(upgrade("1.33", true)).status()).isEqualTo(UpdateStatus.FAILED);
        assertThat(truth.cluster("prod").orElseThrow())
                .extracting(Cluster::status, Cluster::version)
                .containsExactly(ClusterStatus.ACTIVE, "1.32");
    }

    @Test
    void recreatedClusterIsEmptyAndUntouchedByEarlierWork() {
        Cluster before = truth.cluster("prod").orElseThrow();
        seedGroup("a");
        upgrade("1.33", false);
        pass(Duration.ofSeconds(1));
        simulator.recreateCluster("prod");
        settle();
        assertThat(truth.nodegroups("prod")).isEmpty();
        assertThat(truth.cluster("prod").orElseThrow())
                .extracting(Cluster::arn, Cluster::version, Cluster::status, Cluster::createdAt)
                .containsExactly(
                        before.arn(),
                        "1.32",
                        ClusterStatus.ACTIVE,
                        before.createdAt().plusSeconds(1));
    }

    @Test
    void newRoleIsInvisibleForAWhile() {
        simulator.hideRole(MemoryAccount.NODE_ROLE, Duration.ofSeconds(10));
        Runnable create = () -> eks.createPodIdentityAssociation(request ->
                request.clusterName("prod").namespace("a").serviceAccount("b").roleArn(MemoryAccount.NODE_ROLE));
        assertRefused(InvalidParameterException.class, "does not exist", create::run);
        pass(Duration.ofSeconds(10));
        create.run();
        assertThat(truth.podIdentityAssociations("prod")).hasSize(1);
    }

    @Test
    void eksUpgradesOnItsOwnWithoutAnyCall() {
        simulator.startManagedUpgrade("prod");
        settle();
        assertThat(truth.cluster("prod").orElseThrow().version()).isEqualTo("1.33");
        assertThat(simulator.journal()).isEmpty();
    }

    private Update mode(AuthenticationMode mode) {
        return eks.updateClusterConfig(
                        request -> request.name("prod").accessConfig(access -> access.authenticationMode(mode)))
                .update();
    }

    private Update upgrade(String version, boolean force) {
        return eks.updateClusterVersion(
                        request -> request.name("prod").version(version).force(force))
                .update();
    }
}
