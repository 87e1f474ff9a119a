package eksreconciler.kind.nodegroup;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.KindProposal;
import eksreconciler.plan.live.Catalog;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a new group is created with, and what is checked before. */
class CreationTest extends Groups {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # spec                                                                       | sent
                                                                                         |
            scalingConfig: {minSize: 3}                                                  | desired=3 max=3 min=3
            scalingConfig: {minSize: 0}                                                  | desired=0 max=1 min=0
            scalingConfig: {maxSize: 9}                                                  | desired=1 max=9 min=1
            scalingConfig: {desiredSize: 4}                                              | desired=4 max=4 min=1
            scalingConfig: {desiredSize: 0}                                              | desired=0 max=1 min=0
            instanceTypes: [m6i.large, c6i.large]                                        | instanceTypes=[m6i.large,c6i.large]
            capacityType: SPOT, diskSize: 50, labels: {k: v}                             | capacityType=SPOT diskSize=50 labels.k=v
            remoteAccess: {ec2SshKey: k}                                                 | remoteAccess.ec2SshKey=k
            updateConfig: {updateStrategy: MINIMAL}                                      | updateConfig.maxUnavailable=1 updateConfig.updateStrategy=MINIMAL
            onCreate: {diskSize: 80, scalingConfig: {minSize: 2}}                        | diskSize=80 desired=2 max=2 min=2
            onCreate: {diskSize: 80}, diskSize: 50                                       | diskSize=50
            onCreate: {diskSize: 80}, launchTemplate: {name: t}                          | launchTemplate.name=t
            onCreate: {instanceTypes: [m5.large]}, launchTemplate: {name: t, version: 5} | launchTemplate.name=t launchTemplate.version=5
            """)
    void aCreateSendsWhatIsDeclaredAndWhatEksRequiresWithIt(String spec, String sent) {
        KindProposal proposal = propose(PLACED + ", " + Objects.toString(spec, ""));

        assertThat(actions(proposal)).isEqualTo("create a");
        assertThat(sent(proposal, "(?!nodeRole|subnets|tags|version)")).isEqualTo(sent);
        assertThat(proposal.findings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # spec                                                           | sent
            releaseVersion: latest                                           | releaseVersion=1.32.9-20250901 version=1.32
            releaseVersion: latest, amiType: BOTTLEROCKET_x86_64             | amiType=BOTTLEROCKET_x86_64 releaseVersion=1.40.0-abcdef12 version=1.32
            releaseVersion: latest, onCreate: {amiType: BOTTLEROCKET_x86_64} | amiType=BOTTLEROCKET_x86_64 releaseVersion=1.40.0-abcdef12 version=1.32
            launchTemplate: {name: t, version: 1}                            | version=1.32
            launchTemplate: {name: t, version: 3}, amiType: CUSTOM           |
            launchTemplate: {name: unreadable}                               |
            """)
    void aVersionIsSentOnlyWhereTheAmiIsKnownNotToBeCustom(String spec, String sent) {
        assertThat(sent(propose(PLACED + ", " + spec), "amiType|release|version"))
                .isEqualTo(sent);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # cluster | group                                                             | finding
                      | version: "1.32"                                                   |
                      | version: "1.31"                                                   | ERROR VERSION_UNREACHABLE version
                      | instanceTypes: [m7g.large]                                        | ERROR ARCHITECTURE_MISMATCH instanceTypes
                      | updateConfig: {maxUnavailable: 3}                                 | ERROR INVALID_SIZE updateConfig.maxUnavailable
                      | launchTemplate: {name: t, version: 6}                             | ERROR ARCHITECTURE_MISMATCH instanceTypes
                      | launchTemplate: {name: t, version: 7}                             | ERROR TEMPLATE_CONFLICT launchTemplate.version
                      | launchTemplate: {name: t, version: 9}                             | ERROR TEMPLATE_NOT_FOUND launchTemplate.version
                      | launchTemplate: {name: t, version: 5}, instanceTypes: [m5.large]  | ERROR TEMPLATE_CONFLICT instanceTypes
                      | launchTemplate: {name: t, version: 3}, amiType: AL2_x86_64        | ERROR TEMPLATE_CONFLICT amiType
                      | launchTemplate: {name: t, version: 1}, amiType: CUSTOM            | ERROR TEMPLATE_CONFLICT amiType
                      | launchTemplate: {name: t, version: 3}, instanceTypes: [m7g.large] |
            1.33      | launchTemplate: {name: t, version: 3}                             | WARNING CUSTOM_AMI_BEFORE_UPGRADE
            1.33      | launchTemplate: {name: t, version: 1}                             |
            """)
    void aCreateThatEksWouldRefuseIsReportedFirst(String cluster, String group, String finding) {
        assertThat(found(propose(asked(yaml(cluster, PLACED + ", " + group))))).isEqualTo(finding);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # subnet in | free addresses | finding
            vpc-1       | 0              | WARNING NO_FREE_ADDRESSES subnets
            vpc-2       | 9              | ERROR SUBNET_IN_OTHER_VPC subnets
            """)
    void aSubnetMustBeInTheClustersVpcAndHaveRoom(String vpc, int free, String finding) {
        offers.subnets.put(SUBNET, new Catalog.Subnet(SUBNET, vpc, free, false));

        assertThat(found(propose(PLACED))).isEqualTo(finding);
    }

    @Test
    void aNewGroupTakesARoleAndSubnetsThatExist() {
        assertThat(found(propose(""))).isEqualTo("ERROR FIELD_REQUIRED nodeRole, ERROR FIELD_REQUIRED subnets");

        offers.roles.clear();
        offers.subnets.clear();
        assertThat(found(propose(PLACED))).isEqualTo("ERROR ROLE_NOT_FOUND nodeRole, ERROR SUBNET_NOT_FOUND subnets");
    }

    @Test
    void privateNetworkingPicksAmongTheClustersSubnets() {
        assertThat(sent(propose("onCreate: {privateNetworking: true}"), "subnets"))
                .isEqualTo("subnets=[" + SUBNET + "]");
        assertThat(propose("onCreate: {privateNetworking: false}").findings())
                .anyMatch(finding -> finding.message().contains("none that suit privateNetworking"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # groups in EKS | finding
            29              |
            30              | WARNING QUOTA
            """)
    void groupsOfOthersCountTowardsTheQuota(int groups, String finding) {
        IntStream.range(0, groups).forEach(i -> unowned("nodegroup/g" + i, "ACTIVE"));

        assertThat(found(propose(PLACED))).isEqualTo(finding);
    }

    @Test
    void aGroupOfTheSameNameIsAdoptedUnlessItIsOursUnderAnotherName() {
        unowned("nodegroup/a", "ACTIVE");
        assertThat(actions(propose(""))).isEqualTo("adopt a (adopt)");

        group("b-000001", "");
        assertThat(found(propose(asked("nodegroups: [{name: b}, {name: b-000001}]"))))
                .isEqualTo("ERROR NAME_TAKEN");
    }
}
