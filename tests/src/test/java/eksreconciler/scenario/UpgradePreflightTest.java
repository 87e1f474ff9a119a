package eksreconciler.scenario;

import eksreconciler.run.result.Result;
import eksreconciler.spec.Finding;
import java.util.List;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;
import software.amazon.awssdk.services.eks.model.UpdateClusterVersionRequest;

class UpgradePreflightTest extends ClusterScenario {
    private static final String CUSTOM =
            "version: '%s'\nnodegroups: [{name: workers, launchTemplate: {name: golden, version: '%d'}}]";

    @Test
    void aVersionThatEksDoesNotOfferIsRejectedWithTheChoices() {
        for (String version : List.of("1.35", "1.99")) {
            assertThat(finding(
                                    reject("version: '" + version + "'\nnodegroups: [{name: workers}]"),
                                    "VERSION_NOT_OFFERED")
                            .fix())
                    .contains("1.33", "1.34");
        }
    }

    @Test
    void addonsAreCheckedAgainstTheFinalVersionAllAtOnce() {
        String addons =
                "nodegroups: [{name: workers}]\naddons: [{name: kube-proxy, version: v1.31.2-eksbuild.3}, {name: coredns}]\n";
        converge(addons);

        Result rejected = reject(addons + "version: '1.34'");

        assertThat(errors(rejected))
                .containsExactlyInAnyOrder("ADDON_INCOMPATIBLE addon/kube-proxy", "ADDON_INCOMPATIBLE addon/coredns");
        assertThat(rejected.text()).contains("v1.34.0-eksbuild.2");
    }

    @Test
    void aReleaseOfTheOldVersionIsRejected() {
        converge("nodegroups: [{name: workers}]");

        Result rejected = reject("version: '1.33'\nnodegroups: [{name: workers, releaseVersion: "
                + group("workers").releaseVersion() + "}]");

        assertThat(errors(rejected)).singleElement().asString().endsWith("nodegroup/workers");
        assertThat(rejected.text()).contains("1.33");
    }

    @Test
    void anUnownedGroupMayTrailByThreeMinorsAndAFourthIsFoundBeforeTheFirstHop() {
        givenCluster("1.30", AuthenticationMode.API);
        groupByHand("theirs");

        assertThat(errors(reject("version: '1.34'"))).containsExactly("NODEGROUP_LAGS nodegroup/theirs");

        assertThat(finding(converge("version: '1.33'"), "NODEGROUP_LAGS").severity())
                .isEqualTo(Finding.Severity.WARNING);
        assertThat(group("theirs").version()).isEqualTo("1.30");

        converge("version: '1.34'\nnodegroups: [{name: theirs}]", "adopt:nodegroup/theirs");
        assertThat(group("theirs").version()).isEqualTo("1.34");
    }

    @Test
    void aGroupHeldOnItsOwnVersionIsWarnedOfAndStaysBehind() {
        String held = "nodegroups: [{name: held, version: '1.32'}]\n";
        converge(held);

        assertThat(codes(converge(held + "version: '1.34'"))).contains("NODEGROUP_LAGS");
        assertThat(group("held").version()).isEqualTo("1.32");
    }

    @Test
    void aCustomAmiThatStaysAsItIsHoldsNoUpgradeBack() {
        eks.account().addTemplateVersion("golden", "ami-old", "m6i.large");
        converge(CUSTOM.formatted("1.32", 1));

        assertThat(codes(converge(CUSTOM.formatted("1.34", 1)))).contains("NODEGROUP_LAGS");
        assertThat(group("workers").releaseVersion()).isEqualTo("ami-old");
    }

    @Test
    void anUnownedAddonThatWouldBreakIsAWarning() {
        eks.setup()
                .createAddon(request ->
                        request.clusterName(CLUSTER).addonName("kube-proxy").addonVersion("v1.31.2-eksbuild.3"));

        assertThat(finding(plan("version: '1.34'"), "ADDON_INCOMPATIBLE"))
                .extracting(Finding::severity)
                .isEqualTo(Finding.Severity.WARNING);
    }

    @Test
    void aCustomAmiIsRolledAfterTheControlPlaneAndOneMinorAtATime() {
        eks.account().addTemplateVersion("golden", "ami-old", "m6i.large");
        eks.account().addTemplateVersion("golden", "ami-new", "m6i.large");
        converge(CUSTOM.formatted("1.32", 1));

        assertThat(errors(reject(CUSTOM.formatted("1.34", 2)))).containsExactly("CUSTOM_AMI nodegroup/workers");

        converge(CUSTOM.formatted("1.33", 2));
        assertThat(writes()).endsWith("UpdateClusterVersion 1.33", "UpdateNodegroupVersion workers");
        assertThat(group("workers").releaseVersion()).isEqualTo("ami-new");
    }

    @Test
    void aNewCustomAmiGroupInAnUpgradeIsWarnedOf() {
        eks.account().addTemplateVersion("golden", "ami-new", "m6i.large");

        assertThat(codes(plan(CUSTOM.formatted("1.33", 1)))).contains("CUSTOM_AMI_BEFORE_UPGRADE");
    }

    @Test
    void aFailingInsightShowsBeforeAnyWriteAndForceIsSpentOnItsHop() {
        eks.setInsight(CLUSTER, "Deprecated APIs", "1.34", "ERROR");

        Result rejected = reject("version: '1.34'");
        assertThat(finding(rejected, "INSIGHT_FAILING").message()).contains("Deprecated APIs", "1.34");

        converge("version: '1.34'\napprove: ['" + approval(rejected, "INSIGHT_FAILING") + "']");
        assertThat(landed(UpdateClusterVersionRequest.class))
                .extracting(UpdateClusterVersionRequest::force)
                .containsExactly(null, true);
    }

    @Test
    void oneForceDoesNotCoverTwoHops() {
        eks.setInsight(CLUSTER, "Deprecated APIs", "1.33", "ERROR");
        eks.setInsight(CLUSTER, "Deprecated APIs", "1.34", "ERROR");

        assertThat(finding(reject("version: '1.34'", "force:cluster/prod"), "INSIGHT_FAILING")
                        .message())
                .contains("1.34");
    }

    @Test
    void aDeclaredAddonUpdateGoesFirstAndMayClearTheInsight() {
        String spec = "version: '%s'\naddons: [{name: vpc-cni, version: %s}]";
        converge(spec.formatted("1.32", "v1.19.2-eksbuild.1"));
        eks.failInsightUntilAddonUpdate(CLUSTER, "Add-on compatibility", "1.33", "vpc-cni");

        converge(spec.formatted("1.33", "v1.19.5-eksbuild.1"));

        assertThat(writes())
                .endsWith(
                        "UpdateAddon vpc-cni v1.19.5-eksbuild.1", "StartInsightsRefresh", "UpdateClusterVersion 1.33");
    }

    @Test
    void anInsightThatTheAddonUpdateDidNotClearStopsTheHop() {
        String spec = "version: '%s'\naddons: [{name: vpc-cni, version: %s}]";
        converge(spec.formatted("1.32", "v1.19.2-eksbuild.1"));
        eks.setInsight(CLUSTER, "Deprecated APIs", "1.33", "ERROR");

        Result result = apply(spec.formatted("1.33", "v1.19.5-eksbuild.1"));

        assertThat(errors(result)).containsExactly("INSIGHT_FAILING cluster/prod");
        assertThat(cluster().version()).isEqualTo("1.32");
    }

    @Test
    void anAliasThatMovesWithTheVersionGoesFirstToo() {
        String spec = "version: '%s'\naddons: [{name: vpc-cni, version: default}]";
        converge(spec.formatted("1.32"));
        eks.failInsightUntilAddonUpdate(CLUSTER, "Add-on compatibility", "1.33", "vpc-cni");

        converge(spec.formatted("1.33"));

        assertThat(writes())
                .endsWith(
                        "UpdateAddon vpc-cni v1.19.5-eksbuild.1", "StartInsightsRefresh", "UpdateClusterVersion 1.33");
    }
}
