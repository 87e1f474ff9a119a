package eksreconciler.scenario;

import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.runner.Checkout;
import eksreconciler.simulator.eks.AddonProduct;
import eksreconciler.spec.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.Addon;
import software.amazon.awssdk.services.eks.model.AddonStatus;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;

/** Add-ons beside what a cluster comes with, what AWS installs, and what EKS asks of each version. */
class AddonPreflightTest extends ClusterScenario {
    @Test
    void aDefaultAddonWithoutResolveConflictsIsWarnedOfBeforeItFails() {
        eks.removeCluster(CLUSTER);
        eks.seedCluster(CLUSTER, "1.32", AuthenticationMode.API, true);
        String spec =
                "addons: [{name: vpc-cni}, {name: kube-proxy, resolveConflicts: PRESERVE}, {name: coredns}, {name: metrics-server}]";

        assertThat(plan(spec).findings())
                .extracting(finding -> finding.code() + " " + finding.resource())
                .containsExactlyInAnyOrder(
                        "ADDON_MAY_CONFLICT addon/vpc-cni",
                        "ADDON_MAY_CONFLICT addon/kube-proxy",
                        "ADDON_MAY_CONFLICT addon/coredns");
        assertThat(errors(apply("addons: [{name: vpc-cni}]"))).containsExactly("CREATE_FAILED addon/vpc-cni");

        converge("addons: [{name: vpc-cni, resolveConflicts: OVERWRITE}]");
    }

    @Test
    void theSpecsOfTheReadmeAndTheExampleWorkOnADefaultCluster() throws IOException {
        eks.account().addTemplateVersion("workers", null, null);
        String readme = Files.readString(Checkout.root().resolve("README.md"))
                .split("```yaml\n", 2)[1]
                .split("```", 2)[0];

        for (String spec : List.of(readme, Files.readString(Checkout.root().resolve("examples/basic.yaml")))) {
            eks.removeCluster(CLUSTER);
            eks.seedCluster(CLUSTER, "1.32", AuthenticationMode.API, true);
            Result result =
                    stack.await(stack.start(Map.of("spec", spec.replace("cluster: demo", "cluster: " + CLUSTER))));

            assertThat(result.outcome()).as(result.text()).isEqualTo(Outcome.CONVERGED);
            assertThat(result.findings()).isEmpty();
            assertThat(eks.truth().addons(CLUSTER)).extracting(Addon::status).containsOnly(AddonStatus.ACTIVE);
        }
    }

    @Test
    void anAliasNeverLowersAVersionThatSomeoneRaised() {
        String spec = "addons: [{name: vpc-cni, version: default, configurationValues: {env: {WARM_IP_TARGET: '%d'}}}]";
        converge(spec.formatted(1));
        eks.setup()
                .updateAddon(request ->
                        request.clusterName(CLUSTER).addonName("vpc-cni").addonVersion("v1.20.4-eksbuild.1"));

        assertThat(status().outcome()).isEqualTo(Outcome.CONVERGED);
        converge(spec.formatted(2));
        converge("version: '1.33'\n" + spec.formatted(2));

        assertThat(addon("vpc-cni").addonVersion()).isEqualTo("v1.20.4-eksbuild.1");
    }

    @Test
    void anAddonThatLacksItsRequiredValuesIsRejected() {
        eks.addonCatalog()
                .add(new AddonProduct(
                        "agent",
                        "observability",
                        "agent",
                        false,
                        null,
                        "{\"type\": \"object\", \"required\": [\"endpoint\"]}",
                        List.of(AddonProduct.Version.of("v1.0.0-eksbuild.1", 29, 34, 32))));

        for (String values : List.of("", ", configurationValues: {}")) {
            assertThat(finding(reject("addons: [{name: agent" + values + "}]"), "INVALID_CONFIGURATION")
                            .message())
                    .contains("endpoint");
        }
        converge("addons: [{name: agent, configurationValues: {endpoint: here}}]");
        assertThat(errors(reject("addons: [{name: agent, configurationValues: {}}]")))
                .containsExactly("INVALID_CONFIGURATION addon/agent");
    }

    @Test
    void aServiceAccountThatTheVersionDoesNotListIsRejected() {
        String spec = "addons: [{name: %s, podIdentityAssociations: [{serviceAccount: cni, roleArn: '" + role("cni")
                + "'}]}]";

        assertThat(finding(reject(spec.formatted("vpc-cni")), "POD_IDENTITY_UNSUPPORTED")
                        .fix())
                .isEqualTo("Use aws-node.");
        assertThat(finding(reject(spec.formatted("kube-proxy")), "POD_IDENTITY_UNSUPPORTED")
                        .fix())
                .startsWith("Remove");
    }

    @Test
    void aMinorOfTheNetworkPluginThatMustBeSkippedIsWarnedOf() {
        eks.addonCatalog().addVersion("vpc-cni", AddonProduct.Version.of("v1.22.0-eksbuild.1", 29, 34));
        converge("addons: [{name: vpc-cni, version: v1.20.4-eksbuild.1}]");

        assertThat(codes(plan("addons: [{name: vpc-cni, version: latest}]"))).containsExactly("ADDON_SKIPS_MINOR");
    }

    @Test
    void autoModeNeedsNoAgentAddon() {
        eks.enableAutoMode(CLUSTER);
        String spec = "podIdentityAssociations: [{namespace: data, serviceAccount: loader, roleArn: '" + role("loader")
                + "'}]\n";

        assertThat(plan(spec).findings()).isEmpty();
        assertThat(finding(plan(spec + "nodegroups: [{name: workers}]"), "NO_POD_IDENTITY_AGENT")
                        .severity())
                .isEqualTo(Finding.Severity.NOTE);
    }

    @Test
    void adoptingGuardDutysAddonIsWarnedOf() {
        eks.enableGuardDuty(CLUSTER);

        assertThat(codes(plan("addons: [{name: aws-guardduty-agent}]", "adopt:*")))
                .containsExactly("MANAGED_BY_GUARDDUTY");
    }
}
