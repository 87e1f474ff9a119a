package eksreconciler.spec.rules;

import eksreconciler.spec.AccessEntrySpec;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.Spec;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** Access entries and pod identity associations. */
final class AccessRules {
    private static final List<String> COMMON_POLICIES = List.of(
            "AmazonEKSClusterAdminPolicy",
            "AmazonEKSAdminPolicy",
            "AmazonEKSAdminViewPolicy",
            "AmazonEKSEditPolicy",
            "AmazonEKSViewPolicy");

    private static final String CODE = "INVALID_ACCESS_ENTRY";
    private static final List<String> RESERVED_USERS = List.of("system:", "eks:", "aws:", "amazon:", "iam:");

    private static final Pattern SESSION_WITHOUT_COLON = Pattern.compile("[^:]*\\{\\{SessionName(Raw)?}}");

    private AccessRules() {}

    static void check(Spec spec, List<Finding> findings) {
        if ("CONFIG_MAP".equals(spec.authenticationMode())
                && !spec.accessEntries().isEmpty()) {
            new RuleFindings(spec.id(), findings)
                    .error(
                            RuleFindings.CONFLICT,
                            "authenticationMode",
                            "A cluster in CONFIG_MAP mode cannot have access entries.",
                            "Write API_AND_CONFIG_MAP, which keeps aws-auth working, or remove accessEntries.");
        }
        spec.accessEntries().forEach(entry -> checkEntry(entry, new RuleFindings(entry.id(), findings)));
        spec.podIdentityAssociations()
                .forEach(association ->
                        TagRules.check(association.tags(), new RuleFindings(association.id(), findings)));
    }

    private static void checkEntry(AccessEntrySpec entry, RuleFindings report) {
        TagRules.check(entry.tags(), report);
        if (entry.principalArn().contains(":role/aws-service-role/")) {
            report.error(
                    CODE,
                    "principalArn",
                    "EKS refuses access entries for service-linked roles.",
                    "Remove the entry, or name an ordinary role.");
        }
        String type = Objects.requireNonNullElse(entry.type(), "STANDARD");
        if (type.equals("STANDARD")) {
            checkNames(entry, report);
        } else {
            checkNodeEntry(entry, type, report);
        }
        List<AccessEntrySpec.AccessPolicy> policies = Json.listOrEmpty(entry.accessPolicies());
        report.unique("accessPolicies", policies, AccessEntrySpec.AccessPolicy::policyArn);
        for (int i = 0; i < policies.size(); i++) {
            checkPolicyName(policies.get(i).policyArn(), "accessPolicies." + i + ".policyArn", report);
            AccessEntrySpec.Scope scope = policies.get(i).accessScope();
            String field = "accessPolicies." + i + ".accessScope";
            boolean listed = !Json.listOrEmpty(scope.namespaces()).isEmpty();
            if (scope.type().equals("namespace") && !listed) {
                report.error(
                        RuleFindings.MISSING,
                        field,
                        "A scope of type namespace lists no namespaces.",
                        "Add namespaces, or write type: cluster.");
            } else if (scope.type().equals("cluster") && listed) {
                report.error(
                        RuleFindings.CONFLICT,
                        field + ".namespaces",
                        "A scope of type cluster cannot be limited to namespaces.",
                        "Write type: namespace, or remove namespaces.");
            }
        }
    }

    private static void checkPolicyName(String arn, String field, RuleFindings report) {
        String name = arn.substring(arn.lastIndexOf('/') + 1);
        Spelling.mistyped(name, COMMON_POLICIES)
                .ifPresent(meant -> report.error(
                        CODE,
                        field,
                        "EKS has no access policy " + Quoted.of(name) + ".",
                        "Did you mean " + Quoted.of(meant) + "?"));
    }

    private static void checkNames(AccessEntrySpec entry, RuleFindings report) {
        String username = Objects.requireNonNullElse(entry.username(), "");
        RESERVED_USERS.stream()
                .filter(username::startsWith)
                .forEach(prefix -> report.error(
                        CODE,
                        "username",
                        "EKS refuses a username that starts with " + prefix,
                        "Pick another, or leave it out so that EKS picks one."));
        if (SESSION_WITHOUT_COLON.matcher(username).lookingAt()) {
            report.error(
                    CODE,
                    "username",
                    "EKS refuses a username that has no colon before the session's name.",
                    "Put one before it, as in ops:{{SessionName}}.");
        }
        for (String group : Json.listOrEmpty(entry.kubernetesGroups())) {
            if (group.startsWith("system:")) {
                report.error(
                        CODE,
                        "kubernetesGroups." + group,
                        "EKS refuses the group " + Quoted.of(group) + ", as system: is reserved.",
                        group.equals("system:masters")
                                ? "Give the entry the access policy AmazonEKSClusterAdminPolicy with the scope cluster."
                                : "Bind a group of your own. For a node role, write type: EC2_LINUX and no groups.");
            }
        }
    }

    private static void checkNodeEntry(AccessEntrySpec entry, String type, RuleFindings report) {
        String fix = "Remove it, or write type: STANDARD.";
        if (!entry.principalArn().contains(":role/")) {
            report.error(
                    CODE,
                    "principalArn",
                    "An entry of type " + type + " must name an IAM role.",
                    "Name the nodes' role, or write type: STANDARD.");
        }
        if (entry.username() != null) {
            report.error(CODE, "username", "An entry of type " + type + " takes no username.", fix);
        }
        if (!Json.listOrEmpty(entry.kubernetesGroups()).isEmpty()) {
            report.error(CODE, "kubernetesGroups", "An entry of type " + type + " takes no kubernetesGroups.", fix);
        }
        // The nodes of Auto Mode, whose type is EC2, get their rights from an access policy.
        if (!Json.listOrEmpty(entry.accessPolicies()).isEmpty()
                && type.matches("EC2_LINUX|EC2_WINDOWS|FARGATE_LINUX")) {
            report.error(CODE, "accessPolicies", "An entry of type " + type + " takes no accessPolicies.", fix);
        }
    }
}
