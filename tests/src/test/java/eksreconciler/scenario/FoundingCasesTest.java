package eksreconciler.scenario;

import eksreconciler.plan.Step;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.ResourceView;
import eksreconciler.run.result.Result;
import eksreconciler.run.result.StepView;
import eksreconciler.runner.Execution;
import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Call;
import eksreconciler.simulator.account.MemoryAccount;
import eksreconciler.spec.Finding;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.AddonStatus;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;
import software.amazon.awssdk.services.eks.model.CreateAddonRequest;
import software.amazon.awssdk.services.eks.model.CreateNodegroupRequest;
import software.amazon.awssdk.services.eks.model.DeleteAddonRequest;
import software.amazon.awssdk.services.eks.model.DeleteNodegroupRequest;
import software.amazon.awssdk.services.eks.model.NodegroupStatus;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupVersionRequest;

/** The failures that this project was started to end. */
class FoundingCasesTest extends Scenario {
    private static final String WORKERS = "nodegroups: [{name: workers, launchTemplate: {name: %s, version: '%d'}}]";

    @Test
    void aFailedRollIsRememberedAndTheNextApplyRollsAgain() {
        eks.account().addTemplateVersion("workers", null, "m6i.large");
        converge(WORKERS.formatted("workers", 1));
        eks.account().addTemplateVersion("workers", null, "m6i.xlarge");
        eks.blockRolls(CLUSTER, "workers");

        Execution first = start(WORKERS.formatted("workers", 2));
        assertThat(stack.await(first).outcome()).isEqualTo(Outcome.FAILED);
        assertThat(first.cause()).contains("nodegroup/workers", "PodEvictionFailure", "ip-", "disruption budget");
        assertThat(errors(status())).containsExactly("ROLL_FAILED nodegroup/workers");

        eks.unblockRolls(CLUSTER, "workers");
        converge(WORKERS.formatted("workers", 2));
        assertThat(landed(UpdateNodegroupVersionRequest.class))
                .extracting(UpdateNodegroupVersionRequest::clientRequestToken)
                .hasSize(2)
                .doesNotHaveDuplicates();
        assertThat(group("workers").launchTemplate().version()).isEqualTo("2");
        assertThat(eks.hasMixedNodes(CLUSTER, "workers")).isFalse();
    }

    @Test
    void aDeadSuccessorIsCleanedUpAndTheOldGroupNeverTouched() {
        eks.account().addTemplateVersion("good", "ami-good", "m6i.large");
        eks.account().addTemplateVersion("bad", "ami-bad", "m6i.large");
        eks.breakImage("ami-bad");
        converge(WORKERS.formatted("good", 1));
        String old = group("workers").nodegroupArn();

        Result failed = apply(WORKERS.formatted("bad", 1), "replace:nodegroup/workers", "retire:nodegroup/workers");
        assertThat(errors(failed)).containsExactly("CREATE_FAILED nodegroup/workers");

        assertThat(steps(converge(WORKERS.formatted("good", 1)))).containsExactly("clean-up nodegroup/workers");
        assertThat(eks.truth().nodegroups(CLUSTER))
                .singleElement()
                .satisfies(group -> assertThat(group.nodegroupArn()).isEqualTo(old));
        assertThat(landed(DeleteNodegroupRequest.class))
                .singleElement()
                .satisfies(delete -> assertThat(delete.nodegroupName()).matches("workers-[0-9a-f]{6}"));
    }

    @Test
    void aSlowAddonIsRejoinedAfterItsRunIsStopped() {
        String spec = "nodegroups: [{name: workers}]\naddons: [{name: coredns}]";
        eks.setDurationOf(Activity.ADDON_CREATE, CLUSTER, "coredns", Duration.ofMinutes(15));
        Execution first = start(spec);
        stack.until(() -> !landed(CreateAddonRequest.class).isEmpty());
        first.stop();
        pass(Duration.ofMinutes(5));

        assertThat(apply(spec).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(addon("coredns").status()).isEqualTo(AddonStatus.ACTIVE);
        assertThat(landed(CreateAddonRequest.class)).hasSize(1);
        assertThat(landed(DeleteAddonRequest.class)).isEmpty();
    }

    @Test
    void aNameClashAndBadSizesShowTogetherBeforeAnyRoll() {
        String spec = """
                nodegroups:
                  - {name: kafka, launchTemplate: {name: data, version: '%1$d'}, scalingConfig: {minSize: 1, maxSize: 30, desiredSize: 23}, updateConfig: {maxUnavailable: 2}}
                  - {name: neo4j, launchTemplate: {name: data, version: '%1$d'}, scalingConfig: {minSize: 1, maxSize: 6, desiredSize: %2$d}}
                  - {name: starburst, launchTemplate: {name: data, version: '%1$d'}}
                """;
        eks.account().addTemplateVersion("data", null, "r6i.large");
        converge(spec.formatted(1, 3));
        eks.account().addTemplateVersion("data", null, "r6i.xlarge");
        eks.setup()
                .createNodegroup(request -> request.clusterName(CLUSTER)
                        .nodegroupName("system")
                        .nodeRole(MemoryAccount.NODE_ROLE)
                        .subnets(MemoryAccount.SUBNETS));

        Result rejected = reject(spec.formatted(2, 23) + "  - {name: system}");
        assertThat(rejected.findings())
                .filteredOn(Finding::blocks)
                .extracting(finding -> finding.resource() + ":" + finding.line())
                .containsExactlyInAnyOrder("nodegroup/neo4j:7", "nodegroup/system:9");
        assertThat(finding(rejected, "APPROVAL_REQUIRED").approval()).asString().startsWith("adopt:nodegroup/system@");

        String fixed = spec.formatted(2, 3) + "  - {name: system}";
        assertThat(plan(fixed, "adopt:nodegroup/system").steps())
                .filteredOn(StepView::disruptive)
                .extracting(StepView::nodes)
                .containsExactly(new Step.Nodes(23, 2), new Step.Nodes(3, 1), new Step.Nodes(2, 1));
        converge(fixed, "adopt:nodegroup/system");
        List<Instant> starts = mutations().stream()
                .filter(call -> call.landed() && call.request() instanceof UpdateNodegroupVersionRequest)
                .map(Call::time)
                .toList();
        assertThat(starts)
                .hasSize(3)
                .allSatisfy(start -> assertThat(start).isBefore(starts.get(0).plus(Activity.NODEGROUP_ROLL.typical())));
    }

    @Test
    void aChangeToTheNodeRoleItselfChangesNoGroup() {
        converge("nodegroups: [{name: a}, {name: b}]");
        eks.account().removeRole(MemoryAccount.NODE_ROLE);
        eks.account().addRole(MemoryAccount.NODE_ROLE);

        assertThat(converge("nodegroups: [{name: a}, {name: b}]").steps()).isEmpty();
    }

    @Test
    void labelsThatWouldKillTheNodesAreRejectedWithASpellingThatWorks() {
        for (String key : List.of("kubernetes.io/test", "node-role.kubernetes.io/test")) {
            Result rejected = reject("nodegroups: [{name: workers, labels: {" + key + ": 'true'}}]");
            assertThat(rejected.findings())
                    .filteredOn(Finding::blocks)
                    .singleElement()
                    .satisfies(finding -> {
                        assertThat(finding.message()).contains(key);
                        assertThat(finding.fix()).contains("test");
                    });
        }
        converge("nodegroups: [{name: workers, labels: {example.com/test: 'true'}}]");
        assertThat(group("workers").labels()).containsEntry("example.com/test", "true");
    }

    @Test
    void aGroupWhoseNodesNeverJoinedIsReportedAndThenRecreated() {
        eks.failNodegroupCreates(CLUSTER, "workers", "NodeCreationFailure", 1);

        Result failed = apply("nodegroups: [{name: workers}]");
        assertThat(finding(failed, "CREATE_FAILED").message()).contains("NodeCreationFailure");
        assertThat(resource(status(), "nodegroup/workers"))
                .extracting(ResourceView::state, ResourceView::status)
                .containsExactly(ResourceView.State.FAILED, "CREATE_FAILED");

        assertThat(steps(converge("nodegroups: [{name: workers}]")))
                .containsExactly("clean-up nodegroup/workers", "create nodegroup/workers");
        assertThat(group("workers").status()).isEqualTo(NodegroupStatus.ACTIVE);
        assertThat(landed(CreateNodegroupRequest.class)).hasSize(2);
    }

    @Test
    void configMapToApiIsOneApplyWithTheEntriesInBetween() {
        givenCluster("1.32", AuthenticationMode.CONFIG_MAP);
        eks.account().addRole("arn:aws:iam::000000000000:role/admin");
        String admin = """
                accessEntries:
                  - principalArn: arn:aws:iam::000000000000:role/admin
                    accessPolicies: [{policyArn: "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy", accessScope: {type: cluster}}]
                """;
        assertThat(errors(reject("authenticationMode: API", "disable-aws-auth:cluster/prod")))
                .containsExactly("NO_CLUSTER_ADMIN cluster/prod");
        assertThat(finding(reject(admin + "authenticationMode: API"), "APPROVAL_REQUIRED")
                        .message())
                .contains("role/admin");

        converge(admin + "authenticationMode: API", "disable-aws-auth:cluster/prod");
        assertThat(mutations())
                .filteredOn(Call::landed)
                .extracting(Call::operation)
                .containsExactly(
                        "UpdateClusterConfig", "CreateAccessEntry", "AssociateAccessPolicy", "UpdateClusterConfig");
        assertThat(finding(reject(admin + "authenticationMode: API_AND_CONFIG_MAP"), "AUTHENTICATION_MODE_BACKWARDS")
                        .message())
                .contains("cannot take it back");
    }
}
