package eksreconciler.run.notify;

import eksreconciler.plan.Action;
import eksreconciler.plan.Operation;
import eksreconciler.plan.Plan;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Live;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.ResourceId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The resources that someone else keeps busy, by their names in EKS. They are stored because such an update can outlast several executions, and has no operation of ours on which to record its age and its alert. */
record ForeignUpdates(Map<ResourceId, Seen> resources) {
    record Seen(Instant since, boolean alerted) {}

    static final Slot<ForeignUpdates> SLOT = new Slot<>("state#foreign-updates", ForeignUpdates.class);

    /** Any of them may be a roll. */
    static final Duration SLOW = Operation.patience(Action.ROLL);

    /** Stages what the plan found busy, and returns the resources that have only now become slow. */
    static List<ResourceId> track(Ledger ledger, World world, Plan plan) {
        Map<ResourceId, Seen> before =
                ledger.get(SLOT).map(ForeignUpdates::resources).orElse(Map.of());
        Map<ResourceId, Seen> now = new TreeMap<>();
        List<ResourceId> slow = new ArrayList<>();
        for (ResourceId id : plan.moving()) {
            if (world.record(id).operation() == null
                    && world.live().find(id).filter(Live::busy).isPresent()) {
                Seen seen = before.getOrDefault(id, new Seen(world.now(), false));
                if (!seen.alerted() && world.now().isAfter(seen.since().plus(SLOW))) {
                    slow.add(id);
                    seen = new Seen(seen.since(), true);
                }
                now.put(id, seen);
            }
        }
        if (now.isEmpty()) {
            clear(ledger);
        } else if (!now.equals(before)) {
            ledger.put(SLOT, new ForeignUpdates(now));
        }
        return slow;
    }

    static void clear(Ledger ledger) {
        ledger.get(SLOT).ifPresent(any -> ledger.remove(SLOT));
    }
}
