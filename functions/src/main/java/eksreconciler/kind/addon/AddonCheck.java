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
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.read.ConfigurationSchema;
import eksreconciler.spec.read.SpecReader;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What EKS would refuse about an add-on step, or let fail later. */
final class AddonCheck {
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
        if (Change.touch(changes, Field.CONFIGURATION)) {
            violations(version, addon.configurationValues()).forEach(findings);
        } else if (Change.touch(changes, Field.VERSION)) {
            violations(version, keptValues(after)).forEach(findings);
        }
        if (changes.stream()
                .anyMatch(change -> change.field().equals(Field.VERSION) && change.risk() == Risk.DISRUPTIVE)) {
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
        Change.set(changes, Field.POD_IDENTITIES).forEach((account, arn) -> podIdentity(namespace, account, arn));
    }

    /** An update ends only once its pods run. */
    void nodesFor(Live live) {
        boolean unscheduled =
                live.issues().stream().anyMatch(issue -> issue.code().equals("InsufficientNumberOfReplicas"));
        if (unscheduled && !world.live().hasNodes()) {
            findings.accept(Finding.warning(
                    "NO_NODES",
                    id,
                    "Its pods are not running and no managed group has nodes, so the update may wait for 20 minutes or more and then fail.",
                    "Give the cluster nodes first, or in the same apply."));
        }
    }

    /** The errors are returned. That the values could not be checked is reported at once. */
    List<Finding> violations(String version, @Nullable ObjectNode values) {
        if (values == null || values.isEmpty() || version.isEmpty()) {
            return List.of();
        }
        Finding unchecked = Finding.warning(
                        "NOT_CHECKED",
                        id,
                        "EKS gave no usable schema for " + version + ", so its values are not checked.",
                        "Check them against the add-on's documentation.")
                .at("configurationValues");
        Optional<String> schema =
                world.catalog().addonSchema(addon.name(), version).orReport(findings, unchecked);
        Optional<List<ConfigurationSchema.Violation>> violations =
                schema.flatMap(text -> ConfigurationSchema.check(text, values));
        if (schema.isPresent() && violations.isEmpty()) {
            findings.accept(unchecked);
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

    /** The values that stay in place, which the new version must take as well. */
    private @Nullable ObjectNode keptValues(Fields after) {
        ObjectNode declared = addon.configurationValues();
        return declared != null && AddonSteps.configurationDiff(declared, after).isEmpty()
                ? declared
                : SpecReader.values(after.text(Field.CONFIGURATION_TEXT)).orElse(null);
    }

    private void podIdentity(String namespace, String account, String role) {
        String field = Field.POD_IDENTITIES + account;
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
