package eksreconciler.scenario;

import eksreconciler.run.result.Outcome;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;
import software.amazon.awssdk.services.eks.model.Nodegroup;
import software.amazon.awssdk.services.eks.model.UpdateClusterVersionRequest;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupVersionRequest;

@Tag("large")
class UpgradeTest extends ClusterScenario {
    private static final String WORKERS = "version: '%s'\nnodegroups: [{name: workers}]\n";

    @Test
    void groupsWaitForTheControlPlane() {
        converge(WORKERS.formatted("1.32"));
        List<String> controlPlane =
                whenever(UpdateNodegroupVersionRequest.class, () -> cluster().version());

        converge(WORKERS.formatted("1.33"));

        assertThat(controlPlane).containsExactly("1.33");
        assertThat(group("workers").releaseVersion()).startsWith("1.33");
        assertThat(landed(UpdateNodegroupVersionRequest.class))
                .extracting(UpdateNodegroupVersionRequest::releaseVersion)
                .containsOnlyNulls();
    }

    @Test
    void everyHopRollsTheCanaryFirst() {
        givenCluster("1.30", AuthenticationMode.API);
        String spec = "version: '%s'\nnodegroups: [{name: bulk, rollAfter: [canary]}, {name: canary}]";
        converge(spec.formatted("1.30"));
        List<String> canary = whenever(
                UpdateNodegroupVersionRequest.class, () -> group("canary").version());

        converge(spec.formatted("1.32"));

        assertThat(writes())
                .endsWith(
                        "StartInsightsRefresh",
                        "UpdateClusterVersion 1.31",
                        "UpdateNodegroupVersion canary 1.31",
                        "UpdateNodegroupVersion bulk 1.31",
                        "StartInsightsRefresh",
                        "UpdateClusterVersion 1.32",
                        "UpdateNodegroupVersion canary 1.32",
                        "UpdateNodegroupVersion bulk 1.32");
        assertThat(canary).containsExactly("1.30", "1.31", "1.31", "1.32");
    }

    @Test
    void aFailedCanaryStopsTheUpgradeAndTheNextApplyGoesOn() {
        String spec = "version: '%s'\nnodegroups: [{name: bulk, rollAfter: [canary]}, {name: canary}]";
        converge(spec.formatted("1.32"));
        eks.blockRolls(CLUSTER, "canary");

        assertThat(errors(apply(spec.formatted("1.34")))).containsExactly("ROLL_FAILED nodegroup/canary");
        assertThat(cluster().version()).isEqualTo("1.33");
        assertThat(group("bulk").version()).isEqualTo("1.32");

        eks.unblockRolls(CLUSTER, "canary");
        converge(spec.formatted("1.34"));
        assertThat(group("bulk").version()).isEqualTo("1.34");
    }

    @Test
    void aPinnedAddonMovesBeforeTheHopThatItWouldNotSupport() {
        givenCluster("1.30", AuthenticationMode.API);
        String spec = "version: '%s'\naddons: [{name: kube-proxy, version: %s}]";
        converge(spec.formatted("1.30", "v1.30.6-eksbuild.3"));

        converge(spec.formatted("1.34", "v1.34.0-eksbuild.2"));

        assertThat(writes())
                .endsWith(
                        "StartInsightsRefresh",
                        "UpdateClusterVersion 1.31",
                        "StartInsightsRefresh",
                        "UpdateClusterVersion 1.32",
                        "UpdateAddon kube-proxy v1.32.0-eksbuild.2",
                        "StartInsightsRefresh",
                        "UpdateClusterVersion 1.33",
                        "StartInsightsRefresh",
                        "UpdateClusterVersion 1.34",
                        "UpdateAddon kube-proxy v1.34.0-eksbuild.2");
    }

    @Test
    void aRevertedSpecRollsNothingBackAndTheRestIsReconciled() {
        givenCluster("1.31", AuthenticationMode.API);
        String spec = "version: '%s'\nnodegroups: [{name: good, labels: {edit: %s}}, {name: stuck}]";
        converge(spec.formatted("1.31", "a"));
        eks.blockRolls(CLUSTER, "stuck");
        assertThat(errors(apply(spec.formatted("1.32", "a")))).containsExactly("ROLL_FAILED nodegroup/stuck");
        eks.unblockRolls(CLUSTER, "stuck");

        assertThat(codes(converge(spec.formatted("1.31", "b")))).contains("CLUSTER_AHEAD", "NODEGROUP_AHEAD");
        assertThat(cluster().version()).isEqualTo("1.32");
        assertThat(group("good").version()).isEqualTo("1.32");
        assertThat(group("good").labels()).containsEntry("edit", "b");
        assertThat(eks.hasMixedNodes(CLUSTER, "stuck")).isFalse();
    }

    @Test
    void aFailedHopRollsNoGroupAndIsTriedAgainByTheNextApply() {
        converge(WORKERS.formatted("1.32"));
        eks.failUpgrades(CLUSTER, "SecurityGroupNotFound", 1);

        assertThat(errors(apply(WORKERS.formatted("1.33")))).containsExactly("UPGRADE_FAILED cluster/prod");
        assertThat(landed(UpdateNodegroupVersionRequest.class)).isEmpty();

        converge(WORKERS.formatted("1.33"));
        assertThat(group("workers").version()).isEqualTo("1.33");
    }

    @Test
    void aLaggingGroupOfOursCatchesUpFirst() {
        givenCluster("1.31", AuthenticationMode.API);
        converge(WORKERS.formatted("1.31"));
        eks.setup().updateClusterVersion(request -> request.name(CLUSTER).version("1.32"));

        converge(WORKERS.formatted("1.33"));

        assertThat(writes())
                .endsWith(
                        "UpdateNodegroupVersion workers 1.32",
                        "StartInsightsRefresh",
                        "UpdateClusterVersion 1.33",
                        "UpdateNodegroupVersion workers 1.33");
    }

    @Test
    void aNewGroupAndANewAddonInTheSameEditEndOnTheFinalVersion() {
        converge(
                "version: '1.34'\nnodegroups: [{name: follows}, {name: own, version: '1.34', releaseVersion: latest}]\naddons: [{name: coredns, version: v1.12.3-eksbuild.1}]");

        assertThat(eks.truth().nodegroups(CLUSTER))
                .extracting(Nodegroup::version)
                .containsExactly("1.34", "1.34");
        assertThat(addon("coredns").addonVersion()).isEqualTo("v1.12.3-eksbuild.1");
    }

    @Test
    void leavingAmazonLinux2AndUpgradingIsOneEdit() {
        String spec = "version: '%s'\nnodegroups: [{name: workers, amiType: %s}]";
        converge(spec.formatted("1.32", "AL2_x86_64"));
        assertThat(errors(reject(spec.formatted("1.33", "AL2_x86_64"))))
                .containsExactly("AMI_TYPE_RETIRED nodegroup/workers");

        String edit = spec.formatted("1.33", "AL2023_x86_64_STANDARD");
        assertThat(apply(edit, "replace:nodegroup/workers").outcome()).isEqualTo(Outcome.WAITING);
        assertThat(cluster().version()).isEqualTo("1.32");

        converge(edit, "retire:nodegroup/workers");
        assertThat(eks.truth().nodegroups(CLUSTER))
                .singleElement()
                .extracting(Nodegroup::version, Nodegroup::amiTypeAsString)
                .containsExactly("1.33", "AL2023_x86_64_STANDARD");
    }

    @Test
    void aReplacementAndADeleteInTheSameEditComeBeforeTheFirstHop() {
        converge("nodegroups: [{name: workers}, {name: spare}]");
        List<Integer> groups =
                whenever(UpdateClusterVersionRequest.class, () -> groupNames().size());

        converge(
                "version: '1.34'\nnodegroups: [{name: workers, capacityType: SPOT}]",
                "replace:nodegroup/workers",
                "retire:nodegroup/workers",
                "delete:nodegroup/spare");

        assertThat(groups).containsExactly(1, 1);
        assertThat(eks.truth().nodegroups(CLUSTER))
                .extracting(Nodegroup::version)
                .containsExactly("1.34");
    }
}
