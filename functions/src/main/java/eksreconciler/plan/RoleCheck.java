package eksreconciler.plan;

import eksreconciler.plan.live.Catalog;
import eksreconciler.plan.live.Field;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.Optional;
import java.util.function.Consumer;

/** Checks an IAM role that a call hands to EKS. */
public final class RoleCheck {
    private RoleCheck() {}

    /**
     * @param service the principal that must be able to assume it, if one is known
     *
     * @param mayBeNew whether the call is still sent if IAM does not show the role yet
     */
    public static void passed(
            World world,
            ResourceId id,
            String field,
            String arn,
            Optional<String> service,
            boolean mayBeNew,
            Consumer<Finding> findings) {
        passable(world, id, field, arn, findings);
        if (!inAccount(world, arn)) {
            findings.accept(Finding.error(
                            "ROLE_IN_OTHER_ACCOUNT",
                            id,
                            arn + " is not in the cluster's account.",
                            "Use a role of account "
                                    + account(world.live().cluster().arn()) + ".")
                    .at(field));
            return;
        }
        Optional<Catalog.Role> role = world.catalog()
                .role(arn)
                .orReport(findings, notFound(id, arn, mayBeNew).at(field));
        otherArn(role, arn)
                .ifPresent(message -> findings.accept(Finding.warning("ROLE_NOT_FOUND", id, message, "Use that ARN.")
                        .at(field)));
        if (role.isPresent() && service.isPresent() && !role.get().trustPolicy().contains(service.get())) {
            String message = "The trust policy of " + arn + " does not name " + service.get() + ".";
            String fix = "Let " + service.get() + " assume the role.";
            // EKS refuses such a node role. Whether it checks a role for pods is not known.
            findings.accept((field.equals(Field.NODE_ROLE)
                            ? Finding.error("ROLE_NOT_TRUSTED", id, message, fix)
                            : Finding.warning("ROLE_NOT_TRUSTED", id, message, fix))
                    .at(field));
        }
    }

    /** Checks only that the stack may hand the role to EKS. */
    @Internal
    public static void passable(World world, ResourceId id, String field, String arn, Consumer<Finding> findings) {
        if (!world.installation().mayPass(arn)) {
            findings.accept(Finding.error(
                            "ROLE_NOT_PASSABLE",
                            id,
                            "The stack may not pass " + arn + " to EKS.",
                            "Add it to the stack's PassableRoleArns parameter, or use a role that is listed there.")
                    .at(field));
        }
    }

    /** Checks a role for a pod identity association, and that something will hand it to the pods. */
    public static void forPods(World world, ResourceId id, String field, String arn, Consumer<Finding> findings) {
        passed(world, id, field, arn, Optional.of("pods.eks.amazonaws.com"), true, findings);
        ResourceId agent = new ResourceId(ResourceKind.ADDON, "eks-pod-identity-agent");
        if (world.live().find(agent).isPresent() || world.spec().declared().contains(agent)) {
            return;
        }
        String fix = "Add the add-on " + agent.name() + ", unless you run the agent another way.";
        if (!world.live().cluster().fields().has(Field.AUTO_MODE)) {
            findings.accept(Finding.warning(
                            "NO_POD_IDENTITY_AGENT",
                            id,
                            "Pods get this role only where the pod identity agent runs, and it is not among the add-ons.",
                            fix)
                    .at(field));
        } else if (world.live().hasNodes() || !world.spec().nodegroups().isEmpty()) {
            findings.accept(Finding.note(
                            "NO_POD_IDENTITY_AGENT",
                            id,
                            "Auto Mode's nodes have the pod identity agent built in, but those of managed node groups do not.",
                            "Nothing, if these pods run only on Auto Mode's nodes. Otherwise add the add-on "
                                    + agent.name() + ".")
                    .at(field));
        }
    }

    /** Checks an access entry's principal, which is not passed to EKS as a role. Users and other accounts' roles cannot be looked up. */
    public static void named(World world, ResourceId id, String field, String arn, Consumer<Finding> findings) {
        if (arn.contains(":role/") && inAccount(world, arn)) {
            Optional<Catalog.Role> role = world.catalog()
                    .role(arn)
                    .orReport(findings, notFound(id, arn, true).at(field));
            otherArn(role, arn)
                    .ifPresent(message -> findings.accept(Finding.error(
                                    "ROLE_NOT_FOUND", id, message, "Use that ARN: EKS needs it whole, with its path.")
                            .at(field)));
        }
    }

    /** IAM finds a role by its name alone, whatever path the ARN has. */
    private static Optional<String> otherArn(Optional<Catalog.Role> role, String arn) {
        return role.map(Catalog.Role::arn)
                .filter(known -> !known.equals(arn))
                .map(known -> "IAM knows this role as " + known + ", not as " + arn + ".");
    }

    private static Finding notFound(ResourceId id, String arn, boolean mayBeNew) {
        String message = "IAM has no role " + arn + ".";
        return mayBeNew
                ? Finding.warning(
                        "ROLE_NOT_FOUND",
                        id,
                        message,
                        "Check the ARN. If the role is new, EKS is asked a few times until it sees it.")
                : Finding.error("ROLE_NOT_FOUND", id, message, "Check the ARN, or create the role first.");
    }

    private static boolean inAccount(World world, String arn) {
        return account(arn).equals(account(world.live().cluster().arn()));
    }

    private static String account(String arn) {
        String[] parts = arn.split(":");
        return parts.length > 4 ? parts[4] : "";
    }
}
