package eksreconciler.run;

import eksreconciler.plan.Generation;
import eksreconciler.plan.Operation;
import eksreconciler.plan.Plan;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.Stance;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Catalog;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Observation;
import eksreconciler.run.operation.Intents;
import eksreconciler.run.operation.Pace;
import eksreconciler.run.operation.Settler;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.LastRun;
import eksreconciler.run.state.Lease;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Managed;
import eksreconciler.run.state.Mark;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One turn of the workflow's loop, by the holder of the lease. */
final class Turn {
    private static final int EVENTS_PER_TURN = 9;
    private static final int EVENTS_PER_MAP = 4;
    private static final int EVENTS_PER_SEND = 9;

    private final Ports ports;
    private final Sight.Cache sights;
    private final Ledger ledger;
    private final Lease lease;
    private final Flow flow;
    private final Observer observer;
    private final Telling telling;
    private final Instant now;
    private final int events;

    Turn(Ports ports, Sight.Cache sights, Ledger ledger, Lease lease, Flow flow) {
        this.ports = ports;
        this.sights = sights;
        this.ledger = ledger;
        this.lease = lease;
        this.flow = flow;
        observer = new Observer(ports);
        telling = new Telling(ports, ledger);
        now = ports.now();
        events = flow.events() + EVENTS_PER_TURN;
    }

    Flow take() {
        if (flow.events() > ports.settings().handOverEvents()) {
            return Flow.to(Flow.Next.HAND_OVER, ledger.cluster(), "The history is getting long", events);
        }

        Optional<Sight> sight = sights.take(ledger);
        sight.ifPresent(last -> ledger.reuse(last.ledger()));
        Optional<Mark> mark = ledger.get(Slot.MARK);
        if (mark.isPresent()) {
            // Cleared before EKS is read, so that a change which the read misses leaves a new mark.
            ledger.put(Slot.CLUSTER, managed().hearing(mark.get()));
            ledger.remove(Slot.MARK);
            ledger.put(Slot.LOOKING, Mark.ANONYMOUS);
            ledger.commit();
        }
        Instant lastWake = mark.isPresent() ? null : flow.wokeAt();
        Settler.Round round = Settler.settle(
                ports,
                ledger,
                lease.run().id(),
                open -> lastWake == null || Pace.due(open, lastWake, now),
                ledger::commitIfFull);
        telling.slowOperations(now);
        ledger.commit();
        new Outbox(ports, ledger).flush();
        telling.ended(round.history(), Objects.requireNonNull(lease.holder()));

        Instant planAt = flow.planAt();
        // With no cached sight there is no telling what ended in a turn whose answer was lost.
        if (lastWake != null
                && sight.isPresent()
                && !round.eventful()
                && !ledger.operations().isEmpty()
                && (planAt == null || now.isBefore(planAt))) {
            sights.keep(
                    ledger,
                    sight.get().live(),
                    sight.get().catalog(),
                    sight.get().moving());
            return waiting(List.of(), Optional.ofNullable(planAt));
        }
        return plan(
                round,
                sight.filter(any ->
                        lastWake != null && !round.ended().contains(any.live().clusterId())));
    }

    private Flow plan(Settler.Round round, Optional<Sight> sight) {
        Map<ResourceId, Optional<Live>> fresh = new TreeMap<>(round.readings());
        return sight.flatMap(last -> new Glance(ports, ledger, last, fresh)
                        .plan(live -> ports.planner().review(world(live, last.catalog(), round))))
                .map(planned -> act(planned.world(), planned.plan(), round, Map.of()))
                .orElseGet(() -> planOnAFullRead(round, fresh));
    }

    private Flow planOnAFullRead(Settler.Round round, Map<ResourceId, Optional<Live>> fresh) {
        Generation generation = ledger.get(Slot.SPEC).orElseThrow();
        Optional<Observation> live = observer.read(generation.spec(), ledger, fresh)
                .filter(found -> managed().is(found.cluster()));
        if (live.isEmpty()) {
            ledger.records().values().stream()
                    .filter(record -> record.operation() != null)
                    .forEach(record -> Intents.abandon(ledger, record, now));
            Result gone = Inspector.gone(ledger);
            return finish(gone, Trouble.of(gone.findings()));
        }
        World world = Aliases.patched(
                ports.planner(),
                observer.reviewed(world(live.get(), ports.catalogs().get(), round), ledger, ledger::commitIfFull));
        if (!world.generation().equals(generation)) {
            ledger.put(Slot.SPEC, world.generation());
        }
        Plan plan = ports.planner().next(world);
        return act(world, plan, round, plan.upkeep());
    }

    private Flow act(World world, Plan plan, Settler.Round round, Map<ResourceId, Optional<ResourceRecord>> upkeep) {
        ledger.putIfChanged(Slot.CONSENT, world.consent());
        Map<ResourceId, ResourceRecord> lapsed = ledger.records();
        lapsed.keySet().retainAll(round.lapsed());
        upkeep.forEach((id, record) -> {
            record.ifPresentOrElse(ledger::put, () -> ledger.remove(Slot.of(id)));
            ledger.commitIfFull();
        });
        List<ResourceRecord> intents = Intents.write(ports, ledger, world, plan.ready(), lapsed);
        telling.slowStrangers(world, plan);
        ledger.commit();
        if (!plan.active()) {
            List<Finding> more = new ArrayList<>(managed().advice());
            more.addAll(Aliases.updates(ports.planner(), world));
            Result result = Views.result(
                    Views.outcome(plan),
                    world,
                    plan,
                    managed(),
                    ledger.history(lease.run().startedAt()),
                    more);
            return finish(
                    Forgetting.unlessPaused(result, ledger),
                    Trouble.after(managed().told(), plan));
        }
        sights.keep(ledger, world.live(), world.catalog(), plan.moving());
        boolean othersMoving =
                plan.moving().stream().anyMatch(id -> world.record(id).operation() == null);
        Optional<Instant> watch = Optional.of(now.plus(Pace.interval(lease.run().startedAt(), now)))
                .filter(any -> othersMoving || plan.ready().size() > intents.size());
        return waiting(
                intents, Stream.concat(plan.nextTry().stream(), watch.stream()).min(Comparator.naturalOrder()));
    }

    private Flow finish(Result result, String trouble) {
        if (result.outcome() == Outcome.CONVERGED || result.outcome() == Outcome.DRIFTED) {
            // What is still asked for turned out not to be needed, and must not excuse a repair of later drift.
            ledger.putIfChanged(
                    Slot.CONSENT, ledger.consent().withPending(List.of()).granting(Set.of()));
        }
        ledger.get(Slot.LOOKING).ifPresent(any -> ledger.remove(Slot.LOOKING));
        ledger.put(Slot.LAST_RUN, new LastRun(Objects.requireNonNull(lease.holder()), now, result.fitted(), trouble));
        ledger.commit();
        Flow report = Flow.to(Flow.Next.REPORT, ledger.cluster(), result.summary(), events);
        // Once Report has erased the records, only its payload can tell a retry how the run ended.
        return ReportTask.forgets(managed(), result)
                ? report.with(Forgetting.done(ledger.cluster(), result.findings()))
                : report;
    }

    private Flow waiting(List<ResourceRecord> intents, Optional<Instant> planAt) {
        List<Flow.Send> sends = new ArrayList<>();
        List<String> open = new ArrayList<>();
        for (ResourceRecord record : ledger.records().values()) {
            Operation operation = record.operation();
            if (operation != null) {
                open.add(operation.intent().action() + " " + record.id());
                if (intents.contains(record)) {
                    sends.add(new Flow.Send(
                            ledger.cluster(),
                            record.id().kind(),
                            record.id(),
                            operation.intent().action(),
                            operation.token()));
                }
            }
        }
        Duration wait = Stream.concat(
                        ledger.operations().stream().map(operation -> Pace.interval(operation, now)),
                        planAt.stream().map(at -> Duration.between(now, at)))
                .min(Comparator.naturalOrder())
                .orElseThrow();
        return new Flow(
                sends.isEmpty() ? Flow.Next.WAIT : Flow.Next.APPLY,
                ledger.cluster(),
                open.isEmpty()
                        ? "Waiting for someone else's update, or to try again"
                        : Text.cut(Text.some(open, 3), 300),
                events + (sends.isEmpty() ? 0 : EVENTS_PER_MAP + EVENTS_PER_SEND * sends.size()),
                Math.max(1, wait.plusMillis(999).toSeconds()),
                now,
                planAt.orElse(null),
                sends,
                null,
                null);
    }

    private World world(Observation live, Catalog catalog, Settler.Round round) {
        Stance stance = new Stance(lease.run(), Optional.empty(), Observer.halt(ledger, lease.stopped()));
        return Intents.withoutLapsed(
                observer.world(ledger.get(Slot.SPEC).orElseThrow(), live, ledger, stance, catalog), round.lapsed());
    }

    private Managed managed() {
        return ledger.get(Slot.CLUSTER).orElseThrow();
    }
}
