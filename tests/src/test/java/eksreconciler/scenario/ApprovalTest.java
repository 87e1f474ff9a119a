package eksreconciler.scenario;

import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.runner.Execution;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.DeleteNodegroupRequest;

class ApprovalTest extends ClusterScenario {
    private static final String WORKERS = "nodegroups: [{name: workers}]\n";

    @Test
    void anApprovalInTheSpecNeedsItsFingerprint() {
        converge(WORKERS);
        String delete = approval(reject(""), "APPROVAL_REQUIRED");

        assertThat(reject(approving("delete:nodegroup/workers")).text()).contains("fingerprint");
        assertThat(approval(reject(approving("delete:nodegroup/workers@000000")), "APPROVAL_REQUIRED"))
                .isEqualTo(delete);

        converge(approving(delete));
        assertThat(groupNames()).isEmpty();
    }

    @Test
    void aSpentDeleteDoesNothingToAGroupMadeAgainUnderTheName() {
        converge(WORKERS);
        String spent = approving(approval(reject(""), "APPROVAL_REQUIRED"));
        converge(spent);

        assertThat(codes(converge(WORKERS + spent))).contains("APPROVAL_UNUSED");
        assertThat(errors(reject(spent))).containsExactly("APPROVAL_REQUIRED nodegroup/workers");
    }

    @Test
    void anAdoptionDoesNothingToAResourceRecreatedUnderTheName() {
        groupByHand("workers");
        String adopt = approving(approval(reject(WORKERS), "APPROVAL_REQUIRED"));
        deleteGroupByHand("workers");
        groupByHand("workers");

        assertThat(errors(reject(WORKERS + adopt))).containsExactly("APPROVAL_REQUIRED nodegroup/workers");
    }

    @Test
    void anAdoptionWorksOnceEvenOnTheSameResource() {
        groupByHand("workers");
        String adopt = approving(approval(reject(WORKERS), "APPROVAL_REQUIRED"));
        converge(WORKERS + adopt);
        converge("", "release:nodegroup/workers");

        assertThat(errors(reject(WORKERS + adopt))).containsExactly("APPROVAL_REQUIRED nodegroup/workers");
    }

    @Test
    void aDeleteThatIsStillPendingSparesAGroupMadeAgainMeanwhile() {
        converge(WORKERS);
        Execution run = start("nodegroups: [{name: next}]", "delete:nodegroup/workers");
        stack.until(() -> groupNames().contains("next"));
        deleteGroupByHand("workers");
        groupByHand("workers");

        assertThat(stack.await(run).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(landed(DeleteNodegroupRequest.class)).isEmpty();
    }

    @Test
    void aReplaceCoversOnlyTheChangeThatWasReviewed() {
        String spec = "nodegroups: [{name: workers, diskSize: %d}]\n";
        converge(spec.formatted(20));
        Result rejected = reject(spec.formatted(50));
        String both = approving(approval(rejected, "APPROVAL_REQUIRED"), approval(rejected, "RETIRE_PENDING"));
        assertThat(errors(reject(spec.formatted(60) + both))).containsExactly("APPROVAL_REQUIRED nodegroup/workers");

        converge(spec.formatted(50) + both);
        assertThat(errors(reject(spec.formatted(20) + both))).containsExactly("APPROVAL_REQUIRED nodegroup/workers");
    }

    @Test
    void anUnusedApprovalEndsWithItsGeneration() {
        converge(WORKERS);
        eks.failNodegroupCreates(CLUSTER, "next", "NodeCreationFailure", 1);
        apply("nodegroups: [{name: next}]", "delete:nodegroup/workers");

        assertThat(errors(reject("nodegroups: [{name: next}]"))).containsExactly("APPROVAL_REQUIRED nodegroup/workers");
    }

    private static String approving(String... approvals) {
        return "approve: ['" + String.join("', '", approvals) + "']\n";
    }
}
