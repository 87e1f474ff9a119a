package eksreconciler.scenario;

import static org.assertj.core.api.Assertions.tuple;

import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.simulator.account.Account;
import eksreconciler.simulator.account.MemoryAccount;
import eksreconciler.spec.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.ec2.model.LaunchTemplateInstanceNetworkInterfaceSpecification;
import software.amazon.awssdk.services.ec2.model.ResponseLaunchTemplateData;
import software.amazon.awssdk.services.eks.model.Taint;

/** What can be known beforehand is said before any write: all at once, each once, with its line and its fix. */
class PreflightTest extends Scenario {
    private static final String ROLES = "arn:aws:iam::000000000000:role/";

    @Test
    void whatEksWouldRefuseAboutANewGroup() {
        eks.account().addSubnet(new Account.Subnet("subnet-0f0f0f0f", "vpc-0f0f0f0f", "us-east-1a", 100, false));
        rejectsEach("""
                INVALID_SIZE             scalingConfig: {maxSize: 3}, updateConfig: {maxUnavailable: 4}
                INVALID_SIZE             updateConfig: {maxUnavailable: 3}
                INVALID_SIZE             scalingConfig: {minSize: 5, maxSize: 3}
                INVALID_SIZE             scalingConfig: {minSize: 5, desiredSize: 3}, manageDesiredSize: true
                INVALID_SIZE             scalingConfig: {minSize: 5}, onCreate: {scalingConfig: {maxSize: 3}}
                SUBNET_IN_OTHER_VPC      subnets: [subnet-0f0f0f0f]
                SUBNET_NOT_FOUND         subnets: [subnet-0aaaaaaa]
                ROLE_NOT_FOUND           nodeRole: 'arn:aws:iam::000000000000:role/none'
                ROLE_IN_OTHER_ACCOUNT    nodeRole: 'arn:aws:iam::111122223333:role/nodes'
                ARCHITECTURE_MISMATCH    instanceTypes: [m6g.large]
                ARCHITECTURE_MISMATCH    instanceTypes: [m6g.large], amiType: AL2023_x86_64_STANDARD
                ARCHITECTURE_MISMATCH    instanceTypes: [m6g.large, m6i.large]
                RELEASE_MISMATCH         releaseVersion: 1.31.7-20250519
                RELEASE_MISMATCH         releaseVersion: 1.31.7-20250519, version: '1.32'
                RELEASE_MISMATCH         releaseVersion: 1.49.0-713f44ce
                RELEASE_MISMATCH         releaseVersion: 1.31-2025.10.18, amiType: WINDOWS_CORE_2022_x86_64
                RELEASE_MISMATCH         releaseVersion: 1.32-20251007
                RELEASE_MISMATCH         releaseVersion: 1.49.0, amiType: BOTTLEROCKET_x86_64
                RELEASE_MISMATCH         releaseVersion: 1.32.5-20251007, amiType: WINDOWS_CORE_2022_x86_64
                RELEASE_NOT_FOUND        releaseVersion: 1.32.6-20251007
                RELEASE_NOT_FOUND        releaseVersion: 1.32.5-20251008
                RELEASE_NOT_FOUND        releaseVersion: 1.50.0-0a1b2c3d, amiType: BOTTLEROCKET_x86_64
                CONFLICTING_KEYS         amiType: BOTTLEROCKET_x86_64, warmPoolConfig: {enabled: true, poolState: HIBERNATED}
                ROLE_NOT_TRUSTED         nodeRole: 'arn:aws:iam::000000000000:role/cluster'
                VERSION_UNREACHABLE      version: '1.31'
                VERSION_AHEAD_OF_CLUSTER version: '1.33'
                RESERVED_LABEL           labels: {eks.amazonaws.com/x: a}
                """);
    }

    @Test
    void whatEksWouldRefuseAboutALaunchTemplate() {
        MemoryAccount account = eks.account();
        account.addTemplateVersion("typed", null, "m6i.large");
        account.addTemplateVersion("arm", null, "m6g.large");
        account.addTemplateVersion("custom", "ami-0000000a", null);
        account.addTemplateVersion(
                "subnet",
                data().networkInterfaces(LaunchTemplateInstanceNetworkInterfaceSpecification.builder()
                                .subnetId("subnet-0a1b2c3d")
                                .build())
                        .build());
        account.addTemplateVersion(
                "profile",
                data().iamInstanceProfile(profile -> profile.name("nodes")).build());
        account.addTemplateVersion(
                "spot",
                data().instanceMarketOptions(market -> market.marketType("spot"))
                        .build());
        account.addTemplateVersion(
                "asleep",
                data().hibernationOptions(options -> options.configured(true)).build());
        rejectsEach("""
                TEMPLATE_NOT_FOUND    launchTemplate: {name: none}
                TEMPLATE_NOT_FOUND    launchTemplate: {name: none, version: $Latest}
                TEMPLATE_NOT_FOUND    launchTemplate: {name: arm, version: '9'}
                CONFLICTING_KEYS      launchTemplate: {name: custom}, diskSize: 50
                CONFLICTING_KEYS      launchTemplate: {name: custom}, remoteAccess: {ec2SshKey: ops}
                CONFLICTING_KEYS      launchTemplate: {name: custom, id: lt-00000000000000003}
                CONFLICTING_KEYS      launchTemplate: {name: custom}, amiType: CUSTOM, releaseVersion: 1.32.5-20251007
                ARCHITECTURE_MISMATCH launchTemplate: {name: arm}
                TEMPLATE_CONFLICT     launchTemplate: {name: typed}, instanceTypes: [m5.large]
                TEMPLATE_CONFLICT     launchTemplate: {name: typed}, amiType: CUSTOM
                TEMPLATE_CONFLICT     launchTemplate: {name: custom}, amiType: AL2023_x86_64_STANDARD
                TEMPLATE_CONFLICT     launchTemplate: {name: custom}, version: '1.32'
                TEMPLATE_CONFLICT     launchTemplate: {name: custom}, releaseVersion: latest
                TEMPLATE_CONFLICT     launchTemplate: {name: subnet}
                TEMPLATE_CONFLICT     launchTemplate: {name: profile}
                TEMPLATE_CONFLICT     launchTemplate: {name: spot}
                TEMPLATE_CONFLICT     launchTemplate: {name: asleep}
                """);
    }

    @Test
    void whatEksWouldRefuseAboutAChangeToAGroup() {
        eks.account().addTemplateVersion("base", null, null);
        eks.account().addTemplateVersion("base", "ami-0000000a", null);
        eks.account().addTemplateVersion("base", null, "m6i.large");
        converge("""
                nodegroups:
                  - &base {name: g0, launchTemplate: {name: base}, scalingConfig: {minSize: 1, maxSize: 9}, updateConfig: {maxUnavailable: 4}}
                """
                + IntStream.range(1, 9)
                        .mapToObj("  - {<<: *base, name: g%d}\n"::formatted)
                        .collect(Collectors.joining()));
        eks.degradeNodegroup(CLUSTER, "g0", "Ec2LaunchTemplateNotFound");
        eks.setup()
                .updateNodegroupConfig(request -> request.clusterName(CLUSTER)
                        .nodegroupName("g1")
                        .taints(taints -> taints.addOrUpdateTaints(IntStream.range(0, 50)
                                .mapToObj(i -> Taint.builder()
                                        .key("theirs" + i)
                                        .effect("NO_SCHEDULE")
                                        .build())
                                .toList())));

        Result rejected = rejectsEach("""
                ROLL_REFUSED       releaseVersion: 1.32.1-20250101
                TOO_MANY_TAINTS    taints: [{key: ours, effect: NO_SCHEDULE}]
                TEMPLATE_CONFLICT  launchTemplate: {name: base, version: '2'}
                TEMPLATE_CONFLICT  launchTemplate: {name: base, version: '3'}
                TEMPLATE_NOT_FOUND launchTemplate: {name: base, version: '4'}
                RELEASE_NOT_FOUND  releaseVersion: 1.32.9-20251201
                RELEASE_MISMATCH   releaseVersion: 1.31.7-20250519
                INVALID_SIZE       scalingConfig: {maxSize: 3}
                INVALID_SIZE       updateConfig: {maxUnavailable: 10}
                """);
        assertThat(finding(rejected, "ROLL_REFUSED").fix()).contains("cannot be brought back");
    }

    @Test
    void amazonLinux2IsOneFindingHoweverFarTheUpgradeGoes() {
        converge("nodegroups: [{name: said, amiType: AL2_x86_64}, {name: unsaid, amiType: AL2_x86_64}]");

        assertThat(errors(reject("version: '1.34'\nnodegroups: [{name: said, amiType: AL2_x86_64}, {name: unsaid}]")))
                .containsExactlyInAnyOrder("AMI_TYPE_RETIRED nodegroup/said", "AMI_TYPE_RETIRED nodegroup/unsaid");
    }

    @Test
    void whatEksWouldRefuseAboutAnAddon() {
        Result rejected = reject("""
                addons:
                  - {name: core-dns}
                  - {name: kube-proxy, version: v1.99.0-eksbuild.1}
                  - {name: adot, serviceAccountRoleArn: 'arn:aws:iam::000000000000:role/none'}
                  - {name: coredns, version: v1.12.3-eksbuild.1}
                  - name: vpc-cni
                    configurationValues:
                      env:
                        WARM_IP_TARGETS: '5'
                      tolerations: none
                """);

        assertThat(located(rejected))
                .containsExactlyInAnyOrder(
                        "ADDON_NOT_FOUND 6",
                        "ADDON_VERSION_NOT_FOUND 7",
                        "ROLE_NOT_FOUND 8",
                        "ADDON_INCOMPATIBLE 9",
                        "INVALID_CONFIGURATION 13",
                        "INVALID_CONFIGURATION 14");
        assertThat(rejected.text()).contains("v1.32.6-eksbuild.2", "'WARM_IP_TARGET'");
    }

    @Test
    void anAddonCannotChangeItsNamespace() {
        converge("addons: [{name: kube-proxy}]");
        assertThat(located(reject("addons: [{name: kube-proxy, namespaceConfig: {namespace: other}}]")))
                .containsExactly("IMMUTABLE_FIELD 5");
    }

    @Test
    void aRoleAndSubnetsAreNeededOnlyToCreate() {
        converge("nodegroups: [{name: old}]");
        Result rejected =
                stack.await(stack.start(Map.of("spec", "cluster: prod\nnodegroups: [{name: old}, {name: new}]")));

        assertThat(rejected.findings())
                .extracting(Finding::code, finding -> String.valueOf(finding.resource()), Finding::field)
                .containsExactlyInAnyOrder(
                        tuple("FIELD_REQUIRED", "nodegroup/new", "nodeRole"),
                        tuple("FIELD_REQUIRED", "nodegroup/new", "subnets"));
    }

    @Test
    void whatMayFailLaterIsAWarningAndASoundSpecHasNone() {
        eks.account().addRole(ROLES + "lambda", List.of("lambda.amazonaws.com"));
        eks.account().addSubnet(new Account.Subnet("subnet-0f0f0f0f", MemoryAccount.VPC, "us-east-1a", 0, false));

        Result planned = plan("""
                nodegroups: [{name: workers, subnets: [subnet-0f0f0f0f], taints: [{key: kubernetes.io/os, effect: NO_SCHEDULE}]}]
                podIdentityAssociations: [{namespace: data, serviceAccount: loader, roleArn: '%slambda'}]
                addons: [{name: eks-pod-identity-agent}]
                """.formatted(ROLES));

        assertThat(planned.outcome()).isEqualTo(Outcome.PLANNED);
        assertThat(planned.findings())
                .extracting(Finding::code)
                .containsExactlyInAnyOrder("ROLE_NOT_TRUSTED", "NO_FREE_ADDRESSES", "INVALID_TAINT");
        assertThat(plan("nodegroups: [{name: workers}]").findings()).isEmpty();
    }

    @Test
    void theGroupQuotaCountsUnownedGroupsAndIsWarnedOfOnce() {
        eks.setup()
                .createNodegroup(request -> request.clusterName(CLUSTER)
                        .nodegroupName("stranger")
                        .nodeRole(MemoryAccount.NODE_ROLE)
                        .subnets(MemoryAccount.SUBNETS));

        for (int groups = 29; groups <= 31; groups++) {
            String spec = IntStream.range(0, groups)
                    .mapToObj("{name: g%d}"::formatted)
                    .collect(Collectors.joining(", ", "nodegroups: [", "]"));
            assertThat(plan(spec).findings())
                    .as(groups + " groups")
                    .hasSize(groups < 30 ? 0 : 1)
                    .allMatch(finding -> finding.severity() == Finding.Severity.WARNING);
        }
    }

    @Test
    void aDeniedReadIsAWarningAndNoPass() {
        eks.account().addTemplateVersion("workers", null, null);
        eks.denyAccess("ec2", true);
        eks.denyAccess("iam", true);
        String spec = "nodegroups: [{name: workers, launchTemplate: {name: workers, version: '1'}}]";

        assertThat(plan(spec).findings())
                .allMatch(finding -> finding.code().equals("NOT_CHECKED") && !finding.blocks())
                .extracting(Finding::field)
                .containsOnly("nodeRole", "subnets", "launchTemplate.version");
        converge(spec);
    }

    @Test
    void anAliasThatMayNotBeReadIsNeverGuessed() {
        eks.account().addTemplateVersion("workers", null, null);
        eks.denyAccess("ec2", true);
        eks.denyAccess("ssm", true);

        rejectsEach("""
                ALIAS_UNRESOLVED launchTemplate: {name: workers, version: $Latest}
                ALIAS_UNRESOLVED releaseVersion: latest
                """);
    }

    /** Each row is a code and the fields of a group that should earn just that error. The groups are g0, g1 and so on. */
    private Result rejectsEach(String table) {
        StringBuilder spec = new StringBuilder("nodegroups:\n");
        List<String> expected = new ArrayList<>();
        for (String row : table.lines().toList()) {
            String[] cells = row.split(" +", 2);
            spec.append("  - {name: g%d, %s}\n".formatted(expected.size(), cells[1]));
            expected.add(cells[0] + " " + (HEAD + spec).lines().count());
        }
        Result rejected = reject(spec.toString());
        assertThat(located(rejected)).as(rejected.text()).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(rejected.findings()).noneMatch(finding -> finding.fix().isBlank());
        return rejected;
    }

    private static List<String> located(Result result) {
        return result.findings().stream()
                .filter(Finding::blocks)
                .map(finding -> finding.code() + " " + finding.line())
                .toList();
    }

    private static ResponseLaunchTemplateData.Builder data() {
        return ResponseLaunchTemplateData.builder();
    }
}
