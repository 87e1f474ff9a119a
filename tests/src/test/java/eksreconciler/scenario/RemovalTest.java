package eksreconciler.scenario;

import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.ResourceView;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.account.MemoryAccount;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.DeleteAddonRequest;
import software.amazon.awssdk.services.eks.model.DeleteNodegroupRequest;
import software.amazon.awssdk.services.eks.model.Nodegroup;
import software.amazon.awssdk.services.eks.model.NodegroupStatus;

class RemovalTest extends ClusterScenario {
    private static final List<String> EACH =
            List.of("nodegroup/workers", "addon/vpc-cni", "access/" + Arns.role("team"), "podidentity/data/loader");

    @Test
    void whateverIsDroppedNeedsItsOwnApproval() {
        converge(oneOfEachByHand(), "adopt:*");

        assertThat(errors(reject(""))).containsExactlyInAnyOrder(each("APPROVAL_REQUIRED "));
        assertThat(errors(reject("", "delete:nodegroup/workers"))).hasSize(3);
    }

    @Test
    void everyKindCanBeDeleted() {
        converge(oneOfEachByHand(), "adopt:*");

        assertThat(codes(converge("", each("delete:")))).contains("DELETE_IGNORES_BUDGETS");

        assertThat(groupNames()).isEmpty();
        assertThat(eks.truth().addons(CLUSTER)).isEmpty();
        assertThat(principals()).doesNotContain(Arns.role("team"));
        assertThat(associations()).isEmpty();
    }

    @Test
    void everyKindCanBeReleasedAndIsThenUnowned() {
        String spec = oneOfEachByHand();
        List<Map<String, String>> tags = tagsOfEach();
        converge(spec, "adopt:*");

        converge("", each("release:"));

        assertThat(tagsOfEach()).isEqualTo(tags);
        assertThat(errors(reject(spec))).containsExactlyInAnyOrder(each("APPROVAL_REQUIRED "));
    }

    @Test
    void aRenamedGroupIsHealthyBeforeTheOldOneGoes() {
        converge("nodegroups: [{name: old}]");
        List<NodegroupStatus> newcomer =
                whenever(DeleteNodegroupRequest.class, () -> group("new").status());

        converge("nodegroups: [{name: new}]", "delete:nodegroup/old");

        assertThat(newcomer).containsExactly(NodegroupStatus.ACTIVE);
        assertThat(groupNames()).containsExactly("new");
    }

    @Test
    void theOldGroupStaysWhileTheNewOneIsFailedOrDegraded() {
        converge("nodegroups: [{name: old}]");
        eks.failNodegroupCreates(CLUSTER, "new", "NodeCreationFailure", 1);
        assertThat(errors(apply("nodegroups: [{name: new}]", "delete:nodegroup/old")))
                .containsExactly("CREATE_FAILED nodegroup/new");

        converge("nodegroups: [{name: old}, {name: new}]");
        eks.degradeNodegroup(CLUSTER, "new", "AsgInstanceLaunchFailures");
        assertThat(errors(apply("nodegroups: [{name: new}]", "delete:nodegroup/old")))
                .containsExactly("BLOCKED nodegroup/old");
        assertThat(groupNames()).contains("old");
    }

    @Test
    void aBlockedDeleteStaysOursNamesTheBlockerAndIsRetriedSlowly() {
        converge("nodegroups: [{name: workers}]");
        eks.blockDeletion(CLUSTER, "workers", "sg-0123");

        assertThat(finding(apply("", "delete:nodegroup/workers"), "DELETE_FAILED")
                        .message())
                .contains("sg-0123");
        assertThat(resource(status(), "nodegroup/workers").state()).isEqualTo(ResourceView.State.FAILED);
        stack.sweep();
        assertThat(landed(DeleteNodegroupRequest.class)).hasSize(1);

        eks.unblockDeletion(CLUSTER, "workers");
        pass(Duration.ofHours(1));
        stack.sweep();
        assertThat(groupNames()).isEmpty();
    }

    @Test
    void aHalfDeletedGroupThatIsDeclaredAgainIsReplaced() {
        String spec = "nodegroups: [{name: workers}]";
        converge(spec);
        eks.blockDeletion(CLUSTER, "workers", "sg-0123");
        apply("", "delete:nodegroup/workers");
        eks.unblockDeletion(CLUSTER, "workers");
        assertThat(finding(reject(spec), "APPROVAL_REQUIRED").message()).contains("half deleted");

        converge(spec, "replace:nodegroup/workers", "retire:nodegroup/workers");
        assertThat(eks.truth().nodegroups(CLUSTER))
                .extracting(Nodegroup::status)
                .containsExactly(NodegroupStatus.ACTIVE);
    }

    @Test
    void anAddonWhoseDeleteFailedIsStillOursToDelete() {
        converge("addons: [{name: vpc-cni}]");
        eks.failAddonDeletes(CLUSTER, "vpc-cni", "AdmissionRequestDenied", 1);

        assertThat(errors(apply("", "delete:addon/vpc-cni"))).containsExactly("DELETE_FAILED addon/vpc-cni");

        assertThat(reconcile().outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(eks.truth().addons(CLUSTER)).isEmpty();
    }

    @Test
    void anAddonsSoftwareIsPreservedUnlessTheSpecSaidOtherwise() {
        converge("addons: [{name: vpc-cni}, {name: kube-proxy}]");
        converge("addons: [{name: vpc-cni}, {name: kube-proxy, preserve: false}]");

        converge("", "delete:addon/vpc-cni", "delete:addon/kube-proxy");

        assertThat(landed(DeleteAddonRequest.class))
                .extracting(delete -> delete.addonName() + " " + delete.preserve())
                .containsExactlyInAnyOrder("vpc-cni true", "kube-proxy false");
    }

    @Test
    void deletingTheLastGroupOfARoleWarnsAboutAwsAuth() {
        converge("nodegroups: [{name: a}, {name: b}]");

        assertThat(codes(plan("nodegroups: [{name: a}]"))).doesNotContain("ROLE_LEAVES_AWS_AUTH");
        assertThat(finding(plan(""), "ROLE_LEAVES_AWS_AUTH").message()).contains(MemoryAccount.NODE_ROLE);
        assertThat(codes(plan("nodegroups: [{name: a, nodeRole: '" + role("other") + "'}]", "release:nodegroup/b")))
                .doesNotContain("ROLE_LEAVES_AWS_AUTH");

        converge("authenticationMode: API\nnodegroups: [{name: a}, {name: b}]", "disable-aws-auth:cluster/prod");
        assertThat(codes(plan(""))).doesNotContain("ROLE_LEAVES_AWS_AUTH");
    }

    private static String[] each(String prefix) {
        return EACH.stream().map(id -> prefix + id).toArray(String[]::new);
    }
}
