package eksreconciler.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.simulator.account.Account;
import eksreconciler.simulator.account.MemoryAccount;
import eksreconciler.simulator.eks.AddonProduct;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;
import software.amazon.awssdk.services.eks.model.InvalidParameterException;
import software.amazon.awssdk.services.eks.model.InvalidRequestException;
import software.amazon.awssdk.services.eks.model.NodegroupIssueCode;
import software.amazon.awssdk.services.eks.model.Update;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupVersionRequest;
import software.amazon.awssdk.services.eks.model.UpdateParam;

/** What EKS refuses, or lets fail, because of something outside the request. */
class RefusalSimulationTest extends SimulatorFixture {
    @Test
    void aRollMayGoBackToAnEarlierReleaseButNotPastTheNewest() {
        seedGroup("a");
        ended(roll(request -> request.releaseVersion("1.32.3-20250501")));

        assertThat(describe("a").releaseVersion()).isEqualTo("1.32.3-20250501");
        assertRefused(
                InvalidParameterException.class,
                "is not valid",
                () -> roll(request -> request.releaseVersion("1.32.9-20300101")));
    }

    @Test
    void aRollListsWhatWasSentAndFillsInAnOmittedVersion() {
        String id = simulator.account().addTemplateVersion("nodes", null, null).id();
        simulator
                .setup()
                .createNodegroup(
                        group("a").launchTemplate(template -> template.id(id)).build());

        assertThat(ended(roll(request -> request.version("1.32"))).params())
                .extracting(UpdateParam::typeAsString)
                .containsExactly("Version");
        assertThat(ended(roll(request -> request.launchTemplate(
                                template -> template.id(id).version("1"))))
                        .params())
                .extracting(UpdateParam::typeAsString)
                .containsExactly("Version", "ReleaseVersion", "LaunchTemplateName", "LaunchTemplateVersion");
    }

    @Test
    void aRightThatTheCallerLacksElsewhereIsABadRequest() {
        simulator.account().addTemplateVersion("nodes", null, null);
        simulator.withholdRight("ec2:RunInstances");
        assertRefused(
                InvalidRequestException.class,
                "not authorized to launch instances",
                () -> eks.createNodegroup(group("a")
                        .launchTemplate(template -> template.name("nodes"))
                        .build()));

        simulator.withholdRight("iam:GetRole");
        assertRefused(
                InvalidRequestException.class,
                "Failed to validate if SLR",
                () -> eks.createNodegroup(group("a").build()));
    }

    @Test
    void aNodeRoleMustTrustEc2() {
        assertRefused(
                InvalidParameterException.class,
                "[ec2.amazonaws.com] were not found",
                () -> eks.createNodegroup(
                        group("a").nodeRole(MemoryAccount.CLUSTER_ROLE).build()));
    }

    @Test
    void aPublicSubnetThatHandsOutNoAddressesFailsTheCreate() {
        simulator
                .account()
                .addSubnet(new Account.Subnet("subnet-0f0f0f0f", MemoryAccount.VPC, "us-east-1a", 99, false, true));
        eks.createNodegroup(group("a").subnets("subnet-0f0f0f0f").build());
        settle();

        assertThat(describe("a").health().issues().get(0).code())
                .isEqualTo(NodegroupIssueCode.EC2_SUBNET_INVALID_CONFIGURATION);
    }

    @Test
    void anEntryNeedsTheRolesPathAndAColonBeforeTheSessionName() {
        simulator.seedCluster("api", "1.32", AuthenticationMode.API);
        String role = Arns.role("teams/ops");
        simulator.account().addRole(role);

        assertRefused(
                InvalidParameterException.class,
                "invalid principal",
                () -> eks.createAccessEntry(
                        request -> request.clusterName("api").principalArn(Arns.role("ops"))));
        assertRefused(
                InvalidParameterException.class,
                "colon",
                () -> eks.createAccessEntry(
                        request -> request.clusterName("api").principalArn(role).username("ops{{SessionName}}")));
        eks.createAccessEntry(
                request -> request.clusterName("api").principalArn(role).username("ops:{{SessionName}}"));
        assertThat(truth.accessEntry("api", role)).isPresent();
    }

    @Test
    void anAddonCannotBeCreatedWithoutItsRequiredValues() {
        simulator
                .addonCatalog()
                .add(new AddonProduct(
                        "agent",
                        "observability",
                        "agent",
                        false,
                        null,
                        "{\"required\": [\"endpoint\"]}",
                        List.of(AddonProduct.Version.of("v1.0.0-eksbuild.1", 29, 34, 32))));

        assertRefused(
                InvalidParameterException.class,
                "endpoint",
                () -> eks.createAddon(request -> request.clusterName("prod").addonName("agent")));
    }

    private Update roll(Consumer<UpdateNodegroupVersionRequest.Builder> change) {
        return eks.updateNodegroupVersion(
                        request -> change.accept(request.clusterName("prod").nodegroupName("a")))
                .update();
    }
}
