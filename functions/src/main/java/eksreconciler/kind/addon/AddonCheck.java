package eksreconciler.kind.addon;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.plan.Change;
import eksreconciler.plan.Risk;
import eksreconciler.plan.RoleCheck;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.AddonSpec;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.Text;
import eksreconciler.spec.read.ConfigurationSchema;
import eksreconciler.spec.read.SpecReader;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What EKS would refuse about an add-on step, or let fail later. */
final class AddonCheck {
    private static final Set<String> INSTALLED_BY_DEFAULT = Set.of("vpc-cni", "kube-proxy", "coredns");
    private static final Pattern MINOR = Pattern.compile("v\\d+\\.(\\d{1,9})");

    private final World world;
    private final AddonSpec addon;
    private final ResourceId id;
    private final Consumer<Finding> findings;

    AddonCheck(World world, AddonSpec addon, Consumer<Finding> findings) {
        this.world = world;
        this.addon = addon;
        this.findings = findings;
        id = addon.id();
    }

    void step(List<Change> changes, Fields after) {
        String version = after.text(Field.VERSION);
        Optional<Change> move = changes.stream()
                .filter(change -> change.field().equals(Field.VERSION))
                .findFirst();
        if (Change.touch(changes, Field.CONFIGURATION)) {
            violations(version, addon.configurationValues()).forEach(findings);
        } else if (move.isPresent()) {
            keptValues(version, after, move.get().from() == null);
        }
        move.ifPresent(this::networkJump);
        if (move.filter(change -> change.from() == null).isPresent()) {
            creation();
        }
        if (move.filter(change -> change.from() != null && change.risk() != Risk.NONE)
                .isPresent()) {
            findings.accept(Finding.warning(
                            "ADDON_DOWNGRADE",
                            id,
                            "This takes it back to " + version + ", which EKS may refuse.",
                            "To keep the installed version, pin it.")
                    .at(Field.VERSION));
        }
        // An unchanged role is sent again, so the stack must still be allowed to pass it.
        String role = after.get(Field.SERVICE_ACCOUNT_ROLE);
        if (role != null
                && (Change.touch(changes, Field.SERVICE_ACCOUNT_ROLE)
                        || !world.installation().mayPass(role))) {
            RoleCheck.passed(world, id, Field.SERVICE_ACCOUNT_ROLE, role, Optional.empty(), false, findings);
        }
        String namespace = Objects.requireNonNullElse(after.get(Field.NAMESPACE), "kube-system");
        Change.set(changes, Field.POD_IDENTITIES)
                .forEach((account, arn) -> podIdentity(version, namespace, account, arn));
    }

    /** Nothing that EKS describes tells whether a cluster was created without its default copies. */
    private void creation() {
        String mode = addon.resolveConflicts();
        if (INSTALLED_BY_DEFAULT.contains(addon.name()) && (mode == null || mode.equals("PRESERVE"))) {
            findings.accept(Finding.warning(
                            "ADDON_MAY_CONFLICT",
                            id,
                            "Most clusters already run a self-managed " + addon.name()
                                    + ", and the create fails where that differs from the add-on.",
                            "Copy the settings that you need into configurationValues and set resolveConflicts: OVERWRITE. "
                                    + "If the cluster has no such copy, set NONE.")
                    .at("resolveConflicts"));
        }
    }

    /** An update ends only once its pods run. */
    void nodesFor(Live live) {
        boolean unscheduled =
                live.issues().stream().anyMatch(issue -> issue.code().equals("InsufficientNumberOfReplicas"));
        if (unscheduled
                && !world.live().hasNodes()
                && !world.live().cluster().fields().has(Field.AUTO_MODE)) {
            findings.accept(Finding.warning(
                    "NO_NODES",
                    id,
                    "Its pods are not running and no managed group has nodes, so the update may wait for 20 minutes or more and then fail.",
                    "Give the cluster nodes first, or in the same apply."));
        }
    }

    /** Returns the errors. If the values cannot be checked, that is reported at once. */
    List<Finding> violations(String version, @Nullable ObjectNode values) {
        if (values == null || version.isEmpty()) {
            return List.of();
        }
        Finding unchecked = Finding.warning(
                        "NOT_CHECKED",
                        id,
                        "EKS gave no usable schema for " + version + ", so its values are not checked.",
                        "Check them against the add-on's documentation.")
                .at("configurationValues");
        Consumer<Finding> ifUnchecked = values.isEmpty() ? finding -> {} : findings;
        Optional<String> schema =
                world.catalog().addonSchema(addon.name(), version).orReport(ifUnchecked, unchecked);
        Optional<List<ConfigurationSchema.Violation>> violations =
                schema.flatMap(text -> ConfigurationSchema.check(text, values));
        if (schema.isPresent() && violations.isEmpty()) {
            ifUnchecked.accept(unchecked);
        }
        return violations.orElse(List.of()).stream()
                .map(violation -> Finding.error(
                                "INVALID_CONFIGURATION",
                                id,
                                "For " + version + ": " + violation.message(),
                                violation.fix())
                        .at(Field.CONFIGURATION + violation.field()))
                .toList();
    }

    /**
     * The values that stay in place, or the lack of any, must suit the new version as well. Those that the spec does not
     * declare are not sent with an update, and EKS may not check them.
     */
    private void keptValues(String version, Fields after, boolean creating) {
        ObjectNode declared = addon.configurationValues();
        if (declared != null && AddonSteps.configurationDiff(declared, after).isEmpty()) {
            violations(version, declared).forEach(findings);
            return;
        }
        ObjectNode kept = after.has(Field.CONFIGURATION_TEXT)
                ? SpecReader.values(after.text(Field.CONFIGURATION_TEXT)).orElse(null)
                : Json.MAPPER.createObjectNode();
        for (Finding found : violations(version, kept)) {
            findings.accept(
                    creating
                            ? found
                            : Finding.warning(found.code(), id, found.message(), found.fix())
                                    .at(Objects.requireNonNull(found.field())));
        }
    }

    /** Happens only where EKS offers no version of the minor in between for this cluster. */
    private void networkJump(Change move) {
        Matcher from = MINOR.matcher(String.valueOf(move.from()));
        Matcher to = MINOR.matcher(String.valueOf(move.to()));
        if (addon.name().equals("vpc-cni")
                && from.lookingAt()
                && to.lookingAt()
                && Math.abs(Integer.parseInt(from.group(1)) - Integer.parseInt(to.group(1))) > 1) {
            findings.accept(Finding.warning(
                            "ADDON_SKIPS_MINOR",
                            id,
                            "It goes from " + move.from() + " to " + move.to()
                                    + ", as this cluster is offered no version in between, and EKS may refuse that.",
                            "If it does, delete the add-on with its software preserved, and add it again.")
                    .at(Field.VERSION));
        }
    }

    private void podIdentity(String version, String namespace, String account, String role) {
        String field = Field.POD_IDENTITIES + account;
        Optional.of(version)
                .filter(known -> !known.isEmpty())
                .flatMap(known -> world.catalog()
                        .addonServiceAccounts(addon.name(), known)
                        .value())
                .filter(accepted -> !accepted.contains(account))
                .ifPresent(accepted -> findings.accept(Finding.error(
                                "POD_IDENTITY_UNSUPPORTED",
                                id,
                                version + " takes no pod identity for the service account " + account + ".",
                                accepted.isEmpty()
                                        ? "Remove podIdentityAssociations, or use a version that supports them."
                                        : "Use " + Text.some(new TreeSet<>(accepted), 10) + ".")
                        .at(field)));
        RoleCheck.forPods(world, id, field, role, findings);
        ResourceId twin = ResourceId.podIdentity(namespace, account);
        if (world.spec().declared().contains(twin)
                || world.live()
                        .find(twin)
                        .filter(live -> !live.fields().has(Field.OWNING_ADDON))
                        .isPresent()) {
            findings.accept(Finding.error(
                            "POD_IDENTITY_TAKEN",
                            id,
                            twin + " exists on its own, and an add-on cannot take it over.",
                            "Delete that association first, or leave it out of the add-on.")
                    .at(field));
        }
    }
}
