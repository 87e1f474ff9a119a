package eksreconciler.run.observe;

import eksreconciler.plan.Generation;
import eksreconciler.plan.Planner;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.Run;
import eksreconciler.plan.Stance;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Catalog;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Observation;
import eksreconciler.run.calls.IntentWriter;
import eksreconciler.run.lease.Halts;
import eksreconciler.run.port.Target;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Puts a read of EKS together with a cluster's records, and asks the planner what to do. */
@Internal
public record ClusterPlanner(Target target, Planner planner, InstantSource clock, Ledger ledger) {
    /**
     * Empty if the cluster that the spec was applied to no longer exists.
     *
     * @param fresh readings just made, which are not made again
     * @param neverArrived operations that are planned as if they were not open
     * @param between runs after each record that is staged
     */
    public Optional<World> readAll(
            Run run, Map<ResourceId, Optional<Live>> fresh, Set<ResourceId> neverArrived, Runnable between) {
        return new ClusterReader(target)
                .read(ledger.get(Slot.SPEC).orElseThrow().spec(), ledger, fresh)
                .filter(live -> ledger.get(Slot.CLUSTER).orElseThrow().is(live.cluster()))
                .map(live -> reviewed(storedWorld(run, live, target.catalogs().get(), neverArrived), between));
    }

    public Planned plan(World world) {
        return new Planned(world, planner.next(world));
    }

    /** The same, after taking the releases that {@code policy.autoPatch} allows now. */
    public Planned patchAndPlan(World world) {
        return plan(AutoPatch.patched(planner, world));
    }

    /** Empty if only a full read will do. Whatever it reads is added to {@code fresh}, so that a full read need not repeat it. */
    public Optional<Planned> planFromCache(
            Run run, ObservationCache.Entry last, Map<ResourceId, Optional<Live>> fresh, Set<ResourceId> neverArrived) {
        return new IncrementalPlanner(new ClusterReader(target), ledger, last, fresh)
                .plan(live -> plan(planner.review(storedWorld(run, live, last.catalog(), neverArrived))));
    }

    public List<Finding> availableUpdates(World world) {
        return AutoPatch.availableUpdates(planner, world);
    }

    public World world(Generation generation, Observation live, Stance stance, Catalog catalog) {
        return new World(
                generation,
                live,
                ledger.records(),
                ledger.consent(),
                stance,
                target.installation(),
                catalog,
                clock.instant(),
                List.of());
    }

    /** Stages what a full read has shown about rolls, requests and approvals, and returns the world with that. */
    public World reviewed(World world, Runnable between) {
        Map<ResourceId, ResourceRecord> records = new TreeMap<>(world.records());
        for (ResourceRecord record : RollHistory.read(target, world, world::owns)) {
            records.put(record.id(), record);
            // The world leaves out an operation whose call never arrived, and the ledger must keep it.
            ledger.put(ledger.get(Slot.of(record.id())).orElseThrow().with(record.attempts()));
            between.run();
        }
        World reviewed = planner.review(world.with(records));
        if (!reviewed.consent().equals(world.consent())) {
            ledger.put(Slot.CONSENT, reviewed.consent());
        }
        return reviewed;
    }

    /** Adds how the last roll ended for each group that may be adopted, so that the plan can warn of a failed one. */
    public World withRollsOfUnownedGroups(World world) {
        Map<ResourceId, ResourceRecord> records = new TreeMap<>(world.records());
        RollHistory.read(
                        target,
                        world,
                        group -> !world.owns(group)
                                && (world.spec().nodegroup(group.id().name()).isPresent()
                                        || group.fields().has(Field.SPEC_NAME)))
                .forEach(record -> records.put(record.id(), record));
        return world.with(records);
    }

    private World storedWorld(Run run, Observation live, Catalog catalog, Set<ResourceId> neverArrived) {
        Stance stance = new Stance(run, Optional.empty(), Halts.pausedOrStopped(ledger));
        return IntentWriter.without(world(ledger.get(Slot.SPEC).orElseThrow(), live, stance, catalog), neverArrived);
    }
}
