package eksreconciler.spec.rules;

import eksreconciler.spec.NodegroupSpec;

/** What a launch template needs, and what it rules out. */
final class TemplateRules {
    private TemplateRules() {}

    static void check(NodegroupSpec group, RuleFindings report) {
        NodegroupSpec.Template template = group.launchTemplate();
        NodegroupSpec.RemoteAccess remote = group.remoteAccess();
        if (template == null) {
            if (remote != null && remote.ec2SshKey() == null) {
                report.error(
                        RuleFindings.MISSING,
                        "remoteAccess",
                        "remoteAccess names no key pair.",
                        "Add ec2SshKey, or remove remoteAccess.");
            }
            return;
        }
        if (template.id() == null && template.name() == null) {
            report.error(
                    RuleFindings.MISSING,
                    "launchTemplate",
                    "The launch template has neither an id nor a name.",
                    "Add one of them.");
        }
        if (template.id() != null && template.name() != null) {
            report.error(
                    RuleFindings.CONFLICT,
                    "launchTemplate.name",
                    "EKS takes a launch template's id or its name, not both.",
                    "Remove one of them.");
        }
        if (group.diskSize() != null) {
            report.error(
                    RuleFindings.CONFLICT,
                    "diskSize",
                    "EKS refuses diskSize beside a launch template.",
                    "Remove diskSize, and set the volume's size in the template's block device mappings.");
        }
        if (remote != null) {
            report.error(
                    RuleFindings.CONFLICT,
                    "remoteAccess",
                    "EKS refuses remoteAccess beside a launch template.",
                    "Remove remoteAccess, and set the key pair and the security groups in the template.");
        }
    }
}
