package eksreconciler.run.operation;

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
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailuresTest {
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
    void aRefusalHasOneRemedy(Action action, Call call, int status, String text, String shown, Failures.Remedy remedy) {
        Operation.Refusal refusal = new Operation.Refusal(status, new Problem(text, text, List.of()));

        assertThat(Failures.ofRefusal(Staged.intent(action, call, "{}"), refusal, Staged.group(shown))
                        .remedy())
                .isEqualTo(remedy);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ROLL     | UpdateNodegroupVersion | PodEvictionFailure                | RETRY_SLOWLY | disruption budget
            DELETE   | DeleteNodegroup        | Ec2SecurityGroupDeletionFailure   | RETRY_SLOWLY | Detach
            CLEAN_UP | DeleteNodegroup        | Ec2SecurityGroupDeletionFailure   | PERSON       | Detach
            CREATE   | CreateNodegroup        | IamThrottling                     | RETRY        | Remove the cause
            CREATE   | CreateNodegroup        | IamThrottling NodeCreationFailure | PERSON       | did not join
            CREATE   | CreateNodegroup        |                                   | PERSON       | Remove the cause
            """)
    void aFailureHasOneRemedyAndAFix(Action action, Call call, String codes, Failures.Remedy remedy, String fix) {
        List<Problem> problems = codes == null
                ? List.of()
                : Stream.of(codes.split(" ")).map(Staged::problem).toList();

        Failures.Diagnosis diagnosis = Failures.ofFailure(Staged.intent(action, call, "{}"), problems);

        assertThat(diagnosis.remedy()).isEqualTo(remedy);
        assertThat(diagnosis.fix()).contains(fix);
        assertThat(diagnosis.problems()).isNotEmpty();
    }

    @Test
    void aChangeThatDidNotTakeIsNamedUnlessAnAutoscalerMayHaveUndoneIt() {
        Intent intent = Staged.intent(
                Action.CONFIGURE,
                Call.UpdateNodegroupConfig,
                "{}",
                new Change("labels.team", "old", "new", Risk.NONE),
                new Change(Field.DESIRED_SIZE, "1", "5", Risk.NONE));

        assertThat(Failures.didNotTake(intent, Staged.group("ACTIVE"))
                        .problems()
                        .get(0)
                        .message())
                .endsWith("no sign of labels.team: old -> new.");
        assertThat(Failures.didNotTake(intent, Staged.group("UPDATE_FAILED changed"))
                        .problems()
                        .get(0)
                        .message())
                .endsWith("the status UPDATE_FAILED.");
    }
}
