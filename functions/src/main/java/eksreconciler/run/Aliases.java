package eksreconciler.run;

import eksreconciler.plan.Generation;
import eksreconciler.plan.Planner;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What happens to aliases after a person has applied: they keep their meaning, unless autoPatch moves it. */
final class Aliases {
    private Aliases() {}

    static List<Finding> updates(Planner planner, World world) {
        List<Finding> notes = new ArrayList<>();
        planner.resolve(world)
                .forEach((key, meaning) -> world.pin(key)
                        .filter(pin -> !pin.equals(meaning))
                        .ifPresent(pin -> {
                            String[] parts = key.split(" ", 2);
                            notes.add(Finding.note(
                                    "UPDATE_AVAILABLE",
                                    ResourceId.parse(parts[0]),
                                    "The alias in " + parts[1] + " now means " + meaning + "; it was applied as " + pin
                                            + ".",
                                    "To take it, apply the spec again."));
                        }));
        return notes;
    }

    /** Inside the window, {@code releaseVersion: latest} moves on to the newest release. */
    static World patched(Planner planner, World world) {
        if (!world.stance().run().automatic()
                || world.stance().halt().isPresent()
                || !world.spec().policy().patchesAt(world.now())) {
            return world;
        }
        Map<String, String> pins = new TreeMap<>(world.generation().pins());
        planner.resolve(world).forEach((key, meaning) -> {
            if (key.contains(" " + Field.RELEASE + " ")) {
                pins.put(key, meaning);
            }
        });
        return world.with(new Generation(world.generation().number(), world.spec(), pins));
    }
}
