package eksreconciler.cli.export;

import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.run.Ports;
import eksreconciler.run.port.Target;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A Terraform import block for the AWS provider. */
public record Import(String to, String id) {
    /** For everything that the installation owns in a cluster, by its name in EKS. */
    public static List<Import> owned(Ports ports, String cluster) {
        Target target = ports.target(cluster);
        List<Optional<Live>> owned = target.readAll(
                ports.load(cluster).records().values(),
                record -> target.eks()
                        .describe(target.name(), record.id())
                        .filter(live -> record.owns(live, target.installation())));
        return of(cluster, owned.stream().flatMap(Optional::stream).toList());
    }

    static List<Import> of(String cluster, List<Live> resources) {
        Map<String, String> ids = new LinkedHashMap<>();
        for (Live live : resources) {
            String name = live.id().name();
            switch (live.id().kind()) {
                case CLUSTER -> {}
                case NODEGROUP -> add(ids, "aws_eks_node_group", name, cluster + ":" + name);
                case ADDON -> add(ids, "aws_eks_addon", name, cluster + ":" + name);
                case PODIDENTITY ->
                    add(
                            ids,
                            "aws_eks_pod_identity_association",
                            name,
                            cluster + "," + live.fields().text(Field.ASSOCIATION_ID));
                case ACCESS -> {
                    add(ids, "aws_eks_access_entry", lastPart(name), cluster + ":" + name);
                    for (String policy : live.fields().family(Field.POLICIES).keySet()) {
                        add(
                                ids,
                                "aws_eks_access_policy_association",
                                lastPart(name) + "_" + lastPart(policy),
                                cluster + "#" + name + "#" + policy);
                    }
                }
            }
        }
        return ids.entrySet().stream()
                .map(entry -> new Import(entry.getKey(), entry.getValue()))
                .toList();
    }

    /** An IAM path may hold any printable ASCII, including what HCL would take for a template. */
    public String block() {
        String literal = id.replace("\\", "\\\\")
                .replace("\"", "\\\"")
                .replace("${", "$${")
                .replace("%{", "%%{");
        return "import {\n  to = " + to + "\n  id = \"" + literal + "\"\n}\n";
    }

    private static void add(Map<String, String> ids, String type, String name, String id) {
        String stem = type + "." + name.replaceAll("[^\\w-]", "_").replaceFirst("^(?=[\\d-])", "_");
        String address = stem;
        for (int count = 2; ids.containsKey(address); count++) {
            address = stem + "_" + count;
        }
        ids.put(address, id);
    }

    private static String lastPart(String arn) {
        return arn.replaceFirst(".*[:/]", "");
    }
}
