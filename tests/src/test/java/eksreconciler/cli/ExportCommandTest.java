package eksreconciler.cli;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.simulator.account.MemoryAccount;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.EksClient;

class ExportCommandTest {
    private final CliHarness cli = new CliHarness();
    private final EksClient eks = cli.simulator.setup();

    @Test
    void printsASpecThatWillBeRefusedAndFails() {
        for (int number = 0; number < 14; number++) {
            Map<String, String> tags = new HashMap<>();
            for (int tag = 0; tag < 45; tag++) {
                tags.put("k".repeat(100) + tag, "v".repeat(250) + number);
            }
            cli.seedGroup("g" + number, group -> group.tags(tags));
        }

        CliHarness.Output exported = cli.run("export prod");

        assertThat(exported.exitCode()).isEqualTo(1);
        assertThat(exported.err()).contains("error TOO_LARGE");
        assertThat(exported.out()).contains("name: g13");
    }

    @Test
    void writesNothingThatEksFilledInOrMade() {
        cli.seedGroup("a", group -> group.instanceTypes("m6i.large").labels(Map.of("team", "data")));
        cli.seedGroup("b", group -> group.instanceTypes("m6i.xlarge"));
        eks.createAddon(addon -> addon.clusterName("prod").addonName("kube-proxy"));
        eks.createAccessEntry(entry -> entry.clusterName("prod").principalArn(MemoryAccount.CLUSTER_ROLE));

        CliHarness.Output exported = cli.run("export prod");

        assertThat(exported.err()).isEmpty();
        assertThat(exported.out())
                .containsSubsequence(
                        "version: \"1.32\"", "nodegroupDefaults:", "nodeRole:", "releaseVersion:", "nodegroups:")
                .contains("principalArn: " + MemoryAccount.CLUSTER_ROLE, "version: v1.32.0-eksbuild.2")
                .containsOnlyOnce(MemoryAccount.NODE_ROLE)
                .doesNotContain("desiredSize", "updateConfig", "nodeRepairConfig", "warmPoolConfig", "username")
                .doesNotContain("aws-service-role", "kube-system");
    }

    @Test
    void leavesGuardDutysOwnAddonToGuardDuty() {
        cli.stack.simulator.enableGuardDuty("prod");
        eks.createAddon(addon -> addon.clusterName("prod").addonName("kube-proxy"));

        assertThat(cli.run("export prod").out()).contains("kube-proxy").doesNotContain("guardduty");
    }

    @Test
    void leavesOutWhatASpecMayNotHoldAndSaysSo() {
        cli.seedGroup("a", group -> group.tags(Map.of("made", "${USER}")));
        eks.updateNodegroupConfig(group -> group.clusterName("prod")
                .nodegroupName("a")
                .labels(labels ->
                        labels.addOrUpdateLabels(Map.of("node-role.kubernetes.io/worker", "yes", "team", "data"))));

        CliHarness.Output exported = cli.run("export prod");

        assertThat(exported.out()).contains("labels: {team: data}").doesNotContain("node-role", "USER");
        assertThat(exported.err()).contains("Left out labels.node-role.kubernetes.io/worker.", "Left out tags.");
        assertThat(cli.runOn(exported.out(), "validate").exitCode()).isZero();
    }

    @Test
    void leavesOutAGroupThatAdoptionWouldRecreate() {
        cli.simulator.failNodegroupCreates("prod", "broken", "NodeCreationFailure", 1);
        cli.eks()
                .createNodegroup(group -> group.clusterName("prod")
                        .nodegroupName("broken")
                        .nodeRole(MemoryAccount.NODE_ROLE)
                        .subnets(MemoryAccount.SUBNETS));
        cli.stack.scheduler.runFor(Duration.ofHours(1));

        CliHarness.Output exported = cli.run("export prod");

        assertThat(exported.out()).doesNotContain("broken");
        assertThat(exported.err()).contains("LEFT_OUT nodegroup/broken", "CREATE_FAILED");
    }

    @Test
    void warnsOfWhatEksctlsStacksOwn() {
        cli.seedGroup("a", group -> group.tags(Map.of("alpha.eksctl.io/nodegroup-name", "a")));

        CliHarness.Output exported = cli.run("export prod");

        assertThat(exported.err()).contains("warning CLOUDFORMATION_OWNED nodegroup/a");
        assertThat(exported.out()).doesNotContain("eksctl");
    }

    @Test
    void namesAClusterThatIsNotThere() {
        assertThat(cli.run("export staging").err()).contains("eksr: EKS has no cluster named staging in us-east-1.");
    }
}
