package eksreconciler.run.observe;

import eksreconciler.plan.Action;
import eksreconciler.plan.Plan;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Observation;
import eksreconciler.run.calls.IntentWriter;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.ResourceId;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Plans in mid-run from the cached read. It reads again only the cluster, what was changing, and what is about to change. */
record IncrementalPlanner(
        ClusterReader reader, Ledger ledger, ObservationCache.Entry last, Map<ResourceId, Optional<Live>> fresh) {

    /** Empty if only a full read will do: the cluster has changed, the run would end, or a step's safety depends on other resources. */
    Optional<Planned> plan(Function<Observation, Planned> planner) {
        ResourceId cluster = last.live().clusterId();
        Set<ResourceId> unread = new TreeSet<>(last.moving());
        unread.removeIf(
                id -> ledger.get(Slot.of(id)).map(ResourceRecord::operation).isPresent());
        if (unread.contains(cluster)) {
            return Optional.empty();
        }
        // The cluster may have been recreated under the same name.
        unread.add(cluster);
        // A fresh reading of one target may show that another is ready, so this goes on until all were read.
        while (true) {
            unread.removeAll(fresh.keySet());
            fresh.putAll(reader.describe(unread));
            Observation live = last.live().with(fresh);
            if (live.find(cluster).filter(this::asLastSeen).isEmpty()) {
                return Optional.empty();
            }
            Planned planned = planner.apply(live);
            Plan plan = planned.plan();
            if (!plan.active() || plan.ready().stream().anyMatch(step -> needsFullRead(step, planned.world()))) {
                return Optional.empty();
            }
            plan.ready().stream()
                    .limit(IntentWriter.MOST_AT_ONCE)
                    .map(Step::target)
                    .forEach(unread::add);
            if (fresh.keySet().containsAll(unread)) {
                return Optional.of(planned);
            }
        }
    }

    /** Only a full read shows that someone has finished a failed roll by hand, or that their roll of a canary failed. */
    private static boolean needsFullRead(Step step, World world) {
        boolean afterCanary = !world.spec().canariesOf(step.id().name()).isEmpty();
        return step.action().needsFullRead()
                || (step.action() == Action.REPLACE && afterCanary)
                || (step.action() == Action.ROLL
                        && (afterCanary
                                || world.record(step.target()).attempts().partial()));
    }

    private boolean asLastSeen(Live cluster) {
        return ledger.get(Slot.CLUSTER).orElseThrow().is(cluster)
                && cluster.fields().equals(last.live().cluster().fields());
    }
}
