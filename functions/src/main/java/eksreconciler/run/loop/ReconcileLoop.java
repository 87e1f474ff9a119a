package eksreconciler.run.loop;

import eksreconciler.plan.Plan;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Live;
import eksreconciler.run.calls.IntentWriter;
import eksreconciler.run.calls.OperationTracker;
import eksreconciler.run.calls.PollSchedule;
import eksreconciler.run.lease.Leases;
import eksreconciler.run.notify.AlertState;
import eksreconciler.run.notify.Notifications;
import eksreconciler.run.notify.RunMetrics;
import eksreconciler.run.observe.ClusterPlanner;
import eksreconciler.run.observe.ObservationCache;
import eksreconciler.run.observe.Planned;
import eksreconciler.run.report.ForgetResults;
import eksreconciler.run.report.Results;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.LastRun;
import eksreconciler.run.state.Lease;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Managed;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One iteration of a run, by the holder of the lease: poll the open operations, plan if anything has changed, and store an operation for each step that may start.
 *
 * @param now when the iteration began
 */
@Internal
public record ReconcileLoop(
        Ledger ledger,
        Lease lease,
        Supplier<OperationTracker> tracker,
        ClusterPlanner planner,
        IntentWriter intents,
        Notifications notifications,
        RunMetrics metrics,
        ObservationCache cache,
        Instant now) {
    /** {@code polledAt} and {@code planAt} are from the last iteration's {@link Next.Continue}. Without the first, everything is read. */
    public Next iterate(Optional<Instant> polledAt, Optional<Instant> planAt) {
        Optional<ObservationCache.Entry> cached = cache.take(ledger);
        boolean requeued = new Leases(ledger).beginRequeuedRead();
        Optional<Instant> lastPoll = polledAt.filter(any -> !requeued);
        OperationTracker.Round round = tracker.get()
                .poll(open -> lastPoll.isEmpty() || PollSchedule.due(open, lastPoll.get(), now), ledger::commitIfFull);
        notifications.slowOperations(now);
        ledger.commit();
        notifications.flush();
        round.history().forEach(entry -> metrics.operationEnded(entry, execution()));

        // Without the cache it must plan: an operation may have ended in an iteration whose answer was lost.
        Optional<ObservationCache.Entry> last =
                cached.filter(any -> lastPoll.isPresent() && !round.ended().contains(ledger.clusterId()));
        if (last.isPresent()
                && !round.eventful()
                && !ledger.operations().isEmpty()
                && planAt.map(now::isBefore).orElse(true)) {
            cache.keep(
                    ledger, last.get().live(), last.get().catalog(), last.get().moving());
            return sleep(List.of(), planAt);
        }
        Map<ResourceId, Optional<Live>> fresh = new TreeMap<>(round.readings());
        return last.flatMap(entry -> planner.planFromCache(lease.run(), entry, fresh, round.neverArrived()))
                .map(planned -> act(planned, round, Map.of()))
                .orElseGet(() -> planOnAFullRead(round, fresh));
    }

    private Next planOnAFullRead(OperationTracker.Round round, Map<ResourceId, Optional<Live>> fresh) {
        Optional<Planned> planned = planner.readAll(lease.run(), fresh, round.neverArrived(), ledger::commitIfFull)
                .map(planner::patchAndPlan);
        if (planned.isEmpty()) {
            ledger.withOperation().forEach(record -> IntentWriter.abandon(ledger, record, now));
            Result deleted = Results.ofDeletedCluster(ledger);
            return finish(deleted, AlertState.of(deleted.findings()));
        }
        ledger.putIfChanged(Slot.SPEC, planned.get().world().generation());
        return act(planned.get(), round, planned.get().plan().upkeep());
    }

    private Next act(Planned planned, OperationTracker.Round round, Map<ResourceId, Optional<ResourceRecord>> upkeep) {
        World world = planned.world();
        Plan plan = planned.plan();
        ledger.putIfChanged(Slot.CONSENT, world.consent());
        Map<ResourceId, ResourceRecord> neverArrived = new TreeMap<>();
        round.neverArrived()
                .forEach(id -> neverArrived.put(id, ledger.get(Slot.of(id)).orElseThrow()));
        upkeep.forEach((id, record) -> {
            record.ifPresentOrElse(ledger::put, () -> ledger.remove(Slot.of(id)));
            ledger.commitIfFull();
        });
        List<ResourceRecord> toSend = intents.write(world, plan.ready(), neverArrived);
        notifications.slowForeignUpdates(world, plan);
        ledger.commit();
        if (!plan.active()) {
            Managed managed = ledger.get(Slot.CLUSTER).orElseThrow();
            List<Finding> updates = planner.availableUpdates(world);
            Result result = Results.ofRun(
                    world, plan, managed, ledger.history(lease.run().startedAt()), updates);
            return finish(
                    ForgetResults.unlessPaused(result, ledger),
                    AlertState.parse(managed.told()).after(plan));
        }
        cache.keep(ledger, world.live(), world.catalog(), plan.moving());
        // These two cases need a timer, as no poll of ours would notice when they can go on.
        boolean needsTimer = plan.ready().size() > toSend.size()
                || plan.moving().stream().anyMatch(id -> world.record(id).operation() == null);
        Optional<Instant> timer = Optional.of(
                        now.plus(PollSchedule.interval(lease.run().startedAt(), now)))
                .filter(any -> needsTimer);
        return sleep(
                toSend, Stream.concat(plan.nextTry().stream(), timer.stream()).min(Comparator.naturalOrder()));
    }

    private Next sleep(List<ResourceRecord> toSend, Optional<Instant> planAt) {
        return new Next.Continue(toSend, PollSchedule.untilNextWake(ledger.operations(), planAt, now), now, planAt);
    }

    private Next finish(Result result, AlertState alerts) {
        if (result.outcome() == Outcome.CONVERGED || result.outcome() == Outcome.DRIFTED) {
            // A request that is still pending turned out not to be needed, and must not allow undoing later drift.
            ledger.putIfChanged(
                    Slot.CONSENT, ledger.consent().withPending(List.of()).granting(Set.of()));
        }
        new Leases(ledger).endRequeuedRead();
        ledger.put(Slot.LAST_RUN, new LastRun(execution(), now, result.fitted(), alerts.stored()));
        ledger.commit();
        return new Next.Finish(result);
    }

    private String execution() {
        return Objects.requireNonNull(lease.holder());
    }
}
