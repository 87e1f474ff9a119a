package eksreconciler.run.operation;

import eksreconciler.plan.Call;
import eksreconciler.plan.Intent;
import eksreconciler.plan.Landed;
import eksreconciler.plan.Operation;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Problem;
import eksreconciler.run.Ports;
import eksreconciler.run.port.Eks;
import eksreconciler.run.state.HistoryEntry;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.ResourceId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Stages the intents of steps that are about to start, and sends again or drops the ones that lapsed. */
public final class Intents {
    /** Keeps a state's payload, and a Map's share of the history, small. */
    public static final int MOST_AT_ONCE = 100;

    private Intents() {}

    /** The records as the planner should see them: a lapsed operation holds nothing up. */
    public static World withoutLapsed(World world, Set<ResourceId> lapsed) {
        Map<ResourceId, ResourceRecord> records = new TreeMap<>(world.records());
        lapsed.forEach(id -> records.put(id, world.record(id).with((Operation) null)));
        return world.with(records);
    }

    /** Returns the records whose operations are now to be sent. */
    public static List<ResourceRecord> write(
            Ports ports, Ledger ledger, World world, List<Step> ready, Map<ResourceId, ResourceRecord> lapsed) {
        List<Step> steps = ready.stream().limit(MOST_AT_ONCE).toList();
        Map<ResourceId, String> actors = ledger.get(Slot.CLUSTER).orElseThrow().actors();
        Map<ResourceId, ResourceRecord> unwanted = new TreeMap<>(lapsed);
        List<Set<String>> known = ports.readAll(steps, step -> known(ports.eks(), world, step));
        List<ResourceRecord> written = new ArrayList<>();
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            Intent intent = Intent.of(step, world);
            Operation.Origin origin = new Operation.Origin(
                    world.stance().run(),
                    world.generation().number(),
                    world.consent().round(step.target(), step.action()),
                    intent.repairsDrift() ? actors.get(step.target()) : null);
            Optional<Operation> same = Optional.ofNullable(lapsed.get(step.target()))
                    .map(ResourceRecord::operation)
                    .filter(old -> old.intent().call() == intent.call()
                            && old.intent().request().equals(intent.request())
                            && Objects.equals(old.intent().arn(), intent.arn()));
            same.ifPresent(old -> unwanted.remove(step.target()));
            Operation operation = same.isPresent()
                    ? same.get().rearmed(intent, origin)
                    : new Operation(
                            ports.tokens().get(),
                            intent,
                            origin,
                            world.now(),
                            known.get(i),
                            1,
                            Operation.Progress.UNSENT,
                            false);
            ResourceRecord record = ledger.get(Slot.of(step.target()))
                    .filter(stored -> stored.declaredAs().equals(step.id()))
                    .orElseGet(() -> ResourceRecord.blank(step.target(), step.id()))
                    .with(operation);
            ledger.put(record);
            written.add(record);
            ledger.commitIfFull();
        }
        unwanted.values().forEach(record -> drop(ledger, record, world.now()));
        return written;
    }

    /** Closes an operation that has nothing in EKS to wait for. */
    public static void drop(Ledger ledger, ResourceRecord lapsed, Instant now) {
        Problem why = new Problem("Dropped", "EKS has no trace of the call, and it was not sent again.", List.of());
        close(ledger, lapsed, now, List.of(why));
    }

    /** Closes an operation whose cluster is gone, however far it had got. */
    public static void abandon(Ledger ledger, ResourceRecord record, Instant now) {
        close(ledger, record, now, Failures.vanished().problems());
    }

    private static void close(Ledger ledger, ResourceRecord lapsed, Instant now, List<Problem> why) {
        Operation operation = Objects.requireNonNull(lapsed.operation());
        ledger.get(Slot.of(lapsed.id()))
                .filter(record -> operation.equals(record.operation()))
                .ifPresent(record -> ledger.put(record.with((Operation) null)));
        if (operation.progress().deadline() != null) {
            ledger.append(HistoryEntry.of(lapsed, operation, now, why), operation.token());
        }
        ledger.commitIfFull();
    }

    /** What exists before the call, so that it cannot be taken for the call's own effect later. */
    private static Set<String> known(Eks eks, World world, Step step) {
        Call call = Call.of(step.request());
        ResourceRecord record = world.record(step.target());
        Set<String> known =
                new TreeSet<>(call.startsUpdate() ? eks.updateIds(world.cluster(), step.target()) : Set.of());
        Optional.ofNullable(record.landed()).map(Landed::reference).ifPresent(known::add);
        Optional.ofNullable(record.arn()).filter(arn -> call.creates()).ifPresent(known::add);
        world.live()
                .find(step.target())
                .map(Live::status)
                .filter(Live.DELETE_FAILED::equals)
                .ifPresent(known::add);
        return known;
    }
}
