package eksreconciler.scenario;

import eksreconciler.plan.Step;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.StepView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupVersionRequest;

/** Launch templates, AMI releases and Kubernetes versions. */
class NodegroupRollsTest extends Scenario {
    private static final String TEMPLATE =
            "nodegroups: [{name: workers, launchTemplate: {name: workers, version: '%s'}}]";
    private static final String RELEASE = "nodegroups: [{name: workers, releaseVersion: %s}]";
    private static final String AL2023 = "AL2023_x86_64_STANDARD";

    @Test
    void latestKeepsItsMeaningUntilAPersonAppliesAgain() {
        publishVersions(2);
        converge(TEMPLATE.formatted(2));
        assertThat(converge(TEMPLATE.formatted("$Latest")).steps()).isEmpty();

        publishVersions(1);
        eks.failRolls(CLUSTER, "workers", "PodEvictionFailure", 2);
        assertThat(apply(TEMPLATE.formatted("$Latest")).outcome()).isEqualTo(Outcome.FAILED);
        publishVersions(1);
        pass(Duration.ofMinutes(61));
        stack.sweep();
        assertThat(reconcile().outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(rolledTo()).containsExactly("3", "3", "3");

        assertThat(plan(TEMPLATE.formatted("$Latest")).steps().get(0).changes())
                .containsExactly(new StepView.FieldChange("launchTemplate.version", "3", "4"));
        converge(TEMPLATE.formatted("$Latest"));
        assertThat(group("workers").launchTemplate().version()).isEqualTo("4");
    }

    @Test
    void defaultFollowsTheTemplatesDefaultAndAnOmittedVersionFollowsNothing() {
        publishVersions(3);
        converge(TEMPLATE.formatted("$Default"));
        eks.account().setDefaultVersion("workers", 2);

        converge("nodegroups: [{name: workers, launchTemplate: {id: %s}}]"
                .formatted(group("workers").launchTemplate().id()));
        assertThat(rolledTo()).isEmpty();
        converge(TEMPLATE.formatted("$Default"));
        assertThat(rolledTo()).containsExactly("2");
    }

    @Test
    void aTemplateRollKeepsTheAmi() {
        publishVersions(2);
        converge(TEMPLATE.formatted(1));
        String release = group("workers").releaseVersion();
        eks.publishRelease(AL2023, "1.32", "1.32.9-20251201");

        converge(TEMPLATE.formatted(2));
        assertThat(group("workers").releaseVersion()).isEqualTo(release);
    }

    @Test
    void aReleaseRollKeepsTheTemplateVersion() {
        publishVersions(2);
        converge(TEMPLATE.formatted(2));

        eks.publishRelease(AL2023, "1.32", "1.32.9-20251201");
        converge(RELEASE.formatted("1.32.9-20251201"));
        assertThat(group("workers").releaseVersion()).isEqualTo("1.32.9-20251201");
        assertThat(group("workers").launchTemplate().version()).isEqualTo("2");
    }

    @Test
    void theLatestReleaseIsTakenButNeverAsAWayBack() {
        converge(RELEASE.formatted("latest"));
        eks.publishRelease(AL2023, "1.32", "1.32.9-20251201");
        converge(RELEASE.formatted("latest"));
        assertThat(group("workers").releaseVersion()).isEqualTo("1.32.9-20251201");

        eks.publishRelease(AL2023, "1.32", "1.32.8-20251101");
        assertThat(converge(RELEASE.formatted("latest")).steps()).isEmpty();
    }

    @Test
    void bottlerocketHasReleasesOfItsOwn() {
        String spec = "nodegroups: [{name: workers, amiType: BOTTLEROCKET_x86_64, releaseVersion: latest}]";
        converge(spec);
        eks.publishRelease("BOTTLEROCKET_x86_64", "1.32", "1.50.0-0a1b2c3d");

        converge(RELEASE.formatted("latest"));
        eks.publishRelease("BOTTLEROCKET_x86_64", "1.32", "1.51.0-4e5f6a7b");
        converge(RELEASE.formatted("1.51.0-4e5f6a7b"));
        assertThat(landed(UpdateNodegroupVersionRequest.class))
                .extracting(UpdateNodegroupVersionRequest::releaseVersion)
                .containsExactly("1.50.0-0a1b2c3d", "1.51.0-4e5f6a7b");
    }

    @Test
    void tagsAndSettingsGoFirstAndOneRollMovesVersionAndTemplate() {
        publishVersions(2);
        converge(TEMPLATE.formatted(1));
        eks.setup().updateClusterVersion(request -> request.name(CLUSTER).version("1.33"));
        String spec = """
                nodegroups:
                  - {name: workers, version: '1.33', launchTemplate: {name: workers, version: '2'}, tags: {a: b},
                     scalingConfig: {maxSize: 10, desiredSize: 10}, updateConfig: {maxUnavailablePercentage: 30}}
                """;

        assertThat(plan(spec).steps()).last().extracting(StepView::nodes).isEqualTo(new Step.Nodes(10, 3));
        assertThat(steps(converge(spec)))
                .containsExactly("tag nodegroup/workers", "configure nodegroup/workers", "roll nodegroup/workers");
        assertThat(group("workers").version()).isEqualTo("1.33");
        assertThat(group("workers").releaseVersion()).startsWith("1.33.");
    }

    @Test
    void aGroupWithNoVersionKeepsItsOwnThroughATemplateRoll() {
        publishVersions(2);
        converge(TEMPLATE.formatted(1));
        eks.setup().updateClusterVersion(request -> request.name(CLUSTER).version("1.33"));

        converge(TEMPLATE.formatted(2));
        assertThat(group("workers").version()).isEqualTo("1.32");
    }

    @Test
    void aCustomAmiMovesByItsTemplateAlone() {
        eks.account().addTemplateVersion("workers", "ami-0000000a", "m6g.large");
        eks.account().addTemplateVersion("workers", "ami-0000000b", "m6g.large");
        converge("version: '1.32'\n" + TEMPLATE.formatted(1));

        converge("version: '1.32'\n" + TEMPLATE.formatted(2));
        assertThat(group("workers").releaseVersion()).isEqualTo("ami-0000000b");
    }

    @Test
    void instanceTypesThatTheTemplateHoldsDoNotStopARoll() {
        publishVersions(2);
        converge(TEMPLATE.formatted(1));

        converge(
                "nodegroups: [{name: workers, instanceTypes: [m6i.large], launchTemplate: {name: workers, version: '2'}}]");
        assertThat(rolledTo()).containsExactly("2");
    }

    @Test
    void aFailedCanaryHoldsOnlyTheGroupsThatRollAfterIt() {
        String spec =
                "  launchTemplate: {name: workers, version: '%d'}\nnodegroups: [{name: apps, rollAfter: [canary]}, {name: canary}, {name: other}]";
        publishVersions(2);
        converge(spec.formatted(1));
        eks.blockRolls(CLUSTER, "canary");

        assertThat(apply(spec.formatted(2)).outcome()).isEqualTo(Outcome.FAILED);
        assertThat(group("other").launchTemplate().version()).isEqualTo("2");
        assertThat(group("apps").launchTemplate().version()).isEqualTo("1");

        eks.unblockRolls(CLUSTER, "canary");
        List<Integer> running = rollsRunningAtEachStart();
        converge(spec.formatted(2));
        assertThat(running).containsExactly(1, 1);
        assertThat(landed(UpdateNodegroupVersionRequest.class))
                .last()
                .extracting(UpdateNodegroupVersionRequest::nodegroupName)
                .isEqualTo("apps");
    }

    @Test
    void noMoreGroupsRollAtOnceThanThePolicyAllows() {
        String spec =
                "  launchTemplate: {name: workers, version: '%d'}\nnodegroups: [{name: a}, {name: b}, {name: c}, {name: d}]\npolicy: {maxParallelRolls: 2}";
        publishVersions(2);
        converge(spec.formatted(1));
        List<Integer> running = rollsRunningAtEachStart();

        converge(spec.formatted(2));
        assertThat(running).hasSize(4).contains(2).allMatch(count -> count <= 2);
    }

    private List<Integer> rollsRunningAtEachStart() {
        List<Integer> running = new ArrayList<>();
        eks.onMutation(call -> running.add(eks.runningUpdates(CLUSTER).size()));
        return running;
    }

    private void publishVersions(int count) {
        for (int i = 0; i < count; i++) {
            eks.account().addTemplateVersion("workers", null, "m6i.large");
        }
    }

    private List<String> rolledTo() {
        return landed(UpdateNodegroupVersionRequest.class).stream()
                .map(roll -> roll.launchTemplate().version())
                .toList();
    }
}
