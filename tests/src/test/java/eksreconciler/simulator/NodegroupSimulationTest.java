package eksreconciler.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.AMITypes;
import software.amazon.awssdk.services.eks.model.CreateNodegroupRequest;
import software.amazon.awssdk.services.eks.model.ErrorCode;
import software.amazon.awssdk.services.eks.model.InvalidParameterException;
import software.amazon.awssdk.services.eks.model.InvalidRequestException;
import software.amazon.awssdk.services.eks.model.Nodegroup;
import software.amazon.awssdk.services.eks.model.NodegroupScalingConfig;
import software.amazon.awssdk.services.eks.model.NodegroupStatus;
import software.amazon.awssdk.services.eks.model.ResourceInUseException;
import software.amazon.awssdk.services.eks.model.ResourceLimitExceededException;
import software.amazon.awssdk.services.eks.model.Update;
import software.amazon.awssdk.services.eks.model.UpdateStatus;

class NodegroupSimulationTest extends SimulatorFixture {
    private static final String OTHER = "1.32.3-20250501";

    @Test
    void createsWithEksDefaultsAfterItsOwnDuration() {
        simulator.setDurationOf(Activity.NODEGROUP_CREATE, "prod", "a", Duration.ofHours(1));
        eks.createNodegroup(group("a").build());
        pass(Duration.ofMinutes(59));
        assertThat(describe("a").status()).isEqualTo(NodegroupStatus.CREATING);
        pass(Duration.ofMinutes(1));
        assertThat(describe("a"))
                .extracting(Nodegroup::status, Nodegroup::version, Nodegroup::diskSize, Nodegroup::instanceTypes)
                .containsExactly(NodegroupStatus.ACTIVE, "1.32", 20, List.of("t3.medium"));
        assertRefused(
                ResourceInUseException.class,
                "NodeGroup already exists with name a",
                () -> eks.createNodegroup(group("a").build()));
    }

    @Test
    void blockedRollEndsActiveWithTheOldReleaseAndMixedNodes() {
        String old = seedGroup("a").releaseVersion();
        simulator.blockRolls("prod", "a");
        assertThat(ended(roll(OTHER, false)).errors().get(0).errorCode()).isEqualTo(ErrorCode.POD_EVICTION_FAILURE);
        assertThat(describe("a"))
                .extracting(Nodegroup::status, Nodegroup::releaseVersion)
                .containsExactly(NodegroupStatus.ACTIVE, old);
        assertThat(simulator.hasMixedNodes("prod", "a")).isTrue();

        assertThat(ended(roll(old, false)).status()).isEqualTo(UpdateStatus.FAILED);
        assertThat(ended(roll(old, true)).status()).isEqualTo(UpdateStatus.SUCCESSFUL);
        assertThat(simulator.hasMixedNodes("prod", "a")).isFalse();
    }

    @Test
    void describeMayMisleadDuringARollWhileTheTruthDoesNot() {
        Nodegroup before = seedGroup("a");
        simulator.setQuirks(
                Set.of(Quirk.UPDATING_APPEARS_LATE, Quirk.NEW_VALUES_SHOW_DURING_UPDATE, Quirk.SURGE_SHOWS_IN_SIZES));
        roll(OTHER, false);
        assertThat(describe("a")).isEqualTo(before);
        assertRefused(ResourceInUseException.class, "not in Active State", () -> roll(OTHER, false));
        pass(Duration.ofMinutes(1));
        assertThat(describe("a").releaseVersion()).isEqualTo(OTHER);
        assertThat(describe("a").scalingConfig().maxSize()).isEqualTo(6);
        assertThat(truth.nodegroup("prod", "a"))
                .contains(before.toBuilder().status(NodegroupStatus.UPDATING).build());
        settle();
        assertThat(describe("a").scalingConfig()).isEqualTo(before.scalingConfig());
    }

    @Test
    void refusesAReleaseOfAnotherVersion() {
        seedGroup("a");
        assertRefused(
                InvalidParameterException.class,
                "is not valid for kubernetes version 1.32",
                () -> roll("1.31.5-20251007", false));
    }

    @Test
    void reservedLabelIsRefusedButANodeRoleLabelFailsLater() {
        assertRefused(
                InvalidParameterException.class,
                "reserved prefixes [kubernetes.io/, k8s.io/, eks.amazonaws.com/]",
                () -> eks.createNodegroup(
                        group("a").labels(Map.of("kubernetes.io/test", "x")).build()));
        eks.createNodegroup(
                group("a").labels(Map.of("node-role.kubernetes.io/test", "x")).build());
        eks.createNodegroup(
                group("b").labels(Map.of("node.kubernetes.io/test", "x")).build());
        settle();
        assertThat(truth.nodegroups("prod"))
                .extracting(Nodegroup::status)
                .containsExactly(NodegroupStatus.CREATE_FAILED, NodegroupStatus.ACTIVE);
    }

    @Test
    void customAmiResolvesItsAliasAndTakesNoVersion() {
        simulator.account().addTemplateVersion("t", "ami-1", null);
        simulator.account().addTemplateVersion("t", "ami-2", null);
        CreateNodegroupRequest request = group("a")
                .launchTemplate(template -> template.name("t").version("$Latest"))
                .build();
        assertRefused(
                InvalidParameterException.class,
                "kubernetesVersion when using custom AMIs",
                () -> eks.createNodegroup(request.toBuilder().version("1.32").build()));
        simulator.breakImage("ami-2");
        eks.createNodegroup(request);
        settle();
        assertThat(describe("a"))
                .extracting(
                        Nodegroup::amiType,
                        Nodegroup::releaseVersion,
                        each -> each.launchTemplate().version(),
                        Nodegroup::status)
                .containsExactly(AMITypes.CUSTOM, "ami-2", "2", NodegroupStatus.CREATE_FAILED);
    }

    @Test
    void partialScalingIsCheckedAgainstTheLiveSize() {
        seedGroup("a");
        assertRefused(
                InvalidParameterException.class,
                "Minimum capacity 3 can't be greater than desired size 2",
                () -> scale(sizes -> sizes.minSize(3).maxSize(9)));
        ended(scale(sizes -> sizes.maxSize(9)));
        simulator.autoscale("prod", "a", 12);
        assertThat(describe("a").scalingConfig().desiredSize()).isEqualTo(9);
        assertRefused(
                InvalidParameterException.class,
                "desiredSize can't be greater than maxSize",
                () -> scale(sizes -> sizes.maxSize(8)));
    }

    @Test
    void onlyScalingOutClearsACapacityShortage() {
        seedGroup("a");
        simulator.degradeNodegroup("prod", "a", "AsgInstanceLaunchFailures");
        ended(scale(sizes -> sizes.maxSize(6)));
        assertThat(describe("a").status()).isEqualTo(NodegroupStatus.DEGRADED);
        ended(scale(sizes -> sizes.desiredSize(3)));
        assertThat(describe("a").status()).isEqualTo(NodegroupStatus.ACTIVE);
        simulator.degradeNodegroup("prod", "a", "AccessDenied");
        assertRefused(
                InvalidRequestException.class, "Nodegroup health has issues other than", () -> roll(OTHER, false));
    }

    @Test
    void deleteFailsUntilTheSecurityGroupIsFree() {
        seedGroup("a");
        simulator.blockDeletion("prod", "a", "sg-1");
        Update roll = roll(OTHER, false);
        eks.deleteNodegroup(request -> request.clusterName("prod").nodegroupName("a"));
        assertThat(ended(roll).status()).isEqualTo(UpdateStatus.FAILED);
        assertThat(describe("a").status()).isEqualTo(NodegroupStatus.DELETE_FAILED);
        assertThat(describe("a").health().issues().get(0).resourceIds()).containsExactly("sg-1");
        simulator.unblockDeletion("prod", "a");
        eks.deleteNodegroup(request -> request.clusterName("prod").nodegroupName("a"));
        settle();
        assertThat(truth.nodegroups("prod")).isEmpty();
    }

    @Test
    void quotaCanBeRaised() {
        IntStream.range(0, 30).forEach(i -> seedGroup("g" + i));
        assertRefused(ResourceLimitExceededException.class, "30", () -> seedGroup("more"));
        simulator.setQuota(Quota.NODEGROUPS_PER_CLUSTER, 31);
        assertThat(seedGroup("more").status()).isEqualTo(NodegroupStatus.ACTIVE);
    }

    private Update roll(String release, boolean force) {
        return eks.updateNodegroupVersion(request -> request.clusterName("prod")
                        .nodegroupName("a")
                        .releaseVersion(release)
                        .force(force))
                .update();
    }

    private Update scale(Consumer<NodegroupScalingConfig.Builder> sizes) {
        return eks.updateNodegroupConfig(request ->
                        request.clusterName("prod").nodegroupName("a").scalingConfig(sizes))
                .update();
    }
}
