package eksreconciler.run;

import eksreconciler.plan.Action;
import eksreconciler.plan.Generation;
import eksreconciler.plan.Plan;
import eksreconciler.plan.Planner;
import eksreconciler.plan.Verdict;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What happens to aliases after a person has applied: they keep their meaning, unless autoPatch moves it. */
final class Aliases {
    private Aliases() {}

    static List<Finding> updates(Planner planner, World world) {
        boolean autoPatch = world.spec().policy().patches();
        List<Finding> notes = new ArrayList<>();
        planner.resolve(world)
                .forEach((key, meaning) -> world.pin(key)
                        .filter(pin -> !pin.equals(meaning))
                        .ifPresent(pin -> notes.add(Finding.note(
                                "UPDATE_AVAILABLE",
                                resource(key),
                                "The alias in " + key.split(" ", 2)[1] + " now means " + meaning
                                        + "; it was applied as " + pin + ".",
                                autoPatch && release(key)
                                        ? "Nothing: policy.autoPatch takes it in the roll window."
                                        : "To take it, apply the spec again."))));
        return notes;
    }

    /** Inside the window, {@code releaseVersion: latest} moves on to the newest release. */
    static World patched(Planner planner, World world) {
        if (!world.stance().run().automatic()
                || world.stance().halt().isPresent()
                || !world.spec().policy().patchesAt(world.now())) {
            return world;
        }
        Map<String, String> moved = new TreeMap<>(planner.resolve(world));
        moved.entrySet()
                .removeIf(
                        pin -> !release(pin.getKey()) || world.pin(pin.getKey()).equals(Optional.of(pin.getValue())));
        if (moved.isEmpty()) {
            return world;
        }
        Set<ResourceId> behind = behindDrift(world, planner.next(pinning(moved, world)));
        moved.keySet().removeIf(key -> behind.contains(resource(key)));
        return pinning(moved, world);
    }

    /** A canary whose roll would also undo drift is left alone. It tries nothing out, so its followers must wait too. */
    private static Set<ResourceId> behindDrift(World world, Plan plan) {
        Set<ResourceId> behind = plan.decisions().stream()
                .filter(decision -> decision.verdict() instanceof Verdict.Left
                        && decision.step().action() == Action.ROLL)
                .map(decision -> decision.step().id())
                .collect(Collectors.toCollection(TreeSet::new));
        List<ResourceId> followers;
        do {
            followers = world.spec().nodegroups().stream()
                    .filter(group -> Json.listOrEmpty(group.rollAfter()).stream()
                            .anyMatch(first -> behind.contains(new ResourceId(ResourceKind.NODEGROUP, first))))
                    .map(NodegroupSpec::id)
                    .toList();
        } while (behind.addAll(followers));
        return behind;
    }

    private static World pinning(Map<String, String> moved, World world) {
        Map<String, String> pins = new TreeMap<>(world.generation().pins());
        pins.putAll(moved);
        return world.with(new Generation(world.generation().number(), world.spec(), pins));
    }

    private static ResourceId resource(String pinKey) {
        return ResourceId.parse(pinKey.split(" ", 2)[0]);
    }

    private static boolean release(String pinKey) {
        return pinKey.contains(" " + Field.RELEASE + " ");
    }
}
