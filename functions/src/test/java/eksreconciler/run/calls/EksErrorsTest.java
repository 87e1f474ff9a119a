package eksreconciler.run.calls;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.Action;
import eksreconciler.plan.Call;
import eksreconciler.plan.Change;
import eksreconciler.plan.Intent;
import eksreconciler.plan.Operation;
import eksreconciler.plan.Risk;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Problem;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.eks.model.AddonIssueCode;
import software.amazon.awssdk.services.eks.model.ErrorCode;
import software.amazon.awssdk.services.eks.model.NodegroupIssueCode;

class EksErrorsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # action     | call                     | HTTP | code and message                    | EKS shows     | remedy
            CONFIGURE    | UpdateClusterConfig      | 400  | No changes needed                   | ACTIVE        | CONFIRM
            DELETE       | DeleteAddon              | 404  | Gone                                |               | CONFIRM
            DISASSOCIATE | DisassociateAccessPolicy | 404  | Gone                                |               | CONFIRM
            RELEASE      | UntagResource            | 404  | Gone                                |               | CONFIRM
            TAG          | TagResource              | 404  | Gone                                |               | RETRY
            DELETE       | DeleteAddon              | 400  | Bad                                 | ACTIVE        | PERSON
            ROLL         | UpdateNodegroupVersion   | 429  | Slow down                           | ACTIVE        | WAIT
            ROLL         | UpdateNodegroupVersion   | 400  | Throttling                          | ACTIVE        | WAIT
            ROLL         | UpdateNodegroupVersion   | 400  | Cluster x currently has an update   | ACTIVE        | WAIT
            ROLL         | UpdateNodegroupVersion   | 403  | The role does not exist             | ACTIVE        | PERSON
            ROLL         | UpdateNodegroupVersion   | 409  | In use                              | UPDATING      | WAIT
            ROLL         | UpdateNodegroupVersion   | 409  | In use                              | DEGRADED      | RETRY
            UPDATE       | UpdateAddon              | 409  | In use                              | UPDATE_FAILED | RETRY
            CREATE       | CreateAddon              | 409  | In use                              | CREATE_FAILED | WAIT
            REPAIR       | UpdateAddon              | 409  | In use                              | CREATE_FAILED | WAIT
            REPAIR       | UpdateAddon              | 400  | It is in the state CREATE_FAILED    | CREATE_FAILED | WAIT
            REPAIR       | UpdateAddon              | 400  | It is in the state CREATE_FAILED    | ACTIVE        | PERSON
            REPAIR       | UpdateAddon              | 400  | Bad                                 | CREATE_FAILED | PERSON
            CREATE       | CreateAccessEntry        | 400  | The role does not exist             |               | RETRY
            """)
    void aRefusalHasOneRemedy(
            Action action, Call call, int status, String text, String shown, Diagnosis.Remedy remedy) {
        Operation.Refusal refusal = new Operation.Refusal(status, new Problem(text, text, List.of()));

        assertThat(EksErrors.ofRefusal(StagedEks.intent(action, call, "{}"), refusal, StagedEks.group(shown))
                        .remedy())
                .isEqualTo(remedy);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ROLL     | UpdateNodegroupVersion | PodEvictionFailure                | RETRY_SLOWLY | disruption budget
            DELETE   | DeleteNodegroup        | Ec2SecurityGroupDeletionFailure   | RETRY_SLOWLY | Detach
            CLEAN_UP | DeleteNodegroup        | Ec2SecurityGroupDeletionFailure   | PERSON       | Detach
            CREATE   | CreateNodegroup        | IamThrottling                     | RETRY        | throttling
            CREATE   | CreateNodegroup        | IamThrottling NodeCreationFailure | PERSON       | did not join
            CREATE   | CreateNodegroup        | NodeCreationFailure AmiIdNotFound | PERSON       | whose AMI exists
            CREATE   | CreateNodegroup        | AutoScalingGroupRateLimitExceeded | RETRY        | throttling
            CREATE   | CreateNodegroup        |                                   | PERSON       | Remove the cause
            """)
    void aFailureHasOneRemedyAndAFix(Action action, Call call, String codes, Diagnosis.Remedy remedy, String fix) {
        List<Problem> problems = codes == null
                ? List.of()
                : Stream.of(codes.split(" ")).map(StagedEks::problem).toList();

        Diagnosis diagnosis = EksErrors.ofFailure(StagedEks.intent(action, call, "{}"), problems);

        assertThat(diagnosis.remedy()).isEqualTo(remedy);
        assertThat(diagnosis.fix()).contains(fix);
        assertThat(diagnosis.problems()).isNotEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            400 | You are not authorized to launch instances with this launch template                 | PERSON | Grant ec2:RunInstances, with ec2:CreateTags
            400 | You are not authorized to launch instances. Encoded authorization failure message: x | PERSON | decode-authorization-message
            400 | Failed to validate if SLR: R already exists due to missing permissions for 'iam:GetRole' | PERSON | Grant iam:GetRole to the Apply function's role
            400 | Failed to validate if SLR                                                            | PERSON | Grant iam:GetRole
            400 | Failed to create service linked role: R due to missing permissions for 'iam:CreateServiceLinkedRole' | PERSON | Grant iam:CreateServiceLinkedRole
            400 | User: arn:aws:sts::1:assumed-role/A/b is not authorized to perform: ec2:DescribeSubnets | PERSON | Grant ec2:DescribeSubnets
            400 | The role does not exist, or you are not authorized to use it                         | PERSON | CloudTrail
            403 | User: arn:aws:sts::1:assumed-role/A/b is not authorized to perform: iam:PassRole on r | PERSON | PassableRoleArns parameter
            403 | User: arn:aws:sts::1:assumed-role/A/b is not authorized to perform: eks:CreateAddon  | PERSON | lacks eks:CreateAddon
            400 | Nodegroup health has issues other than [ AsgInstanceLaunchFailures, ClusterUnreachable ] | PERSON | under a new name
            400 | Nodegroup Kubernetes version should be equal to Cluster kubernetes version 1.32      | RETRY  | upgrade of the cluster
            400 | Requested release version 1.31.0-1 is not valid for kubernetes version 1.32          | PERSON | Set releaseVersion
            400 | Minimum capacity 3 can't be greater than desired size 2                              | RETRY  | autoscaler
            400 | You cannot specify the field kubernetesVersion when using custom AMIs                | PERSON | leave amiType
            400 | Label cannot contain reserved prefixes [k8s.io/]                                     | PERSON | Rename the label
            400 | Following required service principals [ec2.amazonaws.com] were not found             | PERSON | trust policy
            400 | Role provided in the request does not exist                                          | RETRY  | path included
            400 | The cluster's authentication mode must be set to one of [API, API_AND_CONFIG_MAP]    | PERSON | Set authenticationMode
            400 | Unsupported authentication mode update from API to API_AND_CONFIG_MAP                | PERSON | only moves towards API
            400 | Unsupported Kubernetes minor version update from 1.30 to 1.33                        | PERSON | offers that version
            400 | The cluster has failing insights                                                     | PERSON | Resolve the failing
            400 | ResourceLimitExceededException                                                       | PERSON | Service Quotas
            400 | No cluster found for name: prod.                                                     | RETRY  | deleted the cluster
            400 | Cluster 'prod' is not in ACTIVE status                                               | WAIT   | less busy
            409 | Nodegroup cannot be updated as it is currently not in Active State                   | WAIT   | other update
            409 | NodeGroup already exists with name a and cluster name prod                           | WAIT   | Adopt it
            404 | No node group found for name: a.                                                     | RETRY  | who deletes
            """)
    void aRefusalSaysWhatToDo(int status, String message, Diagnosis.Remedy remedy, String fix) {
        Diagnosis diagnosis = EksErrors.ofRefusal(
                StagedEks.intent(Action.CREATE, Call.CreateNodegroup, "{}"),
                new Operation.Refusal(status, new Problem("Refused", message, List.of())),
                Optional.empty());

        assertThat(diagnosis.remedy()).isEqualTo(remedy);
        assertThat(diagnosis.fix()).contains(fix);
    }

    @Test
    void everyCodeThatTheSdkKnowsHasAFixOfItsOwn() {
        Stream<String> codes = Stream.of(
                        NodegroupIssueCode.knownValues(), AddonIssueCode.knownValues(), ErrorCode.knownValues())
                .flatMap(Set::stream)
                .map(Object::toString);
        String general = Fixes.ofFailure(List.of(StagedEks.problem("SomethingNew")));

        assertThat(codes.filter(code ->
                        Fixes.ofFailure(List.of(StagedEks.problem(code))).equals(general)))
                .containsOnly("Unknown");
    }

    @Test
    void aChangeThatDidNotTakeIsNamedUnlessAnAutoscalerMayHaveUndoneIt() {
        Intent intent = StagedEks.intent(
                Action.CONFIGURE,
                Call.UpdateNodegroupConfig,
                "{}",
                new Change("labels.team", "old", "new", Risk.NONE),
                new Change(Field.DESIRED_SIZE, "1", "5", Risk.NONE));

        assertThat(EksErrors.didNotTake(intent, StagedEks.group("ACTIVE"))
                        .problems()
                        .get(0)
                        .message())
                .endsWith("no sign of labels.team: old -> new.");
        assertThat(EksErrors.didNotTake(intent, StagedEks.group("UPDATE_FAILED changed"))
                        .problems()
                        .get(0)
                        .message())
                .endsWith("the status UPDATE_FAILED.");
    }
}
