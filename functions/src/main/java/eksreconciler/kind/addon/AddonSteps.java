package eksreconciler.kind.addon;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Ownership;
import eksreconciler.plan.Proposals;
import eksreconciler.plan.Risk;
import eksreconciler.plan.RoleCheck;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Versions;
import eksreconciler.spec.AddonSpec;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.read.ConfigurationSchema;
import eksreconciler.spec.read.SpecReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.AddonPodIdentityAssociations;
import software.amazon.awssdk.services.eks.model.CreateAddonRequest;
import software.amazon.awssdk.services.eks.model.UpdateAddonRequest;

/** The calls that create and update one add-on. */
final class AddonSteps {
    private final World world;
    private final AddonSpec addon;
    private final ResourceId id;
    private final Proposals out;
    private final AddonVersions versions;

    AddonSteps(World world, AddonSpec addon, Proposals out) {
        this.world = world;
        this.addon = addon;
        this.out = out;
        id = addon.id();
        versions = new AddonVersions(world, addon);
    }

    void create() {
        Optional<String> version = versions.target(Optional.empty(), out::add);
        List<Change> changes = diff(
                Fields.NONE, version, world.finalVersion().equals(world.live().version()));
        changes.addAll(Change.toward(
                Fields.builder()
                        .family(Field.TAGS, addon.tags())
                        .put(
                                Field.NAMESPACE,
                                addon.namespaceConfig() == null
                                        ? null
                                        : addon.namespaceConfig().namespace())
                        .build(),
                Fields.NONE));
        // Putting a deleted add-on back is ordinary repair, unless that would restore a pod identity.
        changes.replaceAll(change -> change.field().startsWith(Field.POD_IDENTITIES) ? change : change.with(Risk.NONE));
        Fields after = Change.apply(changes, Fields.NONE);
        CreateAddonRequest.Builder request = CreateAddonRequest.builder()
                .clusterName(world.cluster())
                .addonName(addon.name())
                .addonVersion(after.get(Field.VERSION))
                .configurationValues(configuration(changes))
                .serviceAccountRoleArn(after.get(Field.SERVICE_ACCOUNT_ROLE))
                .podIdentityAssociations(podIdentities(changes))
                // At creation PRESERVE means NONE, and EKS has been seen to refuse it.
                .resolveConflicts("PRESERVE".equals(addon.resolveConflicts()) ? "NONE" : addon.resolveConflicts())
                .tags(Ownership.tags(world, addon.tags()));
        if (after.has(Field.NAMESPACE)) {
            request.namespaceConfig(config -> config.namespace(after.get(Field.NAMESPACE)));
        }
        out.add(Step.of(id, id, Action.CREATE, request.build(), changes)
                .checking(findings -> check(changes, after, findings)));
    }

    void update(Live live) {
        String installed = live.fields().text(Field.VERSION);
        Optional<String> target = versions.target(Optional.of(installed), out::add);
        Optional<String> next = target.map(version -> versions.toward(installed, version));
        boolean lastStop =
                next.equals(target) && world.finalVersion().equals(world.live().version());
        List<Change> changes = diff(live.fields(), next, lastStop);
        Action action = live.is(Live.CREATE_FAILED) ? Action.REPAIR : Action.UPDATE;
        boolean broken = live.failed() || world.record(id).attempts().partial();
        if (changes.isEmpty() && broken) {
            out.add(update(live, action, changes));
        }
        out.split(live, action, changes, part -> update(live, action, part));
    }

    private Step update(Live live, Action action, List<Change> changes) {
        Fields after = Change.apply(changes, live.fields());
        boolean resend = live.failed() || world.record(id).attempts().partial();
        UpdateAddonRequest request = UpdateAddonRequest.builder()
                .clusterName(world.cluster())
                .addonName(addon.name())
                .addonVersion(after.get(Field.VERSION))
                .configurationValues(
                        resend && configurationDiff(after).isEmpty() ? declaredConfiguration() : configuration(changes))
                // Leaving the role out takes it away, so an unchanged one is sent again.
                .serviceAccountRoleArn(after.get(Field.SERVICE_ACCOUNT_ROLE))
                .podIdentityAssociations(podIdentities(changes))
                .resolveConflicts(addon.resolveConflicts())
                .build();
        return Step.of(id, id, action, request, changes).checking(findings -> check(changes, after, findings));
    }

    /** Values written for the last version wait until the add-on reaches one that takes them. */
    private List<Change> diff(Fields live, Optional<String> version, boolean lastStop) {
        List<Change> changes = new ArrayList<>();
        for (Change change : Change.toward(
                Fields.builder().put(Field.VERSION, version.orElse(null)).build(), live)) {
            boolean lower = Versions.compare(version.orElseThrow(), live.text(Field.VERSION)) < 0;
            changes.add(lower ? change.with(Risk.DISRUPTIVE) : change);
        }
        List<Change> values = configurationDiff(live);
        if (lastStop
                || values.isEmpty()
                || violations(version.orElse(live.text(Field.VERSION)), addon.configurationValues(), finding -> {})
                        .isEmpty()) {
            changes.addAll(values);
        }
        JsonNode role = addon.serviceAccountRoleArn();
        if (role != null && !Objects.equals(role.textValue(), live.get(Field.SERVICE_ACCOUNT_ROLE))) {
            changes.add(new Change(
                    Field.SERVICE_ACCOUNT_ROLE, live.get(Field.SERVICE_ACCOUNT_ROLE), role.textValue(), Risk.GUARDED));
        }
        if (addon.podIdentityAssociations() != null) {
            Fields.Builder wanted = Fields.builder();
            addon.podIdentityAssociations()
                    .forEach(each -> wanted.put(Field.POD_IDENTITIES + each.serviceAccount(), each.roleArn()));
            changes.addAll(
                    Change.all(Change.within(Field.POD_IDENTITIES, wanted.build(), live, field -> true), Risk.GUARDED));
        }
        return changes;
    }

    private List<Change> configurationDiff(Fields live) {
        ObjectNode values = addon.configurationValues();
        return values == null
                ? List.of()
                : Change.within(
                        Field.CONFIGURATION,
                        Fields.builder().tree(Field.CONFIGURATION, values).build(),
                        live,
                        field -> true);
    }

    private @Nullable String configuration(List<Change> changes) {
        return Change.touch(changes, Field.CONFIGURATION) ? declaredConfiguration() : null;
    }

    private @Nullable String declaredConfiguration() {
        return addon.configurationValues() == null ? null : Json.write(addon.configurationValues());
    }

    /** The call replaces the whole list, so it is built from the live one: a change that is held back stays out. */
    private @Nullable List<AddonPodIdentityAssociations> podIdentities(List<Change> changes) {
        if (!Change.touch(changes, Field.POD_IDENTITIES)) {
            return null;
        }
        return Change.apply(changes, world.live().find(id).map(Live::fields).orElse(Fields.NONE))
                .family(Field.POD_IDENTITIES)
                .entrySet()
                .stream()
                .map(each -> AddonPodIdentityAssociations.builder()
                        .serviceAccount(each.getKey())
                        .roleArn(each.getValue())
                        .build())
                .toList();
    }

    private void check(List<Change> changes, Fields after, Consumer<Finding> findings) {
        String version = after.text(Field.VERSION);
        if (Change.touch(changes, Field.CONFIGURATION)) {
            violations(version, addon.configurationValues(), findings).forEach(findings);
        } else if (Change.touch(changes, Field.VERSION)
                && !after.family(Field.CONFIGURATION).isEmpty()) {
            ObjectNode kept = configurationDiff(after).isEmpty() && addon.configurationValues() != null
                    ? addon.configurationValues()
                    : SpecReader.values(after.text(Field.CONFIGURATION_TEXT)).orElse(null);
            violations(version, kept, findings).forEach(findings);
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
        String role = after.get(Field.SERVICE_ACCOUNT_ROLE);
        if (role != null
                && (Change.touch(changes, Field.SERVICE_ACCOUNT_ROLE)
                        || !world.installation().mayPass(role))) {
            RoleCheck.passed(world, id, Field.SERVICE_ACCOUNT_ROLE, role, Optional.empty(), false, findings);
        }
        Change.set(changes, Field.POD_IDENTITIES).forEach((account, arn) -> {
            RoleCheck.forPods(world, id, "podIdentityAssociations", arn, findings);
            ResourceId twin = ResourceId.podIdentity(
                    Objects.requireNonNullElse(after.get(Field.NAMESPACE), "kube-system"), account);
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
                        .at("podIdentityAssociations"));
            }
        });
    }

    private List<Finding> violations(String version, @Nullable ObjectNode values, Consumer<Finding> warnings) {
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
                world.catalog().addonSchema(addon.name(), version).orReport(warnings, unchecked);
        Optional<List<ConfigurationSchema.Violation>> violations =
                schema.flatMap(text -> ConfigurationSchema.check(text, values));
        if (schema.isPresent() && violations.isEmpty()) {
            warnings.accept(unchecked);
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
}
