package eksreconciler.scenario;

import eksreconciler.plan.Consent;
import eksreconciler.plan.Installation;
import eksreconciler.run.Settings;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.runner.Execution;
import eksreconciler.simulation.Fault;
import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.account.MemoryAccount;
import eksreconciler.spec.Spec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.Nodegroup;
import software.amazon.awssdk.services.eks.model.TagResourceRequest;

/** Taking a live cluster over, and giving it back. */
class TakeOverTest extends ClusterScenario {
    @Test
    void adoptingEverythingChangesNothingButOwnerTags() {
        converge(oneOfEachByHand(), "adopt:*");

        assertThat(writes()).hasSize(4).containsOnly("TagResource");
        assertThat(landed(TagResourceRequest.class))
                .allSatisfy(request -> assertThat(request.tags().keySet())
                        .contains(Spec.OWNER_TAG_KEY)
                        .isSubsetOf(Spec.OWNER_TAG_KEY, Spec.NAME_TAG_KEY));
        assertThat(group("workers").tags()).containsEntry(Spec.NAME_TAG_KEY, "workers");
    }

    @Test
    void forgettingRemovesOwnerTagsAndRecordsAndNothingElse() {
        String spec = oneOfEachByHand();
        List<Map<String, String>> tags = tagsOfEach();
        converge(spec, "adopt:*");

        assertThat(act("forget").outcome()).isEqualTo(Outcome.CONVERGED);

        assertThat(tagsOfEach()).isEqualTo(tags);
        assertThat(writes()).containsOnly("TagResource", "UntagResource");
        assertOnlyProofsAreLeft();
        assertThat(reconcile().outcome()).isEqualTo(Outcome.REJECTED);
        assertThat(converge(spec, "adopt:*").steps()).hasSize(4);
    }

    @Test
    void forgettingDeletesNeitherAFailedGroupNorOneThatAwaitsRetirement() {
        converge("nodegroups: [{name: workers}]");
        eks.failNodegroupCreates(CLUSTER, "dead", "NodeCreationFailure", 1);
        apply("nodegroups: [{name: workers, diskSize: 50}, {name: dead}]", "replace:nodegroup/workers");

        assertThat(act("forget").outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(eks.truth().nodegroups(CLUSTER))
                .extracting(Nodegroup::tags)
                .as("only the successor keeps a tag, by which it is known again")
                .containsExactly(Map.of(), Map.of(), Map.of(Spec.NAME_TAG_KEY, "workers"));
    }

    @Test
    void forgettingLeavesTheTagOfAnInstallationThatTookOver() {
        converge("nodegroups: [{name: workers}]");
        Map<String, String> theirs = Map.of(Spec.OWNER_TAG_KEY, "other-table", Spec.NAME_TAG_KEY, "workers");
        eks.setup()
                .tagResource(request ->
                        request.resourceArn(group("workers").nodegroupArn()).tags(theirs));

        assertThat(act("forget").outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(group("workers").tags()).isEqualTo(theirs);
        assertOnlyProofsAreLeft();
    }

    @Test
    void forgettingIsRefusedWhileAnOperationIsOpen() {
        eks.setDuration(Activity.NODEGROUP_CREATE, Duration.ofHours(1));
        Execution run = start("nodegroups: [{name: workers}]");
        stack.until(() -> !groupNames().isEmpty());

        assertThat(errors(act("forget"))).containsExactly("OPERATION_OPEN cluster/prod");
        assertThat(stack.await(run).outcome()).isEqualTo(Outcome.CONVERGED);
    }

    @Test
    void aClusterThatIsGoneCanBeForgottenEvenInMidOperation() {
        Execution run = start("nodegroups: [{name: workers}]");
        stack.until(() -> !groupNames().isEmpty());
        run.stop();
        eks.removeCluster(CLUSTER);
        stack.functions.intercept((site, call) ->
                site.writes() ? Fault.KILLED_AFTER.strike(stack, site, call, Duration.ZERO) : call.get());

        assertThat(act("forget").outcome()).as("though the task is retried").isEqualTo(Outcome.CONVERGED);
        assertOnlyProofsAreLeft();
    }

    private void assertOnlyProofsAreLeft() {
        assertThat(stored())
                .filteredOn(item -> !item.contains("key=state#consent"))
                .isNotEmpty()
                .allMatch(item -> item.contains("key=accepted#") && !item.contains("expires=null"));
        Consent left = stack.ports(Arns.DEFAULT_CALLER).open(CLUSTER).consent();
        assertThat(left).as("only spent approvals").isEqualTo(new Consent("", List.of(), Set.of(), left.spent()));
    }

    @Test
    void aClusterOutsideAllowedClustersIsRejectedWithTheParameterToChange() {
        allow("staging-*", "*");
        assertThat(finding(reject("nodegroups: [{name: workers}]"), "CLUSTER_NOT_ALLOWED")
                        .fix())
                .contains("AllowedClusters");

        allow("pro*", "*");
        converge("nodegroups: [{name: workers}]");
    }

    @Test
    void everyRoleOutsidePassableRoleArnsIsNamedAtOnce() {
        String spec = """
        nodegroups: [{name: workers}]
        addons:
          - {name: vpc-cni, serviceAccountRoleArn: '%1$s'}
          - {name: aws-ebs-csi-driver, podIdentityAssociations: [{serviceAccount: ebs-csi-controller-sa, roleArn: '%1$s'}]}
        podIdentityAssociations: [{namespace: data, serviceAccount: loader, roleArn: '%1$s'}]
        """.formatted(role("pods")) + entries(entry(role("team"), VIEW));
        allow("*", Arns.role("eks-*"));

        Result rejected = reject(spec);
        assertThat(errors(rejected))
                .containsExactlyInAnyOrder(
                        "ROLE_NOT_PASSABLE nodegroup/workers",
                        "ROLE_NOT_PASSABLE addon/vpc-cni",
                        "ROLE_NOT_PASSABLE addon/aws-ebs-csi-driver",
                        "ROLE_NOT_PASSABLE podidentity/data/loader");
        assertThat(finding(rejected, "ROLE_NOT_PASSABLE").fix()).contains("PassableRoleArns");

        allow("*", Arns.role("*ds"), MemoryAccount.NODE_ROLE);
        converge(spec);
    }

    private void allow(String clusters, String... roles) {
        Settings old = stack.settings();
        stack.configure(new Settings(
                new Installation(old.installation().name(), List.of(clusters), List.of(roles)),
                old.retry(),
                old.handOverEvents(),
                old.sweep(),
                old.applyRole()));
    }

    /** Every item that names the cluster, in whichever partition. */
    private List<String> stored() {
        return stack.table.items().entrySet().stream()
                .flatMap(partition -> partition.getValue().stream().map(item -> partition.getKey() + " " + item))
                .filter(item -> item.contains(CLUSTER))
                .toList();
    }
}
