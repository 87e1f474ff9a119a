package eksreconciler.spec.eksctl;

/** What to do about an eksctl key that has no counterpart in a spec. */
final class Advice {
    private Advice() {}

    static String on(String path, String key) {
        if (key.equals("nodeGroups")) {
            return "These groups are self-managed, and are left alone. Only managedNodeGroups are reconciled.";
        }
        if (key.matches("(?i).*(polic(y|ies)|permissionsBoundary|roleName).*|serviceAccounts")
                || path.endsWith("Groups.iam.")) {
            return "No IAM role or policy is created or changed. Make the role elsewhere, and name its ARN.";
        }
        if (path.startsWith("managedNodeGroups.")) {
            return "An existing group keeps what eksctl gave it, but a new one is made without this. To keep it, name a launchTemplate or subnets of your own.";
        }
        return "What exists is left as it is. Keep managing this with eksctl, or remove the key.";
    }
}
