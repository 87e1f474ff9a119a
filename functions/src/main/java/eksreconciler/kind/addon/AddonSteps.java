package eksreconciler.kind.addon;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Ownership;
import eksreconciler.plan.Proposals;
import eksreconciler.plan.Risk;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Versions;
import eksreconciler.spec.AddonSpec;
import eksreconciler.spec.Json;
import eksreconciler.spec.ResourceId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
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
                .with(LastSeenAddon.restoresEverything(world.record(id).memo(), after) ? Risk.NONE : Risk.GUARDED)
                .checking(findings -> new AddonCheck(world, addon, findings).step(changes, after)));
    }

    void update(Live live) {
        String installed = live.fields().text(Field.VERSION);
        Optional<String> target = versions.target(Optional.of(installed), out::add);
        Optional<String> next = target.map(version -> versions.toward(installed, version));
        boolean lastStop =
                next.equals(target) && world.finalVersion().equals(world.live().version());
        List<Change> changes = diff(live.fields(), next, lastStop);
        Action action = live.is(Live.CREATE_FAILED) ? Action.REPAIR : Action.UPDATE;

        if (changes.isEmpty() && lastUpdateFailed(live)) {
            out.add(update(live, action, changes));
        }
        out.split(live, action, changes, part -> update(live, action, part));
    }

    /** After a failure EKS may describe values that never reached the cluster, so they are sent again. */
    private boolean lastUpdateFailed(Live live) {
        return live.failed() || world.record(id).attempts().partial();
    }

    private Step update(Live live, Action action, List<Change> changes) {
        Fields after = Change.apply(changes, live.fields());

        UpdateAddonRequest request = UpdateAddonRequest.builder()
                .clusterName(world.cluster())
                .addonName(addon.name())
                .addonVersion(after.get(Field.VERSION))
                .configurationValues(
                        lastUpdateFailed(live)
                                        && configurationDiff(addon.configurationValues(), after)
                                                .isEmpty()
                                ? declaredConfiguration()
                                : configuration(changes))
                // Leaving the role out takes it away, so an unchanged one is sent again.
                .serviceAccountRoleArn(after.get(Field.SERVICE_ACCOUNT_ROLE))
                .podIdentityAssociations(podIdentities(changes))
                .resolveConflicts(addon.resolveConflicts())
                .build();
        return Step.of(id, id, action, request, changes)
                .checking(findings -> new AddonCheck(world, addon, findings).step(changes, after))
                .checking(findings -> new AddonCheck(world, addon, findings).nodesFor(live));
    }

    /** Values written for the final version wait until the add-on reaches a version that accepts them. */
    private List<Change> diff(Fields live, Optional<String> version, boolean lastStop) {
        List<Change> changes = new ArrayList<>();
        for (Change change : Change.toward(
                Fields.builder().put(Field.VERSION, version.orElse(null)).build(), live)) {
            boolean lower = Versions.compare(version.orElseThrow(), live.text(Field.VERSION)) < 0;
            changes.add(lower ? change.with(Risk.GUARDED) : change);
        }
        List<Change> values = configurationDiff(addon.configurationValues(), live);
        if (lastStop
                || values.isEmpty()
                || new AddonCheck(world, addon, finding -> {})
                        .violations(version.orElse(live.text(Field.VERSION)), addon.configurationValues())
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

    static List<Change> configurationDiff(@Nullable ObjectNode values, Fields live) {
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
}
