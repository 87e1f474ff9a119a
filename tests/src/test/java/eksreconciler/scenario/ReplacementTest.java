package eksreconciler.scenario;

import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.result.StepView;
import eksreconciler.runner.Execution;
import eksreconciler.simulator.Quota;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.CreateNodegroupRequest;
import software.amazon.awssdk.services.eks.model.DeleteNodegroupRequest;
import software.amazon.awssdk.services.eks.model.Nodegroup;
import software.amazon.awssdk.services.eks.model.NodegroupStatus;
import software.amazon.awssdk.services.eks.model.Taint;

class ReplacementTest extends ClusterScenario {
    private static final String WORKERS =
            "nodegroups: [{name: workers, instanceTypes: [%s], scalingConfig: {minSize: 1, maxSize: 20, desiredSize: 3}}]";
    private static final String OLD = WORKERS.formatted("m5.large");
    private static final String NEW = WORKERS.formatted("m6i.large");
    private static final String REPLACE = "replace:nodegroup/workers";
    private static final String RETIRE = "retire:nodegroup/workers";

    @Test
    void theSuccessorStartsAtTheLiveSizeAndTheOldGroupGoesOnlyWithRetire() {
        converge(OLD);
        eks.autoscale(CLUSTER, "workers", 9);
        assertThat(approval(reject(NEW), "APPROVAL_REQUIRED")).startsWith(REPLACE + "@");

        Result waiting = apply(NEW, REPLACE);
        assertThat(waiting.outcome()).isEqualTo(Outcome.WAITING);
        assertThat(groupNames()).hasSize(2).contains("workers");
        assertThat(successor().scalingConfig().desiredSize()).isEqualTo(9);
        stack.sweep();
        assertThat(groupNames()).hasSize(2);

        assertThat(reconcile(approval(waiting, "RETIRE_PENDING")).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(groupNames()).singleElement().asString().matches("workers-[0-9a-f]{6}");
    }

    @Test
    void outputsKeepTheSpecsNameAndShowThePhysicalOne() {
        converge(OLD);
        String planned = plan(NEW, REPLACE).steps().get(0).physicalName();

        Result result = converge(NEW, REPLACE, RETIRE);

        assertThat(groupNames()).containsExactly(planned);
        assertThat(result.steps().get(0).physicalName()).isEqualTo(planned);
        assertThat(resource(status(), "nodegroup/workers").physicalName()).isEqualTo(planned);
        assertThat(converge("nodegroups: [{name: workers, labels: {a: b}}]").steps())
                .extracting(StepView::physicalName)
                .containsExactly(planned);
        assertThat(errors(reject("nodegroups: [{name: workers}, {name: " + planned + "}]")))
                .containsExactly("NAME_TAKEN nodegroup/" + planned);
    }

    @Test
    void theOldGroupStaysIfTheSuccessorFailsAndTheNextApplyTriesAgain() {
        converge(OLD);
        eks.failNodegroupCreates(CLUSTER, "workers-*", "NodeCreationFailure", 1);

        assertThat(errors(apply(NEW, REPLACE, RETIRE))).containsExactly("CREATE_FAILED nodegroup/workers");
        assertThat(group("workers").status()).isEqualTo(NodegroupStatus.ACTIVE);

        assertThat(steps(converge(NEW, RETIRE)))
                .containsExactly("clean-up nodegroup/workers", "replace nodegroup/workers", "retire nodegroup/workers");
        assertThat(groupNames()).containsExactly(successor().nodegroupName());
    }

    @Test
    void anUnhealthySuccessorKeepsTheOldGroup() {
        converge(OLD);
        apply(NEW, REPLACE);
        eks.degradeNodegroup(CLUSTER, successor().nodegroupName(), "AsgInstanceLaunchFailures");

        assertThat(errors(apply(NEW, RETIRE))).containsExactly("BLOCKED nodegroup/workers");
        assertThat(groupNames()).contains("workers");

        eks.healNodegroup(CLUSTER, successor().nodegroupName());
        assertThat(reconcile().outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(groupNames()).doesNotContain("workers");
    }

    @Test
    void aSpecRevertedMidwayRetiresTheSuccessorButNotOnTheEarlierApproval() {
        converge(OLD);
        Execution first = start(NEW, REPLACE, RETIRE);
        stack.until(() -> groupNames().size() == 2);
        first.stop();

        assertThat(apply(OLD).outcome()).isEqualTo(Outcome.WAITING);
        assertThat(landed(DeleteNodegroupRequest.class)).isEmpty();

        converge(OLD, RETIRE);
        assertThat(groupNames()).containsExactly("workers");
    }

    @Test
    void aSpecRevertedDuringTheRetirementIsANewReplacement() {
        converge(OLD);
        Execution first = start(NEW, REPLACE, RETIRE);
        stack.until(() -> !landed(DeleteNodegroupRequest.class).isEmpty());
        first.stop();
        assertThat(approval(reject(OLD), "APPROVAL_REQUIRED")).startsWith(REPLACE);

        assertThat(apply(OLD, REPLACE, RETIRE).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(eks.truth().nodegroups(CLUSTER))
                .flatExtracting(Nodegroup::instanceTypes)
                .containsExactly("m5.large");
    }

    @Test
    void aSpecChangedAgainStartsFromTheOriginalAtTheLargestSize() {
        converge(OLD);
        eks.autoscale(CLUSTER, "workers", 9);
        apply("nodegroups: [{name: workers, capacityType: SPOT}]", REPLACE);
        eks.autoscale(CLUSTER, successor().nodegroupName(), 1);

        converge(NEW, REPLACE, RETIRE);

        assertThat(eks.truth().nodegroups(CLUSTER))
                .singleElement()
                .extracting(
                        Nodegroup::instanceTypes,
                        Nodegroup::capacityTypeAsString,
                        group -> group.scalingConfig().desiredSize())
                .containsExactly(List.of("m6i.large"), "ON_DEMAND", 9);
    }

    @Test
    void aNameAtTheLengthLimitCanBeReplacedAgainAndAgain() {
        String name = "w".repeat(63);
        String spec = "nodegroups: [{name: " + name + ", diskSize: %d}]";
        converge(spec.formatted(20));

        for (int disk : List.of(30, 40)) {
            converge(spec.formatted(disk), "replace:nodegroup/" + name, "retire:nodegroup/" + name);
            assertThat(groupNames()).singleElement().asString().hasSize(63).isNotEqualTo(name);
            assertThat(group(groupNames().get(0)).diskSize()).isEqualTo(disk);
        }
    }

    @Test
    void atTheQuotaThePlanWarnsAndTheOldGroupSurvivesTheRefusal() {
        stack.overTheWire(false);
        converge(OLD);
        IntStream.range(1, Quota.NODEGROUPS_PER_CLUSTER.standard()).forEach(i -> groupByHand("other-" + i));
        assertThat(codes(plan(NEW, REPLACE))).contains("QUOTA");

        assertThat(finding(apply(NEW, REPLACE, RETIRE), "CREATE_FAILED").message())
                .contains("ResourceLimitExceeded");
        assertThat(groupNames()).contains("workers");

        eks.setQuota(Quota.NODEGROUPS_PER_CLUSTER, 40);
        assertThat(reconcile(RETIRE).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(groupNames()).doesNotContain("workers");
    }

    @Test
    void twoGroupsAreReplacedOneAtATime() {
        converge("nodegroups: [{name: a}, {name: b}]");
        String both = "nodegroups: [{name: a, diskSize: 50}, {name: b, diskSize: 50}]";
        List<Integer> groups =
                whenever(CreateNodegroupRequest.class, () -> groupNames().size());

        assertThat(apply(both, "replace:nodegroup/a", "replace:nodegroup/b").outcome())
                .isEqualTo(Outcome.WAITING);
        assertThat(reconcile("retire:nodegroup/a", "retire:nodegroup/b").outcome())
                .isEqualTo(Outcome.CONVERGED);

        assertThat(groups).containsExactly(3, 3);
        assertThat(eks.truth().nodegroups(CLUSTER))
                .extracting(Nodegroup::diskSize)
                .containsExactly(50, 50);
    }

    @Test
    void aCanarysReplacementAndAPendingRetirementDoNotWaitForEachOther() {
        String spec =
                "nodegroups: [{name: canary, diskSize: %d}, {name: workers, diskSize: %d, releaseVersion: latest, rollAfter: [canary]}]";
        converge(spec.formatted(20, 20));
        apply(spec.formatted(20, 50), REPLACE);
        eks.publishRelease("AL2023_x86_64_STANDARD", "1.32", "1.32.99-20990101");

        converge(spec.formatted(50, 50), "replace:nodegroup/canary", "retire:nodegroup/canary", RETIRE);

        assertThat(groupNames()).hasSize(2).doesNotContain("canary", "workers");
    }

    @Test
    void keysThatOthersSetAreCarriedOverAndStayTheirs() {
        converge("nodegroups: [{name: workers, labels: {kept: a, dropped: b}}]");
        String release = group("workers").releaseVersion();
        eks.publishRelease("AL2023_x86_64_STANDARD", "1.32", "1.32.99-20990101");
        eks.setup()
                .tagResource(request ->
                        request.resourceArn(group("workers").nodegroupArn()).tags(Map.of("cost", "data")));
        eks.setup()
                .updateNodegroupConfig(request -> request.clusterName(CLUSTER)
                        .nodegroupName("workers")
                        .labels(labels -> labels.addOrUpdateLabels(Map.of("theirs", "c")))
                        .taints(taints -> taints.addOrUpdateTaints(
                                Taint.builder().key("gpu").effect("NO_SCHEDULE").build())));

        converge("nodegroups: [{name: workers, diskSize: 50, labels: {kept: a}}]", REPLACE, RETIRE);
        assertThat(successor().labels()).containsOnlyKeys("kept", "theirs");
        assertThat(successor().releaseVersion()).isEqualTo(release);

        converge("nodegroups: [{name: workers, labels: {}, taints: [], tags: {}}]");
        assertThat(successor().labels()).containsOnlyKeys("theirs");
        assertThat(successor().taints()).hasSize(1);
        assertThat(successor().tags()).containsEntry("cost", "data");
    }

    @Test
    void aGroupMovesOntoALaunchTemplateWithoutWhatTheTemplateOwns() {
        eks.account().addTemplateVersion("workers", null, "m6i.large");
        converge(OLD);

        converge("nodegroups: [{name: workers, launchTemplate: {name: workers, version: '1'}}]", REPLACE, RETIRE);

        assertThat(successor().launchTemplate().name()).isEqualTo("workers");
        assertThat(landed(CreateNodegroupRequest.class).get(1).instanceTypes()).isEmpty();
    }

    @Test
    void droppingAGroupMidwayRemovesBothOfItsHalves() {
        converge(OLD);
        apply(NEW, REPLACE);

        converge("", "delete:nodegroup/workers");
        assertThat(groupNames()).isEmpty();
    }

    private Nodegroup successor() {
        return group(groupNames().stream()
                .filter(name -> name.startsWith("workers-"))
                .findFirst()
                .orElseThrow());
    }
}
