package eksreconciler.cli;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.ResourceView;
import eksreconciler.run.result.Result;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.account.MemoryAccount;
import eksreconciler.spec.Spec;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eks.model.CreateNodegroupRequest;
import software.amazon.awssdk.services.eks.model.TagResourceRequest;
import software.amazon.awssdk.services.eks.model.Taint;

class RoundTripPropertiesTest {
    /** Text that YAML would take for something else. */
    private static final List<String> LABELS = List.of("data", "true", "1.30", "007", "null", "no", "1e3", "0x1F");

    private static final List<String> TAGS = List.of(
            "", " padded ", "a: b", "größe", "2026-01-01", "~", "12:30", "-", "@team", "${USER}", "<none>", "1.10");
    private static final List<String> VALUES =
            List.of("{\"env\": {\"ENABLE_PREFIX_DELEGATION\": \"true\"}}", "env:\n  WARM_IP_TARGET: '010'\n", "{}", "");

    @Property(seed = "1", tries = 30, shrinking = ShrinkingMode.OFF)
    void anExportIsAdoptedByOwnerTagsAloneAndThenPlansCleanAndExportsTheSame(@ForAll long seed) {
        CliHarness cli = new CliHarness();
        populate(cli, new Random(seed));
        String spec = cli.run("export prod").out();

        CliHarness.Output adopted = cli.runOn(spec, "apply --yes --approve adopt:*");

        assertThat(adopted.exitCode()).as(spec + adopted).isZero();
        assertThat(cli.simulator.writes())
                .isNotEmpty()
                .allSatisfy(call -> assertThat(call.request())
                        .isInstanceOfSatisfying(
                                TagResourceRequest.class,
                                request -> assertThat(request.tags().keySet())
                                        .isSubsetOf(Spec.OWNER_TAG_KEY, Spec.NAME_TAG_KEY)));
        Result plan = cli.runOn(spec, "plan --json").json();
        assertThat(plan.exitCode()).isZero();
        assertThat(plan.resources())
                .filteredOn(view -> view.state() != ResourceView.State.MATCHES)
                .map(view -> view.resource().toString())
                .as("what was not exported")
                .allMatch(id -> id.matches("access/.*:role/(nodes|aws-service-role/.*)|podidentity/kube-system/ebs.*"));
        assertThat(cli.runOn(cli.run("export prod --json").out(), "plan").exitCode())
                .isZero();
        assertThat(cli.run("export prod").out()).isEqualTo(spec);
    }

    @Property(seed = "2", tries = 20, shrinking = ShrinkingMode.OFF)
    void anEksctlFileAndItsConversionHaveOnePlanAfterWhichNeitherHasAny(@ForAll long seed) {
        CliHarness cli = new CliHarness();
        String role = " --node-role " + MemoryAccount.NODE_ROLE;
        String eksctl = clusterConfig(new Random(seed));
        String spec = cli.runOn(eksctl, "convert" + role).out();

        Result plan = cli.runOn(eksctl, "plan --json" + role).json();
        CliHarness.Output applied = cli.runOn(spec, "apply --yes --expect-plan " + plan.planId());

        assertThat(plan.outcome()).as(plan.text()).isEqualTo(Outcome.PLANNED);
        assertThat(applied.exitCode()).as(eksctl + applied).isZero();
        assertThat(cli.runOn(eksctl, "plan").exitCode()).isZero();
        assertThat(cli.runOn(spec, "plan").exitCode()).isZero();
        assertThat(cli.runOn(spec, "convert").out()).isEqualTo(spec);
    }

    private static void populate(CliHarness cli, Random random) {
        EksClient eks = cli.simulator.setup();
        String role = Arns.role("loader");
        cli.simulator.account().addRole(role);
        cli.simulator.account().addTemplateVersion("plain", null, null);
        cli.simulator.account().addTemplateVersion("custom", "ami-0123456789abcdef0", "m6i.large");
        for (int i = random.nextInt(4); i >= 0; i--) {
            cli.seedGroup("group-" + i, group -> shape(group, random));
        }
        eks.createAddon(addon -> addon.clusterName("prod")
                .addonName("vpc-cni")
                .configurationValues(pick(random, VALUES))
                .serviceAccountRoleArn(random.nextBoolean() ? role : null)
                .tags(Map.of("note", pick(random, TAGS))));
        if (random.nextBoolean()) {
            eks.createAddon(addon -> addon.clusterName("prod")
                    .addonName("aws-ebs-csi-driver")
                    .podIdentityAssociations(identity ->
                            identity.serviceAccount("ebs-csi-controller-sa").roleArn(role)));
        }
        eks.createPodIdentityAssociation(association -> association
                .clusterName("prod")
                .namespace("data")
                .serviceAccount("loader")
                .roleArn(role)
                .disableSessionTags(random.nextBoolean()));
        eks.createAccessEntry(entry -> entry.clusterName("prod")
                .principalArn(role)
                .username(random.nextBoolean() ? "loader" : null)
                .kubernetesGroups(LABELS.subList(0, random.nextInt(4))));
        eks.associateAccessPolicy(policy -> policy.clusterName("prod")
                .principalArn(role)
                .policyArn("arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy")
                .accessScope(scope -> scope.type("namespace").namespaces("dev-*", pick(random, List.of("no", "1")))));
        if (random.nextBoolean()) {
            eks.updateClusterVersion(cluster -> cluster.name("prod").version("1.33"));
        }
    }

    private static void shape(CreateNodegroupRequest.Builder group, Random random) {
        int min = random.nextInt(3);
        group.scalingConfig(sizes ->
                        sizes.minSize(min).desiredSize(min + random.nextInt(3)).maxSize(min + 4))
                .capacityType(pick(random, List.of("SPOT", "ON_DEMAND")))
                .labels(Map.of(pick(random, List.of("team", "on", "node.kubernetes.io/x")), pick(random, LABELS)))
                .tags(Map.of("note", pick(random, TAGS), "1.0", pick(random, TAGS)))
                .nodeRepairConfig(repair -> repair.enabled(random.nextBoolean()));
        if (random.nextBoolean()) {
            group.taints(Taint.builder()
                            .key("example.com/batch")
                            .value(random.nextBoolean() ? pick(random, LABELS) : null)
                            .effect(pick(random, List.of("NO_SCHEDULE", "NO_EXECUTE")))
                            .build())
                    .updateConfig(update -> update.maxUnavailablePercentage(1 + random.nextInt(50)));
        }
        switch (random.nextInt(4)) {
            case 0 -> group.launchTemplate(template -> template.name("custom"));
            case 1 -> group.launchTemplate(template -> template.name("plain")).instanceTypes("m6i.large", "m5.large");
            case 2 ->
                group.amiType("BOTTLEROCKET_ARM_64").instanceTypes("m7g.large").diskSize(50);
            default -> group.remoteAccess(access -> access.ec2SshKey("ops"));
        }
    }

    private static String clusterConfig(Random random) {
        StringBuilder file = new StringBuilder("""
                apiVersion: eksctl.io/v1alpha5
                kind: ClusterConfig
                metadata: {name: prod, region: us-east-1}
                addons: [{name: vpc-cni, version: latest}]
                managedNodeGroups:
                """);
        for (int i = random.nextInt(3); i >= 0; i--) {
            file.append("  - name: group-" + i + "\n    privateNetworking: true\n");
            Stream.of(
                            "instanceType: " + pick(random, List.of("m6i.large", "m7g.large")),
                            "spot: true",
                            "desiredCapacity: " + (1 + random.nextInt(5)),
                            "volumeSize: 200",
                            "amiFamily: Bottlerocket",
                            "ssh: {allow: true, publicKeyName: ops}",
                            "labels: {team: '" + pick(random, LABELS) + "'}",
                            "taints: [{key: batch, effect: NoSchedule}]")
                    .filter(any -> random.nextBoolean())
                    .forEach(line -> file.append("    " + line + "\n"));
        }
        return file.toString();
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
