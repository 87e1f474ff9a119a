package eksreconciler.scenario;

import eksreconciler.run.result.Result;
import eksreconciler.simulator.Quirk;
import eksreconciler.simulator.account.Account;
import eksreconciler.simulator.account.MemoryAccount;
import eksreconciler.spec.Finding;
import java.util.Set;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.CreateNodegroupRequest;

/** Node groups beside what EKS accepts today, and how it describes them. */
class NodegroupPreflightTest extends ClusterScenario {
    @Test
    void anEarlierReleaseIsARollWithAWarningAndOtherEditsGoThrough() {
        String spec = "nodegroups: [{name: workers, releaseVersion: %s, labels: {edit: %s}}]";
        eks.publishRelease("AL2023_x86_64_STANDARD", "1.32", "1.32.9-20251201");
        converge(spec.formatted("1.32.9-20251201", "a"));

        Result back = converge(spec.formatted("1.32.5-20251007", "b"));

        assertThat(finding(back, "RELEASE_BACKWARDS").severity()).isEqualTo(Finding.Severity.WARNING);
        assertThat(group("workers").releaseVersion()).isEqualTo("1.32.5-20251007");
        assertThat(group("workers").labels()).containsEntry("edit", "b");
    }

    @Test
    void bottlerocketGoesBackToo() {
        String spec = "nodegroups: [{name: workers, amiType: BOTTLEROCKET_x86_64, releaseVersion: %s}]";
        converge(spec.formatted("latest"));

        assertThat(codes(converge(spec.formatted("1.48.0-ffffffff")))).containsExactly("RELEASE_BACKWARDS");
    }

    @Test
    void aPinnedReleaseGoesAheadUncheckedIfTheNewestCannotBeRead() {
        eks.denyAccess("ssm", true);

        assertThat(codes(converge("nodegroups: [{name: workers, releaseVersion: 1.32.5-20251007}]")))
                .containsExactly("NOT_CHECKED");
    }

    @Test
    void aPublicSubnetMustAssignAddressesUnlessATemplateMay() {
        eks.account()
                .addSubnet(new Account.Subnet("subnet-0f0f0f0f", MemoryAccount.VPC, "us-east-1a", 99, false, true));
        eks.account().addSubnet(new Account.Subnet("subnet-0d0d0d0d", MemoryAccount.VPC, "us-east-1a", 99, true, true));
        eks.account().addTemplateVersion("nodes", null, null);
        String code = "SUBNET_WITHOUT_PUBLIC_ADDRESSES";

        assertThat(errors(reject("nodegroups: [{name: workers, subnets: [subnet-0f0f0f0f]}]")))
                .containsExactly(code + " nodegroup/workers");
        assertThat(finding(
                                plan(
                                        "nodegroups: [{name: workers, subnets: [subnet-0f0f0f0f], launchTemplate: {name: nodes}}]"),
                                code)
                        .severity())
                .isEqualTo(Finding.Severity.WARNING);
        assertThat(converge("nodegroups: [{name: workers, subnets: [subnet-0d0d0d0d, subnet-0a1b2c3d]}]")
                        .findings())
                .isEmpty();
    }

    @Test
    void anInstanceTypeThatEksRepeatsFromTheTemplateIsNoConflict() {
        eks.setQuirks(Set.of(Quirk.TEMPLATE_INSTANCE_TYPE_READS_BACK));
        eks.account().addTemplateVersion("nodes", null, "m6i.large");
        eks.account().addTemplateVersion("nodes", null, "m6i.xlarge");
        String spec = "nodegroups: [{name: workers, launchTemplate: {name: nodes, version: '%d'}}]";
        converge(spec.formatted(1));

        converge(spec.formatted(2));

        assertThat(group("workers").instanceTypes()).containsExactly("m6i.xlarge");
    }

    @Test
    void aSuccessorIsSentNoWarmPoolThatIsTurnedOff() {
        converge("nodegroups: [{name: workers}]");
        converge(
                "nodegroups: [{name: workers, capacityType: SPOT}]",
                "replace:nodegroup/workers",
                "retire:nodegroup/workers");

        assertThat(landed(CreateNodegroupRequest.class))
                .extracting(CreateNodegroupRequest::warmPoolConfig)
                .hasSize(2)
                .containsOnlyNulls();
    }
}
