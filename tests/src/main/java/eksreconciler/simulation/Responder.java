package eksreconciler.simulation;

import eksreconciler.simulation.oracle.ClusterSnapshot;
import eksreconciler.simulation.oracle.DesiredState;
import eksreconciler.simulation.oracle.ResourceSnapshot;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Simulator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eks.model.Taint;

/** Someone who changes by hand exactly what the last apply is to change: to its target, to a third value, and back. */
final class Responder {
    private static final Map<String, List<String>> VALUES = Map.of(
            "template", List.of("1", "2", "3"),
            "maxSize", List.of("3", "8", "30"),
            "taints", List.of("", "x", "y"),
            "policies", List.of("", "cluster", "namespace"),
            "group", List.of("viewers", "editors", "nobody"),
            "role", Edits.ROLES,
            "roleArn", Edits.ROLES,
            "addonVersion", Edits.CNI_VERSIONS);

    private record Pending(String resource, String field, String from, String to) {}

    private final Simulator eks;
    private final SeededRandom dice;
    private final OutsideChanges outsiders;
    private final List<Pending> pending = new ArrayList<>();

    Responder(Simulator eks, SeededRandom dice, OutsideChanges outsiders) {
        this.eks = eks;
        this.dice = dice;
        this.outsiders = outsiders;
    }

    void hearsOf(DesiredState desired) {
        pending.clear();
        ClusterSnapshot snapshot = ClusterSnapshot.of(eks);
        for (String resource : desired.resources().keySet()) {
            List<ResourceSnapshot> things = snapshot.named(resource);
            if (things.isEmpty()) {
                pending.add(new Pending(resource, ResourceSnapshot.EXISTS, "", "yes"));
            }
            for (ResourceSnapshot thing : things) {
                desired.fields(resource).forEach((field, to) -> {
                    if (VALUES.containsKey(family(field)) && !to.equals(thing.value(field))) {
                        pending.add(new Pending(thing.resource(), field, thing.value(field), to));
                    }
                });
                if (desired.followsLatest(resource)) {
                    pending.add(new Pending(thing.resource(), "release", thing.value("release"), ""));
                }
            }
        }
    }

    /** Mostly stays with one field, so that a change is often followed by its undoing. */
    void act() {
        if (pending.isEmpty()) {
            return;
        }
        Pending change = pending.remove(dice.chance(0.7) ? pending.size() - 1 : dice.below(pending.size()));
        pending.add(change);
        Optional<ResourceSnapshot> found = ClusterSnapshot.of(eks).find(change.resource());
        outsiders.changeByHand(
                change.resource(),
                () -> found.ifPresentOrElse(
                        thing -> set(eks.eks(), thing, change.field(), next(change, thing.value(change.field()))),
                        () -> outsiders.create(eks.eks(), change.resource())));
    }

    private String next(Pending change, String value) {
        List<String> others = VALUES.get(family(change.field()));
        if (others != null && dice.chance(0.3)) {
            return dice.pick(others);
        }
        return value.equals(change.from()) ? change.to() : change.from();
    }

    /** An empty value takes the field away, or for a release means the newest. */
    private static void set(EksClient console, ResourceSnapshot thing, String field, String value) {
        String name = thing.name();
        String key = field.substring(field.indexOf('.') + 1);
        switch (family(field)) {
            case "template", "release" ->
                console.updateNodegroupVersion(request -> request.clusterName(DesiredState.NAME)
                        .nodegroupName(name)
                        .version(thing.value("version"))
                        .releaseVersion(
                                key.equals("template") ? thing.value("release") : value.isEmpty() ? null : value)
                        .launchTemplate(template -> template.name(Edits.TEMPLATE)
                                .version(key.equals("template") ? value : thing.value("template"))));
            case "maxSize" ->
                console.updateNodegroupConfig(request -> request.clusterName(DesiredState.NAME)
                        .nodegroupName(name)
                        .scalingConfig(sizes -> sizes.maxSize(Integer.parseInt(value))
                                .desiredSize(Math.min(thing.number("desiredSize"), Integer.parseInt(value)))));
            case "taints" -> {
                Taint taint = Taint.builder()
                        .key(key.substring(0, key.indexOf(':')))
                        .effect(key.substring(key.indexOf(':') + 1))
                        .value(value.isEmpty() ? thing.value(field) : value)
                        .build();
                console.updateNodegroupConfig(request -> request.clusterName(DesiredState.NAME)
                        .nodegroupName(name)
                        .taints(taints -> taints.removeTaints(value.isEmpty() ? List.of(taint) : null)
                                .addOrUpdateTaints(value.isEmpty() ? null : List.of(taint))));
            }
            case "policies" -> associate(console, name, DesiredState.POLICY_ARN + key, value);
            case "group" ->
                console.updateAccessEntry(request -> request.clusterName(DesiredState.NAME)
                        .principalArn(name)
                        .kubernetesGroups(value.isEmpty() ? List.of() : List.of(value)));
            case "role", "addonVersion" -> {
                String role = key.equals("role") ? value : thing.value("role");
                console.updateAddon(request -> request.clusterName(DesiredState.NAME)
                        .addonName(name)
                        .addonVersion(key.equals("role") ? null : value)
                        .serviceAccountRoleArn(role.isEmpty() ? null : role));
            }
            case "roleArn" ->
                console.updatePodIdentityAssociation(request -> request.clusterName(DesiredState.NAME)
                        .associationId(Arns.lastSegment(thing.arn()))
                        .roleArn(value));
            default -> OutsideChanges.delete(console, thing);
        }
    }

    private static void associate(EksClient console, String principal, String policy, String scope) {
        if (scope.isEmpty()) {
            console.disassociateAccessPolicy(request -> request.clusterName(DesiredState.NAME)
                    .principalArn(principal)
                    .policyArn(policy));
        } else {
            console.associateAccessPolicy(request -> request.clusterName(DesiredState.NAME)
                    .principalArn(principal)
                    .policyArn(policy)
                    .accessScope(
                            access -> access.type(scope).namespaces(scope.equals("cluster") ? null : List.of("data"))));
        }
    }

    private static String family(String field) {
        return field.split("\\.", 2)[0];
    }
}
