package eksreconciler.kind.nodegroup;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.KindProposal;
import eksreconciler.plan.SdkJson;
import eksreconciler.plan.Step;
import eksreconciler.spec.ResourceId;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How a group gives way to a successor, and how groups go. */
class ReplacementTest extends Groups {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # a in EKS                | its successor             | steps
            diskSize=50               |                           | tag a
            ACTIVE                    |                           | replace a-* (replace)
            CREATE_FAILED             |                           | clean-up a
            diskSize=50 DELETE_FAILED |                           | replace a-* (replace)
            ACTIVE                    | diskSize=50               | tag a-000001, retire a (retire)
            ACTIVE                    | diskSize=50 DEGRADED      | tag a-000001, retire a (retire) held
            ACTIVE                    | diskSize=50 CREATE_FAILED | clean-up a-000001
            diskSize=50               | diskSize=99               | tag a, retire a-000001 (retire)
            ACTIVE                    | diskSize=99               | replace a-* (replace)
            """)
    void theGroupWhoseImmutableFieldsMatchIsCurrent(String first, String successor, String steps) {
        group("a", first);
        if (successor != null) {
            group("a-000001", successor);
        }

        assertThat(actions(propose("diskSize: 50, tags: {k: v}"))).isEqualTo(steps);
    }

    @Test
    void anInstanceTypeThatTheTemplateGivesIsNoCause() {
        group("a", "template=5 -instanceTypes");

        assertThat(actions(propose("instanceTypes: [m6i.large]"))).isNull();
        assertThat(actions(propose("instanceTypes: [m5.large]"))).isEqualTo("replace a-* (replace)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # EKS shows                           | spec                                                     | of these            | is sent
                                                  |                                                          | min/max/desired     | desired=5 max=10 min=2
                                                  | scalingConfig: {desiredSize: 3}                          | desired             | desired=5
                                                  | scalingConfig: {desiredSize: 3}, manageDesiredSize: true | desired             | desired=3
                                                  | scalingConfig: {maxSize: 4}                              | desired             | desired=4
            instanceTypeOrder=m6i.large,c6i.large |                                                          | instanceTypes       | instanceTypes=[m6i.large,c6i.large]
                                                  |                                                          | release             | releaseVersion=1.32.3-20250601
            old                                   |                                                          | release/version     | version=1.32
                                                  | amiType: BOTTLEROCKET_x86_64                             | release             |
                                                  | launchTemplate: {name: t}                                | disk/launch         | launchTemplate.name=t
            template=2                            | launchTemplate: {name: t}                                | launchTemplate.v    | launchTemplate.version=2
            template=2                            | launchTemplate: {name: other}                            | launch              | launchTemplate.name=other
            custom                                | launchTemplate: {name: other}                            | ami/release/version | version=1.32
            labels.ours=x labels.theirs=x         |                                                          | labels              | labels.ours=x labels.theirs=x
            labels.ours=x labels.theirs=x         | labels: {}                                               | labels              | labels.theirs=x
            tags.ours=x                           | tags: {}                                                 | tags                | tags.eks-reconciler:name=a tags.eks-reconciler:owner=us
            taints.ours:NO_SCHEDULE=              | taints: []                                               | taints              |
            """)
    void aSuccessorInheritsWhatTheSpecLeavesOpen(String shown, String spec, String fields, String sent) {
        group("a", shown, "labels.ours", "tags.ours", "taints.ours:NO_SCHEDULE");

        KindProposal proposal = propose("capacityType: SPOT, " + Objects.toString(spec, ""));

        assertThat(sent(proposal, fields.replace('/', '|'))).isEqualTo(sent);
    }

    @Test
    void keysThatOthersSetDoNotBecomeOursOnTheSuccessor() {
        group("a", "labels.ours=x labels.theirs=x", "labels.ours");

        assertThat(only(propose("diskSize: 50")).changes())
                .extracting(Change::field)
                .containsExactly("diskSize", "labels.ours");
    }

    @Test
    void aSuccessorFollowsTheOldestWholeGroupAtTheSizeOfTheLargest() {
        group("a", "DELETE_FAILED labels.from=first");
        group("a-000002", "labels.from=second");
        group("a-000001", "labels.from=third desired=8");

        assertThat(sent(propose("diskSize: 50"), "labels|desired")).isEqualTo("labels.from=second desired=8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # EKS shows | spec                        | finding
                        | scalingConfig: {maxSize: 5} |
                        | scalingConfig: {maxSize: 4} | WARNING SCALE_IN maxSize
            template=1  | diskSize: 50                | ERROR TEMPLATE_CONFLICT diskSize
            """)
    void aSuccessorIsCheckedAgainstTheOldGroup(String shown, String spec, String finding) {
        group("a", shown);

        assertThat(found(propose("capacityType: SPOT, " + spec))).isEqualTo(finding);
    }

    @Test
    void aSuccessorsNameIsFreeAndFitsEks() {
        String name = "n".repeat(63);
        String spec = "nodegroups: [{name: " + name + ", diskSize: 50}]";
        group(name, "");
        ResourceId first = only(propose(asked(spec))).target();
        unowned(first.toString(), "ACTIVE");

        assertThat(only(propose(asked(spec))).target().name())
                .matches("n{56}-[0-9a-f]{6}")
                .isNotEqualTo(first.name());
    }

    @Test
    void anApprovalNamesTheCauseAndIsNotAskedAgainForAFailedSuccessor() {
        group("a", "");
        Step step = only(propose("diskSize: 50"));
        assertThat(step.need().orElseThrow().why()).contains("diskSize: 20 -> 50");

        failed(step.target().name(), Action.REPLACE);
        assertThat(only(propose("diskSize: 50")).need()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # groups, oldest first | a in EKS | step for b
            b a                    | ACTIVE   | delete b (delete)
            b a                    | DEGRADED | delete b (delete) held
            a b                    | DEGRADED | delete b (delete)
            """)
    void aDroppedGroupWaitsForNewerOnesToBeHealthy(String order, String status, String step) {
        List.of(order.split(" ")).forEach(name -> group(name, name.equals("a") ? status : ""));

        KindProposal proposal = propose("");

        assertThat(actions(proposal)).isEqualTo(step);
        assertThat(SdkJson.write(only(proposal).request()).path("nodegroupName").asText())
                .isEqualTo("b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # authentication   | the group that stays | warned
            API_AND_CONFIG_MAP |                      | false
            API_AND_CONFIG_MAP | nodeRole=other       | true
            API                | nodeRole=other       | false
            """)
    void deletingARolesLastGroupWarnsThatItLeavesAwsAuth(String mode, String staying, boolean warned) {
        unowned("cluster/prod", "ACTIVE authenticationMode=" + mode);
        group("a", staying);
        group("b", "");
        group("c", "");

        String found = found(propose(""));

        assertThat(found).contains("WARNING DELETE_IGNORES_BUDGETS");
        assertThat(found.contains("ROLE_LEAVES_AWS_AUTH")).isEqualTo(warned);
    }
}
