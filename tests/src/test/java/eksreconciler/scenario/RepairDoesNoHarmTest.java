package eksreconciler.scenario;

import eksreconciler.run.result.Outcome;
import eksreconciler.runner.Execution;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.account.MemoryAccount;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.Nodegroup;

/** Repair never leaves less than was there. Where it cannot be sure of that, it reports. */
class RepairDoesNoHarmTest extends ClusterScenario {
    private static final String DNS = WORKERS + "addons: [{name: coredns, version: v1.11.3-eksbuild.1}]";

    RepairDoesNoHarmTest() {
        stack.overTheWire(false);
    }

    @Test
    void aRoleThatSomeoneRemovedWhileRepairingOurFailedCreateIsNotRestored() {
        eks.failAddon(CLUSTER, "vpc-cni", "InternalFailure", 1);
        Execution run = start("addons: [{name: vpc-cni, serviceAccountRoleArn: '" + role("cni") + "'}]");
        stack.until(() -> !stack.ports(Arns.DEFAULT_CALLER)
                .open(CLUSTER)
                .history(Instant.EPOCH)
                .isEmpty());
        eks.setup()
                .updateAddon(request ->
                        request.clusterName(CLUSTER).addonName("vpc-cni").configurationValues("{}"));

        assertThat(stack.await(run).outcome()).isEqualTo(Outcome.DRIFTED);
        assertThat(addon("vpc-cni").serviceAccountRoleArn()).isNull();
    }

    @Test
    void aPlainAddonIsPutBack() {
        converge(DNS);

        deleteAddonAndSweep("coredns");

        assertThat(addon("coredns").addonVersion()).isEqualTo("v1.11.3-eksbuild.1");
    }

    @Test
    void anAddonWithARoleIsReported() {
        converge("addons: [{name: vpc-cni, serviceAccountRoleArn: '" + role("cni") + "'}]");

        deleteAddonAndSweep("vpc-cni");

        assertThat(eks.truth().addons(CLUSTER)).isEmpty();
        assertThat(told()).containsExactly("drift left");
    }

    @Test
    void soIsOneThatWasRaisedPastItsPin() {
        converge(DNS);
        eks.setup()
                .updateAddon(request ->
                        request.clusterName(CLUSTER).addonName("coredns").addonVersion("v1.11.4-eksbuild.2"));
        stack.sweep();

        deleteAddonAndSweep("coredns");

        assertThat(eks.truth().addons(CLUSTER)).isEmpty();
        assertThat(status().outcome()).isEqualTo(Outcome.DRIFTED);
    }

    @Test
    void anAdoptedGroupComesBackWithAllThatItsSpecOmits() {
        eks.account().addTemplateVersion("gpu", null, null);
        eks.setup()
                .createNodegroup(request -> request.clusterName(CLUSTER)
                        .nodegroupName("gpu")
                        .nodeRole(MemoryAccount.NODE_ROLE)
                        .subnets(MemoryAccount.SUBNETS.get(1))
                        .instanceTypes("g5.xlarge")
                        .amiType("AL2023_x86_64_NVIDIA")
                        .launchTemplate(template -> template.name("gpu").version("1"))
                        .taints(taint -> taint.key("gpu").effect("NO_SCHEDULE"))
                        .scalingConfig(sizes -> sizes.minSize(1).maxSize(20).desiredSize(12)));
        stack.await(
                stack.start(Map.of("spec", "cluster: prod\nnodegroups: [{name: gpu}]", "approve", List.of("adopt:*"))));
        Nodegroup before = group("gpu");

        deleteGroupByHand("gpu");
        stack.sweep();

        assertThat(group("gpu"))
                .usingRecursiveComparison()
                .comparingOnlyFields(
                        "subnets",
                        "instanceTypes",
                        "amiType",
                        "launchTemplate",
                        "taints",
                        "scalingConfig",
                        "nodeRole",
                        "releaseVersion")
                .isEqualTo(before);
    }

    @Test
    void aWarmPoolThatSomeoneRaisedIsNotShrunk() {
        converge("nodegroups: [{name: workers, warmPoolConfig: {enabled: true, minSize: 2}}]");

        configureByHand(
                "workers",
                request -> request.warmPoolConfig(pool -> pool.enabled(true).minSize(9)));
        stack.sweep();

        assertThat(group("workers").warmPoolConfig().minSize()).isEqualTo(9);
        assertThat(told()).containsExactly("drift left");
    }

    @Test
    void nodeRepairThatSomeoneTurnedOffStaysOff() {
        converge("nodegroups: [{name: workers, nodeRepairConfig: {enabled: true}}]");

        configureByHand("workers", request -> request.nodeRepairConfig(repair -> repair.enabled(false)));
        stack.sweep();

        assertThat(group("workers").nodeRepairConfig().enabled()).isFalse();
        assertThat(told()).containsExactly("drift left");
    }

    @Test
    void aGroupThatWaitsItsTurnToBeReplacedIsStillRepaired() {
        String two =
                "nodegroups: [{name: a, diskSize: %1$d}, {name: b, diskSize: %1$d, scalingConfig: {minSize: 1, maxSize: 9}}]";
        converge(two.formatted(20));
        apply(two.formatted(50), "replace:nodegroup/a", "replace:nodegroup/b");

        configureByHand("b", request -> request.scalingConfig(sizes -> sizes.maxSize(3)));
        stack.sweep();

        assertThat(groupNames()).hasSize(3);
        assertThat(group("b").scalingConfig().maxSize()).isEqualTo(9);
    }

    private void deleteAddonAndSweep(String name) {
        eks.setup().deleteAddon(request -> request.clusterName(CLUSTER).addonName(name));
        stack.sweep();
    }
}
