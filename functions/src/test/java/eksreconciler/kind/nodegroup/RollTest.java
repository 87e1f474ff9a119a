package eksreconciler.kind.nodegroup;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.Action;
import eksreconciler.plan.KindProposal;
import eksreconciler.plan.Step;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When nodes are replaced, and with what. The control plane is on 1.32. */
class RollTest extends Groups {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # EKS shows                    | cluster | group                           | sent
            old                            |         |                                 |
            old                            | 1.32    |                                 | version=1.32
            old                            | 1.32    | version: "1.31"                 |
            old                            | 1.34    |                                 | version=1.32
            old                            | 1.32    | releaseVersion: latest          | releaseVersion=1.32.9-20250901 version=1.32
            old                            |         | releaseVersion: latest          | releaseVersion=1.31.9-20250901 version=1.31
            old                            | 1.33    | releaseVersion: 1.33.0-20250901 | version=1.32
                                           | 1.32    | releaseVersion: 1.32.4-20250701 | releaseVersion=1.32.4-20250701 version=1.32
            releaseVersion=1.32.9-20251001 | 1.32    | releaseVersion: latest          |
            amiType=BOTTLEROCKET_x86_64    | 1.32    | releaseVersion: latest          | releaseVersion=1.40.0-abcdef12 version=1.32
                                           | 1.33    | releaseVersion: latest          |
            custom old                     | 1.32    |                                 |
            """)
    void nodesMoveToTheClustersVersionOrStayOnTheirOwn(String shown, String cluster, String group, String sent) {
        group("a", shown);

        KindProposal proposal = propose(asked(yaml(cluster, group)));

        assertThat(sent(proposal)).isEqualTo(sent);
        assertThat(proposal.findings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # EKS shows    | cluster | template | sent
            template=1     |         | $Default |
            template=1     |         | $Latest  | launchTemplate.version=2 releaseVersion=1.32.3-20250601 version=1.32
            template=1 old | 1.32    | 2        | launchTemplate.version=2 version=1.32
            template=1     | 1.33    | 2        |
            custom         | 1.32    | 4        | launchTemplate.version=4
            custom         | 1.33    | 4        |
            """)
    void aNewTemplateVersionKeepsTheAmiOrSharesTheUpgradesRoll(
            String shown, String cluster, String template, String sent) {
        group("a", shown);

        KindProposal proposal = propose(asked(yaml(cluster, "launchTemplate: {name: t, version: " + template + "}")));

        assertThat(sent(proposal, "(?!launchTemplate.id)")).isEqualTo(sent);
        assertThat(proposal.findings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # b in EKS | b in the spec                   | a rolls before the upgrade
                       | rollAfter: [a]                  | false
            old        | rollAfter: [a]                  | true
            old        |                                 | false
                       | rollAfter: [a], version: "1.32" | true
                       | rollAfter: [a], version: "1.33" | false
            """)
    void aCanaryRollsAtOnceIfItsFollowerCannotWaitForTheUpgrade(String shown, String follower, boolean rolls) {
        group("a", "template=1");
        group("b", shown);
        group("unrelated", "old");
        String spec = "version: '1.33'\nnodegroups: [{name: a, launchTemplate: {name: t, version: 2}}, {name: b, "
                + Objects.toString(follower, "") + "}]";

        assertThat(actions(propose(asked(spec))).contains("roll a")).isEqualTo(rolls);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # EKS shows                           | cluster | group                                 | finding
                                                  |         | version: "1.33"                       | ERROR VERSION_AHEAD_OF_CLUSTER version
                                                  | 1.31    |                                       | WARNING NODEGROUP_AHEAD version
            version=1.30                          | 1.31    |                                       | WARNING VERSION_UNREACHABLE version
            version=1.30                          |         | version: "1.31"                       | ERROR VERSION_UNREACHABLE version
                                                  |         | releaseVersion: 1.32.1-20250101       | WARNING RELEASE_BACKWARDS releaseVersion
                                                  |         | releaseVersion: 1.31.1-20250101       | ERROR RELEASE_MISMATCH releaseVersion
            amiType=AL2023_ARM_64_STANDARD        |         | releaseVersion: latest                | ERROR ALIAS_UNRESOLVED releaseVersion
            amiType=AL2_x86_64 old                | 1.33    |                                       | ERROR AMI_TYPE_RETIRED amiType
            custom                                |         | version: "1.32"                       | ERROR TEMPLATE_CONFLICT version
            custom                                |         | releaseVersion: latest                | ERROR TEMPLATE_CONFLICT releaseVersion
            custom                                |         | launchTemplate: {name: t, version: 2} | ERROR TEMPLATE_CONFLICT launchTemplate.version
            template=1                            |         | launchTemplate: {name: t, version: 3} | ERROR TEMPLATE_CONFLICT launchTemplate.version
            template=1                            |         | launchTemplate: {name: t, version: 5} | ERROR TEMPLATE_CONFLICT launchTemplate.version
            template=5 -instanceTypes             |         | launchTemplate: {name: t, version: 6} | ERROR ARCHITECTURE_MISMATCH instanceTypes
            old DEGRADED issue=AccessDenied       | 1.32    |                                       | ERROR ROLL_REFUSED
            old DEGRADED issue=ClusterUnreachable | 1.32    |                                       |
            old ACTIVE issue=NodeCreationFailure  | 1.32    |                                       |
            """)
    void aRollThatEksWouldRefuseIsReportedFirst(String shown, String cluster, String group, String finding) {
        group("a", shown);

        assertThat(found(propose(asked(yaml(cluster, group))))).isEqualTo(finding);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            AccessDenied              | Fix them first
            Ec2LaunchTemplateNotFound | cannot be brought back
            """)
    void aRefusedRollSaysWhetherTheGroupCanBeSaved(String issue, String advice) {
        group("a", "DEGRADED issue=" + issue);

        assertThat(propose("releaseVersion: latest").findings().get(0).fix()).contains(advice);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # EKS shows | cluster | template | sent
            template=1  | 1.32    | 1        | launchTemplate.version=1
            template=1  | 1.33    | 2        | launchTemplate.version=2
            custom      | 1.32    | 4        | launchTemplate.version=4
            custom      | 1.33    | 4        | launchTemplate.version=3
            """)
    void aFailedRollIsMadeAgainButNeverToAnAmiAheadOfTheCluster(
            String shown, String cluster, String template, String sent) {
        group("a", shown);
        failed("a", Action.ROLL);

        KindProposal proposal = propose(asked(yaml(cluster, "launchTemplate: {name: t, version: " + template + "}")));

        assertThat(sent(proposal, "launchTemplate.version")).isEqualTo(sent);
    }

    @Test
    void aRollIsForcedOnlyWithAnApprovalAndThenWarns() {
        group("a", "");

        KindProposal forced = propose("releaseVersion: latest", "force:nodegroup/a");

        assertThat(actions(forced)).isEqualTo("roll a (force)");
        assertThat(sent(forced, "force")).isEqualTo("force=true");
        assertThat(found(forced)).isEqualTo("WARNING FORCED_ROLL");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # EKS shows                                                           | at a time
            updateConfig.maxUnavailable=3                                         | 3
            -updateConfig.maxUnavailable                                          | 1
            -updateConfig.maxUnavailable updateConfig.maxUnavailablePercentage=50 | 3
            """)
    void aRollSaysHowManyNodesGoAtOnce(String shown, int atATime) {
        group("a", shown);

        assertThat(only(propose("releaseVersion: latest")).nodes()).contains(new Step.Nodes(5, atATime));
    }

    @Test
    void anAliasThatCannotBeResolvedIsReportedOnceWithItsCause() {
        String spec = PLACED + ", launchTemplate: {name: gone, version: $Latest}";
        assertThat(found(propose(spec))).isEqualTo("ERROR TEMPLATE_NOT_FOUND launchTemplate.version");
        assertThat(propose(spec).findings().get(0).message()).contains("$Latest of the launch template gone");

        group("a", "template=1");
        offers.denied = true;
        assertThat(found(propose("launchTemplate: {name: t, version: $Latest}")))
                .isEqualTo("ERROR ALIAS_UNRESOLVED launchTemplate.version");
    }
}
