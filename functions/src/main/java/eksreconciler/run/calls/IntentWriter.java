package eksreconciler.run.calls;

import eksreconciler.plan.Call;
import eksreconciler.plan.Intent;
import eksreconciler.plan.Operation;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Problem;
import eksreconciler.run.port.Target;
import eksreconciler.run.state.HistoryEntry;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Stages an operation for each step that is about to start, and sends again or drops the calls that never arrived. */
@Internal
public record IntentWriter(Target target, Supplier<String> tokens, Ledger ledger) {
    /** Keeps a state's payload, and a Map's share of the history, small. */
    public static final int MOST_AT_ONCE = 100;

    /** The world as the planner should see it: a call that never arrived holds nothing up. */
    public static World without(World world, Set<ResourceId> neverArrived) {
        Map<ResourceId, ResourceRecord> records = new TreeMap<>(world.records());
        neverArrived.forEach(id -> records.put(id, world.record(id).with((Operation) null)));
        return world.with(records);
    }

    /** Returns the records whose operations are now to be sent. */
    public List<ResourceRecord> write(World world, List<Step> ready, Map<ResourceId, ResourceRecord> neverArrived) {
        List<Step> steps = ready.stream().limit(MOST_AT_ONCE).toList();
        Map<ResourceId, String> actors = ledger.get(Slot.CLUSTER).orElseThrow().actors();
        Map<ResourceId, ResourceRecord> unwanted = new TreeMap<>(neverArrived);
        List<Set<String>> known = target.readAll(
                steps, step -> new Drivers(target).of(Call.of(step.request())).existingBefore(step, world));
        List<ResourceRecord> written = new ArrayList<>();
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            Intent intent = Intent.of(step, world);
            Operation.Origin origin = new Operation.Origin(
                    world.stance().run(),
                    world.generation().number(),
                    world.consent().round(step.target(), step.action()),
                    intent.repairsDrift() ? actors.get(step.target()) : null);
            Optional<Operation> same = Optional.ofNullable(neverArrived.get(step.target()))
                    .map(ResourceRecord::operation)
                    .filter(old -> old.intent().call() == intent.call()
                            && old.intent().request().equals(intent.request())
                            && Objects.equals(old.intent().arn(), intent.arn()));
            same.ifPresent(old -> unwanted.remove(step.target()));
            Operation operation = same.isPresent()
                    ? same.get().rearmed(intent, origin)
                    : new Operation(
                            tokens.get(),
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
    public static void drop(Ledger ledger, ResourceRecord neverArrived, Instant now) {
        Problem why = new Problem("Dropped", "EKS has no trace of the call, and it was not sent again.", List.of());
        close(ledger, neverArrived, now, List.of(why));
    }

    /** Closes an operation whose cluster is gone, however far it had got. */
    public static void abandon(Ledger ledger, ResourceRecord record, Instant now) {
        close(ledger, record, now, EksErrors.vanished().problems());
    }

    private static void close(Ledger ledger, ResourceRecord neverArrived, Instant now, List<Problem> why) {
        Operation operation = Objects.requireNonNull(neverArrived.operation());
        ledger.get(Slot.of(neverArrived.id()))
                .filter(record -> operation.equals(record.operation()))
                .ifPresent(record -> ledger.put(record.with((Operation) null)));
        if (operation.progress().deadline() != null) {
            ledger.append(HistoryEntry.of(neverArrived, operation, now, why), operation.token());
        }
        ledger.commitIfFull();
    }
}
