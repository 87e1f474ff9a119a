package eksreconciler.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.account.MemoryAccount;
import eksreconciler.spec.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** OpenTofu with the AWS provider's plain resources, as they come or with every setting that helps. */
record Tofu(BenchCluster site, boolean tuned) implements Tool {
    private static final String ADOPT_GROUP = "adopt:nodegroup/";

    @Override
    public Command apply(DesiredCluster wanted, String... approvals) {
        return run(wanted, List.of(approvals), "apply", "-auto-approve");
    }

    @Override
    public Command plan(DesiredCluster wanted) {
        return run(wanted, List.of(), "plan", "-detailed-exitcode");
    }

    @Override
    public void abandon() {}

    @Override
    public Command.Exit recover(DesiredCluster wanted, String addon) {
        return run(wanted, List.of(), "import", "aws_eks_addon." + addon, site.cluster() + ":" + addon)
                .await();
    }

    private Command run(DesiredCluster wanted, List<String> approvals, String command, String... options) {
        Disk.write(site.folder().resolve("main.tf.json"), Json.write(configuration(wanted, approvals)));
        List<String> arguments = new ArrayList<>(List.of(command, "-no-color"));
        if (tuned) {
            arguments.add("-parallelism=50");
        }
        arguments.addAll(List.of(options));
        // Collecting garbage less often saves about a quarter of its CPU time.
        return site.bed().tofu().run(site.folder(), arguments, tuned ? Map.of("GOGC", "400") : Map.of());
    }

    private ObjectNode configuration(DesiredCluster wanted, List<String> approvals) {
        ObjectNode root = Json.MAPPER.createObjectNode().putPOJO("terraform", TofuInstallation.REQUIREMENTS);
        provider(root.putObject("provider").putObject("aws"));
        for (DesiredCluster.Group group : wanted.groups()) {
            boolean adopted = approvals.contains(ADOPT_GROUP + group.name());
            group(resource(root, "aws_eks_node_group", group.name()), group);
            if (adopted) {
                importing(root, "aws_eks_node_group." + group.name(), site.cluster() + ":" + group.name());
            }
        }
        wanted.addons()
                .forEach(name -> patient(resource(root, "aws_eks_addon", name))
                        .put("cluster_name", site.cluster())
                        .put("resolve_conflicts_on_create", "OVERWRITE")
                        .put("addon_name", name));
        if (wanted.mode() != null) {
            cluster(resource(root, "aws_eks_cluster", "this"))
                    .putObject("access_config")
                    .put("authentication_mode", wanted.mode().toString());
            importing(root, "aws_eks_cluster.this", site.cluster());
        }
        for (String principal : wanted.admins()) {
            String name = Arns.lastSegment(principal);
            resource(root, "aws_eks_access_entry", name)
                    .put("cluster_name", "${aws_eks_cluster.this.name}")
                    .put("principal_arn", principal);
            resource(root, "aws_eks_access_policy_association", name)
                    .put("cluster_name", site.cluster())
                    .put("principal_arn", "${aws_eks_access_entry." + name + ".principal_arn}")
                    .put("policy_arn", DesiredCluster.ADMIN_POLICY)
                    .putObject("access_scope")
                    .put("type", "cluster");
        }
        return root;
    }

    private void provider(ObjectNode aws) {
        aws.put("skip_metadata_api_check", true);
        ObjectNode endpoints = aws.putObject("endpoints").put("eks", site.bed().eksUrl());
        Stream.of("ec2", "iam", "sts")
                .forEach(service -> endpoints.put(service, site.bed().awsUrl()));
        if (tuned) {
            aws.put("skip_credentials_validation", true)
                    .put("skip_requesting_account_id", true)
                    .put("skip_region_validation", true);
        }
    }

    private void group(ObjectNode node, DesiredCluster.Group group) {
        patient(node)
                .put("cluster_name", site.cluster())
                .put("node_role_arn", MemoryAccount.NODE_ROLE)
                .putPOJO("subnet_ids", MemoryAccount.SUBNETS)
                .putPOJO("labels", group.labels())
                .putObject("scaling_config")
                .put("min_size", 1)
                .put("max_size", group.max())
                .put("desired_size", group.desired());
        DesiredCluster.Template template = group.template();
        if (template != null) {
            node.putObject("launch_template")
                    .put("name", template.name())
                    .put("version", Integer.toString(template.version()));
        }
        // A successor can be made before its predecessor goes only under a generated name.
        if (tuned && site.replacesGroups()) {
            node.put("node_group_name_prefix", group.name() + "-")
                    .putObject("lifecycle")
                    .put("create_before_destroy", true);
        } else {
            node.put("node_group_name", group.name());
        }
    }

    private ObjectNode cluster(ObjectNode node) {
        node.put("name", site.cluster())
                .put("role_arn", MemoryAccount.CLUSTER_ROLE)
                .putObject("vpc_config")
                .putPOJO("subnet_ids", MemoryAccount.SUBNETS);
        // EKS does not report these two, so an imported cluster would be replaced for them.
        node.putObject("lifecycle")
                .putArray("ignore_changes")
                .add("bootstrap_self_managed_addons")
                .add("access_config[0].bootstrap_cluster_creator_admin_permissions");
        return node;
    }

    private ObjectNode patient(ObjectNode node) {
        return tuned ? node.putPOJO("timeouts", Map.of("create", "6h", "update", "6h", "delete", "6h")) : node;
    }

    private static ObjectNode resource(ObjectNode root, String type, String name) {
        return root.withObjectProperty("resource").withObjectProperty(type).putObject(name);
    }

    private static void importing(ObjectNode root, String address, String id) {
        root.withArrayProperty("import").addObject().put("to", address).put("id", id);
    }
}
