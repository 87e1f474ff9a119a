package eksreconciler.scenario;

import static org.assertj.core.api.Assertions.tuple;

import eksreconciler.run.result.Result;
import eksreconciler.run.result.StepView;
import eksreconciler.spec.Spec;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.NodeRepairConfig;
import software.amazon.awssdk.services.eks.model.Nodegroup;
import software.amazon.awssdk.services.eks.model.NodegroupUpdateConfig;
import software.amazon.awssdk.services.eks.model.Taint;

/** Changes to a group that replace no node. */
class NodegroupSettingsTest extends Scenario {
    private static String workers(String fields) {
        return "nodegroups: [{name: workers, " + fields + "}]";
    }

    @Test
    void everySettingChangesInPlaceWithOneCallForTagsAndOneForTheRest() {
        converge(workers("labels: {team: a}"));
        String arn = group("workers").nodegroupArn();

        Result result = converge(workers("""
                labels: {team: b}, taints: [{key: batch, value: 'yes', effect: NO_SCHEDULE}], tags: {cost: data},
                  scalingConfig: {minSize: 2, maxSize: 9}, updateConfig: {maxUnavailable: 3},
                  nodeRepairConfig: {enabled: true}, warmPoolConfig: {enabled: true, minSize: 1}"""));

        assertThat(steps(result)).containsExactly("tag nodegroup/workers", "configure nodegroup/workers");
        Nodegroup group = group("workers");
        assertThat(group.nodegroupArn()).isEqualTo(arn);
        assertThat(group.labels()).isEqualTo(Map.of("team", "b"));
        assertThat(group.tags()).containsEntry("cost", "data");
        assertThat(group.taints()).extracting(Taint::value).containsExactly("yes");
        assertThat(group.scalingConfig().maxSize()).isEqualTo(9);
        assertThat(group.updateConfig().maxUnavailable()).isEqualTo(3);
        assertThat(group.nodeRepairConfig().enabled()).isTrue();
        assertThat(group.warmPoolConfig().minSize()).isEqualTo(1);
    }

    @Test
    void omittedFieldsAreNeitherComparedNorReset() {
        converge(workers("""
                instanceTypes: [m6i.large], capacityType: SPOT, diskSize: 80, labels: {team: a}, tags: {cost: a},
                  taints: [{key: batch, effect: NO_SCHEDULE}], updateConfig: {maxUnavailable: 2}"""));
        Nodegroup before = group("workers");

        assertThat(converge("nodegroups: [{name: workers}]").steps()).isEmpty();
        assertThat(group("workers")).isEqualTo(before);
    }

    @Test
    void spellingOutDefaultsAndReorderingListsIsNoChange() {
        converge(
                workers(
                        "instanceTypes: [m6i.large, m5.large], taints: [{key: a, effect: NO_SCHEDULE}, {key: b, effect: NO_SCHEDULE}]"));

        assertThat(converge(workers("""
                instanceTypes: [m5.large, m6i.large], subnets: [subnet-0e4f5a6b, subnet-0a1b2c3d],
                  taints: [{key: b, effect: NO_SCHEDULE}, {key: a, value: '', effect: NO_SCHEDULE}],
                  capacityType: ON_DEMAND, diskSize: 20, amiType: AL2023_x86_64_STANDARD, version: '1.32',
                  updateConfig: {maxUnavailable: 1, updateStrategy: DEFAULT}, warmPoolConfig: {enabled: false},
                  nodeRepairConfig: {enabled: false, nodeRepairConfigOverrides: []}""")).steps()).isEmpty();
    }

    @Test
    void onlyTheKeysThatWeSetAreRemoved() {
        converge(workers("labels: {ours: a}, tags: {ours: a}, taints: [{key: ours, effect: NO_SCHEDULE}]"));
        eks.setup()
                .updateNodegroupConfig(request -> request.clusterName(CLUSTER)
                        .nodegroupName("workers")
                        .labels(labels -> labels.addOrUpdateLabels(Map.of("theirs", "b")))
                        .taints(taints -> taints.addOrUpdateTaints(Taint.builder()
                                .key("theirs")
                                .effect("NO_SCHEDULE")
                                .build())));
        eks.setup()
                .tagResource(request ->
                        request.resourceArn(group("workers").nodegroupArn()).tags(Map.of("theirs", "b")));

        converge(workers("labels: {}, tags: {}, taints: []"));

        assertThat(group("workers").labels()).containsOnlyKeys("theirs");
        assertThat(group("workers").tags()).containsOnlyKeys("theirs", Spec.OWNER_TAG_KEY, Spec.NAME_TAG_KEY);
        assertThat(group("workers").taints()).extracting(Taint::key).containsExactly("theirs");
    }

    @Test
    void aTaintIsKnownByItsKeyAndEffect() {
        converge(workers("taints: [{key: a, value: old, effect: NO_SCHEDULE}, {key: b, effect: NO_SCHEDULE}]"));

        String spec = workers("taints: [{key: a, effect: NO_SCHEDULE}, {key: b, effect: NO_EXECUTE}]");
        assertThat(plan(spec).steps()).singleElement().matches(StepView::disruptive);
        converge(spec);

        assertThat(group("workers").taints())
                .extracting(Taint::key, Taint::value, Taint::effectAsString)
                .containsExactlyInAnyOrder(tuple("a", null, "NO_SCHEDULE"), tuple("b", null, "NO_EXECUTE"));
    }

    @Test
    void aLimitSwitchesBetweenCountAndPercentageAndTheRestOfItsBlockStays() {
        converge(
                workers(
                        "updateConfig: {maxUnavailable: 2, updateStrategy: MINIMAL}, nodeRepairConfig: {enabled: true, maxParallelNodesRepairedCount: 2}"));

        converge(
                workers(
                        "updateConfig: {maxUnavailablePercentage: 25}, nodeRepairConfig: {maxParallelNodesRepairedPercentage: 10}"));
        assertThat(group("workers").updateConfig())
                .isEqualTo(NodegroupUpdateConfig.builder()
                        .maxUnavailablePercentage(25)
                        .updateStrategy("MINIMAL")
                        .build());
        assertThat(group("workers").nodeRepairConfig())
                .isEqualTo(NodeRepairConfig.builder()
                        .enabled(true)
                        .maxParallelNodesRepairedPercentage(10)
                        .build());

        converge(workers("updateConfig: {maxUnavailable: 1}"));
        assertThat(group("workers").updateConfig())
                .isEqualTo(NodegroupUpdateConfig.builder()
                        .maxUnavailable(1)
                        .updateStrategy("MINIMAL")
                        .build());
    }

    @Test
    void repairOverridesAreSetAndCleared() {
        converge(workers("""
                nodeRepairConfig: {enabled: true, nodeRepairConfigOverrides: [{nodeMonitoringCondition: NetworkingReady,
                  nodeUnhealthyReason: InterfaceNotUp, minRepairWaitTimeMins: 10, repairAction: Reboot}]}"""));
        assertThat(group("workers").nodeRepairConfig().nodeRepairConfigOverrides())
                .hasSize(1);

        converge(workers("nodeRepairConfig: {nodeRepairConfigOverrides: []}"));
        assertThat(group("workers").nodeRepairConfig().nodeRepairConfigOverrides())
                .isEmpty();
    }

    @Test
    void aChangeToTheDefaultsReachesEveryGroupThatDoesNotOverrideIt() {
        String spec = "  labels: {team: %s}\nnodegroups: [{name: a}, {name: b, labels: {team: own}}]";
        converge(spec.formatted("x"));

        assertThat(steps(converge(spec.formatted("y")))).containsExactly("configure nodegroup/a");
        assertThat(group("a").labels()).containsEntry("team", "y");
        assertThat(group("b").labels()).containsEntry("team", "own");
    }

    @Test
    void onCreateShapesANewGroupAndIsNeverCompared() {
        String spec = workers("onCreate: {instanceTypes: [%s], diskSize: 80, scalingConfig: {desiredSize: %d}}");
        converge(spec.formatted("m6i.large", 4));

        assertThat(converge(spec.formatted("c6i.large", 7)).steps()).isEmpty();
        assertThat(group("workers"))
                .extracting(
                        Nodegroup::instanceTypes,
                        Nodegroup::diskSize,
                        group -> group.scalingConfig().desiredSize())
                .containsExactly(List.of("m6i.large"), 80, 4);
    }

    @Test
    void anImmutableChangeAndADroppedGroupWriteNothingUnapproved() {
        converge("nodegroups: [{name: a, diskSize: 20}, {name: b}]");

        assertThat(errors(reject("nodegroups: [{name: a, diskSize: 40}]")))
                .containsExactlyInAnyOrder("APPROVAL_REQUIRED nodegroup/a", "APPROVAL_REQUIRED nodegroup/b");
    }
}
