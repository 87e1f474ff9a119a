package eksreconciler.scenario;

import eksreconciler.run.result.Result;
import eksreconciler.simulator.Control;
import eksreconciler.simulator.Disturbance;
import eksreconciler.simulator.Quirk;
import eksreconciler.simulator.eks.AddonProduct;
import eksreconciler.spec.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.Addon;
import software.amazon.awssdk.services.eks.model.AddonStatus;
import software.amazon.awssdk.services.eks.model.Nodegroup;
import software.amazon.awssdk.services.eks.model.NodegroupStatus;
import software.amazon.awssdk.services.eks.model.UpdateAddonRequest;

/** Which version an add-on gets, and when. */
class AddonVersionsTest extends Scenario {
    private static final String CNI = "addons: [{name: vpc-cni, version: %s}]";

    @Test
    void anOmittedVersionIsTheDefaultAtCreationAndThenLeftAlone() {
        converge("addons: [{name: kube-proxy}]");
        assertThat(addon("kube-proxy").addonVersion()).isEqualTo("v1.32.0-eksbuild.2");
        eks.setup()
                .updateAddon(request ->
                        request.clusterName(CLUSTER).addonName("kube-proxy").addonVersion("v1.32.6-eksbuild.2"));

        converge("addons: [{name: kube-proxy, configurationValues: {mode: ipvs}}]");
        assertThat(addon("kube-proxy").addonVersion()).isEqualTo("v1.32.6-eksbuild.2");
    }

    @Test
    void aliasesAreResolvedByNumberAndOnlyWhenAPersonApplies() {
        String spec = "nodegroups: [{name: workers}]\naddons: [{name: coredns, version: %s}]";
        converge(spec.formatted("default"));
        assertThat(addon("coredns").addonVersion()).isEqualTo("v1.11.4-eksbuild.2");
        converge(spec.formatted("latest"));
        assertThat(addon("coredns").addonVersion()).isEqualTo("v1.11.4-eksbuild.14");

        eks.addonCatalog().addVersion("coredns", AddonProduct.Version.of("v1.11.5-eksbuild.1", 32, 33));
        assertThat(reconcile().steps()).isEmpty();
        converge(spec.formatted("latest"));
        assertThat(addon("coredns").addonVersion()).isEqualTo("v1.11.5-eksbuild.1");
    }

    @Test
    void vpcCniMovesOneMinorAtATime() {
        converge(CNI.formatted("v1.17.1-eksbuild.1"));
        converge(CNI.formatted("latest"));

        assertThat(landed(UpdateAddonRequest.class))
                .extracting(UpdateAddonRequest::addonVersion)
                .containsExactly("v1.18.6-eksbuild.1", "v1.19.5-eksbuild.1", "v1.20.4-eksbuild.1");
    }

    @Test
    void aDowngradeIsAnnouncedAndTakesTheSameStepsBack() {
        eks.setQuirks(Set.of(Quirk.CNI_MINOR_JUMP_REFUSED));
        converge(CNI.formatted("latest"));

        assertThat(plan(CNI.formatted("v1.18.6-eksbuild.1")).findings())
                .extracting(Finding::code)
                .contains("ADDON_DOWNGRADE");
        converge(CNI.formatted("v1.18.6-eksbuild.1"));
        assertThat(addon("vpc-cni").addonVersion()).isEqualTo("v1.18.6-eksbuild.1");
    }

    @Test
    void aDowngradeThatEksRefusesFailsInItsWords() {
        eks.setQuirks(Set.of(Quirk.ADDON_DOWNGRADE_REFUSED));
        converge(CNI.formatted("latest"));

        assertThat(finding(apply(CNI.formatted("v1.19.2-eksbuild.1")), "UPDATE_FAILED")
                        .message())
                .contains("cannot be downgraded");
    }

    @Test
    void theNetworkComesFirstThenNodesThenWhatRunsOnThem() {
        List<String> readyAtEachWrite = new ArrayList<>();
        eks.onMutation(call -> readyAtEachWrite.add(call.operation() + " after "
                + Stream.concat(
                                eks.truth().addons(CLUSTER).stream()
                                        .filter(addon -> addon.status() == AddonStatus.ACTIVE)
                                        .map(Addon::addonName),
                                eks.truth().nodegroups(CLUSTER).stream()
                                        .filter(group -> group.status() == NodegroupStatus.ACTIVE)
                                        .map(Nodegroup::nodegroupName))
                        .toList()));

        converge("""
                nodegroups: [{name: workers}]
                addons:
                  - {name: coredns}
                  - {name: vpc-cni, configurationValues: {env: {ENABLE_PREFIX_DELEGATION: 'true'}}}
                """);

        assertThat(readyAtEachWrite)
                .containsExactly(
                        "CreateAddon after []",
                        "CreateNodegroup after [vpc-cni]",
                        "CreateAddon after [vpc-cni, workers]");
    }

    @Test
    void anAddonThatIsDegradedForLackOfNodesIsKept() {
        Result alone = converge("addons: [{name: coredns}]");
        assertThat(finding(alone, "UNHEALTHY").message()).contains("InsufficientNumberOfReplicas");
        assertThat(plan("addons: [{name: coredns, version: latest}]").findings())
                .extracting(Finding::code)
                .contains("NO_NODES");

        String withNodes = "nodegroups: [{name: workers}]\naddons: [{name: coredns, version: latest}]";
        assertThat(plan(withNodes).findings()).extracting(Finding::code).doesNotContain("NO_NODES");
        assertThat(steps(converge(withNodes))).containsExactly("create nodegroup/workers", "update addon/coredns");
        assertThat(addon("coredns").status()).isEqualTo(AddonStatus.ACTIVE);
    }

    @Test
    void aPinIsTriedWithAWarningWhenTheVersionsMayNotBeRead() {
        eks.disturb(Disturbance.ACCESS_DENIED, "DescribeAddonVersions", Control.ALWAYS);
        String spec = CNI.formatted("v1.18.6-eksbuild.1, resolveConflicts: NONE");

        assertThat(plan(spec).findings()).extracting(Finding::code).containsExactly("NOT_CHECKED");
        converge(spec);
        assertThat(addon("vpc-cni").addonVersion()).isEqualTo("v1.18.6-eksbuild.1");
    }

    @Test
    void anAliasIsNeverGuessedWhenTheVersionsMayNotBeRead() {
        eks.disturb(Disturbance.ACCESS_DENIED, "DescribeAddonVersions", Control.ALWAYS);

        assertThat(errors(reject(CNI.formatted("latest")))).containsExactly("ALIAS_UNRESOLVED addon/vpc-cni");
    }
}
