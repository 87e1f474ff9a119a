package eksreconciler.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.services.eks.model.EksException;

class RandomSimulationTest extends SimulatorFixture {
    static IntStream seeds() {
        return IntStream.range(0, 100);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void anyCallsUnderAnyQuirksComeToRestAndReadTrue(int seed) {
        Random random = new Random(seed);
        simulator.setQuirks(Quirk.randomSubset(random));
        simulator.setReadLag(Duration.ofSeconds(5));
        for (int i = 0; i < 200; i++) {
            try {
                act(random);
            } catch (EksException refusal) {
                assertThat(refusal.statusCode()).isBetween(400, 409);
            }
        }
        settle();
        pass(Duration.ofSeconds(5));

        assertThat(simulator.writes()).isNotEmpty();
        assertThat(simulator.runningUpdates("prod")).isEmpty();
        assertThat(truth.nodegroups("prod")).allSatisfy(group -> {
            assertThat(group.statusAsString()).doesNotEndWith("ING");
            assertThat(describe(group.nodegroupName())).isEqualTo(group);
        });
        assertThat(truth.addons("prod")).allSatisfy(addon -> {
            assertThat(addon.statusAsString()).doesNotEndWith("ING");
            assertThat(eks.describeAddon(request -> request.clusterName("prod").addonName(addon.addonName()))
                            .addon())
                    .isEqualTo(addon);
        });
    }

    private void act(Random random) {
        String group = random.nextBoolean() ? "a" : "b";
        String addon = random.nextBoolean() ? "vpc-cni" : "coredns";
        String version = "1." + (32 + random.nextInt(3));
        switch (random.nextInt(14)) {
            case 0, 1 -> eks.createNodegroup(group(group).build());
            case 2 -> eks.deleteNodegroup(request -> request.clusterName("prod").nodegroupName(group));
            case 3 ->
                eks.updateNodegroupVersion(request ->
                        request.clusterName("prod").nodegroupName(group).version(version));
            case 4 ->
                eks.updateNodegroupConfig(request -> request.clusterName("prod")
                        .nodegroupName(group)
                        .scalingConfig(sizes -> sizes.minSize(0).desiredSize(random.nextInt(3))));
            case 5 -> eks.createAddon(request -> request.clusterName("prod").addonName(addon));
            case 6 ->
                eks.updateAddon(
                        request -> request.clusterName("prod").addonName(addon).configurationValues("{}"));
            case 7 ->
                eks.deleteAddon(
                        request -> request.clusterName("prod").addonName(addon).preserve(random.nextBoolean()));
            case 8 -> eks.updateClusterVersion(request -> request.name("prod").version(version));
            case 9 -> {
                simulator.blockRolls("prod", group);
                simulator.blockDeletion("prod", group, "sg-1");
                simulator.conflictAddon("prod", addon);
            }
            case 10 -> simulator.clearFaults();
            default -> pass(Duration.ofSeconds(random.nextInt(400)));
        }
    }
}
