package eksreconciler.spec.rules;

import eksreconciler.spec.Json;
import eksreconciler.spec.NodegroupSpec;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Labels and taints must suit EKS, Kubernetes and the kubelet. EKS accepts some on which nodes then never join. */
final class LabelRules {
    private static final int LONGEST = 63;
    private static final int LONGEST_PREFIXED_TAINT = 253;
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?");
    private static final Pattern DNS_LABEL = Pattern.compile("[a-z0-9]([a-z0-9-]*[a-z0-9])?");
    private static final String NAME_FIX =
            "Use up to 63 letters, digits, '-', '_' and '.', with a letter or digit at each end";
    private static final String KEY_FIX = NAME_FIX + ", after an optional lower-case prefix such as example.com/.";
    private static final Set<String> RESERVED_BY_EKS = Set.of("kubernetes.io", "k8s.io", "eks.amazonaws.com");

    /** What a kubelet may put on its own node in the Kubernetes domains, besides the two open prefixes. */
    private static final Set<String> KUBELET_LABELS = Set.of(
            "topology.kubernetes.io/zone",
            "topology.kubernetes.io/region",
            "failure-domain.beta.kubernetes.io/zone",
            "failure-domain.beta.kubernetes.io/region",
            "beta.kubernetes.io/instance-type",
            "beta.kubernetes.io/os",
            "beta.kubernetes.io/arch");

    private LabelRules() {}

    static void check(NodegroupSpec group, RuleFindings report) {
        if (group.labels() != null) {
            group.labels().forEach((key, value) -> checkLabel(key, value, report));
        }
        List<NodegroupSpec.Taint> taints = Json.listOrEmpty(group.taints());
        report.unique("taints", taints, taint -> taint.key() + ":" + taint.effect());
        for (int i = 0; i < taints.size(); i++) {
            String key = taints.get(i).key();
            String value = Objects.requireNonNullElse(taints.get(i).value(), "");
            if (key.length() > LONGEST_PREFIXED_TAINT || !isKey(key)) {
                report.error(
                        "INVALID_TAINT",
                        "taints." + i + ".key",
                        Quoted.of(key) + " is not a valid taint key.",
                        KEY_FIX);
            }
            if (key.startsWith("kubernetes.io/")) {
                report.warning(
                        "INVALID_TAINT",
                        "taints." + i + ".key",
                        "EKS may refuse the taint " + Quoted.of(key) + ", as the prefix kubernetes.io/ is reserved.",
                        "Use a prefix of your own, or none.");
            }
            if (!value.isEmpty() && !NAME.matcher(value).matches()) {
                report.error(
                        "INVALID_TAINT",
                        "taints." + i + ".value",
                        Quoted.of(value) + " is not a valid taint value.",
                        NAME_FIX + ".");
            }
        }
    }

    private static void checkLabel(String key, String value, RuleFindings report) {
        String field = "labels." + key;
        if (key.length() > LONGEST) {
            report.error(
                    "INVALID_LABEL",
                    field,
                    "The label key " + Quoted.of(key) + " has " + key.length() + " characters.",
                    "EKS takes 63 at most, prefix included.");
        } else if (!isKey(key)) {
            report.error("INVALID_LABEL", field, Quoted.of(key) + " is not a valid label key.", KEY_FIX);
        } else if (key.contains("/")) {
            checkPrefix(key, field, report);
        }
        if (value.isEmpty()) {
            report.error(
                    "INVALID_LABEL",
                    field,
                    "The label " + Quoted.of(key) + " has an empty value, which EKS refuses.",
                    "Give it a value, such as \"true\".");
        } else if (!NAME.matcher(value).matches()) {
            report.error("INVALID_LABEL", field, Quoted.of(value) + " is not a valid label value.", NAME_FIX + ".");
        }
    }

    private static void checkPrefix(String key, String field, RuleFindings report) {
        String prefix = key.substring(0, key.indexOf('/'));
        String name = key.substring(prefix.length() + 1);
        String open = "node.kubernetes.io/" + name;
        String fix =
                "Write " + Quoted.of(open.length() > LONGEST ? name : open) + " instead, or use a prefix of your own.";
        if (RESERVED_BY_EKS.contains(prefix)) {
            report.error(
                    "RESERVED_LABEL",
                    field,
                    "EKS refuses the label " + Quoted.of(key) + ", as the prefix " + prefix + "/ is reserved.",
                    fix);
        } else if ((isIn(prefix, "kubernetes.io") || isIn(prefix, "k8s.io"))
                && !isIn(prefix, "node.kubernetes.io")
                && !isIn(prefix, "kubelet.kubernetes.io")
                && !KUBELET_LABELS.contains(key)) {
            report.error(
                    "RESERVED_LABEL",
                    field,
                    "The kubelet will not start with the label " + Quoted.of(key)
                            + ", so no node would join: a node may not give itself labels under " + prefix + "/.",
                    fix);
        }
    }

    private static boolean isIn(String prefix, String domain) {
        return prefix.equals(domain) || prefix.endsWith("." + domain);
    }

    private static boolean isKey(String key) {
        int slash = key.indexOf('/');
        return NAME.matcher(key.substring(slash + 1)).matches()
                && (slash < 0
                        || Stream.of(key.substring(0, slash).split("\\.", -1)).allMatch(DNS_LABEL.asMatchPredicate()));
    }
}
