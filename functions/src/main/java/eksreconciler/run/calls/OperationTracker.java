package eksreconciler.run.calls;

import eksreconciler.plan.Action;
import eksreconciler.plan.Attempts;
import eksreconciler.plan.Call;
import eksreconciler.plan.InsightsRefresh;
import eksreconciler.plan.Intent;
import eksreconciler.plan.Landed;
import eksreconciler.plan.Operation;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.Restraint;
import eksreconciler.plan.Risk;
import eksreconciler.plan.Setback;
import eksreconciler.plan.StaleReads;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Problem;
import eksreconciler.run.port.Target;
import eksreconciler.run.state.HistoryEntry;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Polls open operations, stages how they ended, and decides when a failed one is next tried. This is also how a crash is recovered from: it does not matter here whether the run that started an operation is still alive.
 */
@Internal
public final class OperationTracker {
    private static final int QUICK_TRIES = 4;
    private static final int MOST_DEFERRALS = 30;

    /**
     * What one round of polls found.
     *
     * @param readings the resources that were read on the way
     * @param neverArrived the operations whose call never reached AWS, by the resource's name in EKS. They are still in the ledger
     */
    @Internal
    public record Round(
            Map<ResourceId, Optional<Live>> readings,
            Set<ResourceId> ended,
            List<HistoryEntry> history,
            Set<ResourceId> neverArrived) {
        public boolean eventful() {
            return !ended.isEmpty() || !neverArrived.isEmpty();
        }
    }

    private final Target target;
    private final Duration firstRetry;
    private final Ledger ledger;
    private final String run;
    private final Instant now;
    private final Round round = new Round(new TreeMap<>(), new TreeSet<>(), new ArrayList<>(), new TreeSet<>());

    /** {@code now} must be from before the polls, so that "past its deadline" means that the read came after the deadline. */
    public OperationTracker(Target target, Duration firstRetry, Ledger ledger, String run, Instant now) {
        this.target = target;
        this.firstRetry = firstRetry;
        this.ledger = ledger;
        this.run = run;
        this.now = now;
    }

    /** Stages the results in memory only. */
    public Round pollAll() {
        return poll(open -> true, () -> {});
    }

    /** {@code between} runs after each operation's changes, where a commit would leave nothing half done. */
    public Round poll(Predicate<Operation> due, Runnable between) {
        List<ResourceRecord> open = ledger.withOperation().stream()
                .filter(record -> due.test(Objects.requireNonNull(record.operation())))
                .toList();
        record Polled(ResourceRecord record, PollResult result, Map<ResourceId, Optional<Live>> readings) {}
        for (Polled polled : target.readAll(open, record -> {
            Operation operation = Objects.requireNonNull(record.operation());
            Map<ResourceId, Optional<Live>> readings = new HashMap<>();
            OperationDriver driver = new Drivers(target).of(operation.intent().call());
            return new Polled(record, driver.poll(record.id(), operation, now, readings), readings);
        })) {
            round.readings().putAll(polled.readings());
            record(polled.record(), polled.result());
            between.run();
        }
        return round;
    }

    private void record(ResourceRecord record, PollResult result) {
        if (result instanceof PollResult.Open open) {
            // Each manual run may try a failed step once. If this operation was running when the person applied, it
            // counts as that try, unless they also requested a different change to the resource.
            Operation joined =
                    Restraint.asksBeyond(record.declaredAs(), open.operation().intent(), ledger.consent())
                            ? open.operation()
                            : open.operation()
                                    .joinedBy(ledger.consent()
                                            .round(
                                                    record.id(),
                                                    open.operation().intent().action()));
            if (!joined.equals(record.operation())) {
                ledger.put(record.with(joined));
            }
        } else if (result instanceof PollResult.Succeeded success) {
            Operation operation = success.operation();
            Intent intent = operation.intent();
            if (intent.action() == Action.REFRESH) {
                endRefresh(record, operation, List.of());
                return;
            }
            if (intent.call().deletes() && StaleReads.tooSoonToBelieveGone(record, now)) {
                return;
            }
            Landed landed = new Landed(
                    run,
                    now,
                    reference(operation),
                    intent.call().deletes(),
                    intent.call().creates() ? List.of() : intent.changes());
            ResourceRecord after = record.succeeded(intent, success.arn(), now).with(landed);
            ledger.put(after.with(withOwnUpdate(after.attempts(), record, operation)));
            ledger.putIfChanged(Slot.CONSENT, ledger.consent().fulfilled(record.id(), intent));
            close(record, operation, List.of());
        } else if (result instanceof PollResult.Failed failure) {
            fail(record, failure);
        } else {
            round.neverArrived().add(record.id());
        }
    }

    private void fail(ResourceRecord record, PollResult.Failed failure) {
        Operation operation = failure.operation();
        Intent intent = operation.intent();
        Diagnosis diagnosis = failure.diagnosis();
        Attempts.Deferral before = record.attempts().deferral();
        int deferrals = before == null ? 1 : before.count() + 1;
        if (diagnosis.remedy() == Diagnosis.Remedy.WAIT && deferrals <= MOST_DEFERRALS) {
            Duration wait = backOff(Math.min(deferrals, 5)).dividedBy(4);
            ledger.put(record.with((Operation) null)
                    .with(record.attempts()
                            .deferred(new Attempts.Deferral(
                                    intent.action(), diagnosis.problems().get(0), deferrals, now.plus(wait)))));
            round.ended().add(record.id());
            return;
        }
        if (intent.action() == Action.REFRESH) {
            endRefresh(record, operation, diagnosis.problems());
            return;
        }
        boolean reached = failure.arn().isPresent();
        boolean midway = reached
                && operation.start() != null
                && operation.start().doneAt() == null
                && (intent.call() == Call.UpdateNodegroupVersion || intent.call() == Call.UpdateAddon);
        ResourceRecord after = failure.arn()
                .filter(arn -> intent.action() != Action.ADOPT)
                .map(arn ->
                        record.touched(intent, arn).with(new Landed(run, now, reference(operation), false, List.of())))
                .orElseGet(() -> record.with((Operation) null));
        Attempts attempts = record.attempts().failed(setback(record, operation, diagnosis), midway);
        if (reached) {
            attempts = intent.call().creates()
                    ? attempts.withFailedCreate(failure.arn().get())
                    : withOwnUpdate(attempts, record, operation);
        }
        ledger.put(after.with(attempts));
        if (undoneBySomeone(intent, diagnosis)) {
            ledger.putIfChanged(Slot.CONSENT, ledger.consent().fulfilled(record.id(), intent));
        }
        if (reached && intent.forced()) {
            ledger.put(Slot.CONSENT, ledger.consent().spending(intent));
        }
        close(record, operation, diagnosis.problems());
    }

    /** EKS accepted a create or a risky change, but it was gone before we read it. Someone may have revoked it, so it is not made again. */
    private static boolean undoneBySomeone(Intent intent, Diagnosis diagnosis) {
        boolean risky = intent.call().creates()
                || intent.changes().stream().anyMatch(change -> change.to() != null && change.risk() != Risk.NONE);
        return risky
                && diagnosis.problems().stream()
                        .map(Problem::code)
                        .anyMatch(Set.of("DidNotTake", "Vanished")::contains);
    }

    private void endRefresh(ResourceRecord record, Operation operation, List<Problem> problems) {
        ledger.put(InsightsRefresh.ended(record, operation.intent(), run, now, problems));
        close(record, operation, problems);
    }

    /** Marks our own update of a group as read. After a roll, the updates before it no longer matter either. */
    private static Attempts withOwnUpdate(Attempts attempts, ResourceRecord record, Operation operation) {
        String id = operation.start() == null ? null : operation.start().reference();
        if (id == null
                || !record.id().is(ResourceKind.NODEGROUP)
                || !operation.intent().call().startsUpdate()) {
            return attempts;
        }
        return attempts.withUpdatesRead(List.of(id))
                .withUpdatesRead(operation.known().stream()
                        .filter(earlier -> operation.intent().action() == Action.ROLL && !earlier.startsWith("arn:"))
                        .toList());
    }

    private Setback setback(ResourceRecord record, Operation operation, Diagnosis diagnosis) {
        Action action = operation.intent().action();
        String asked = operation.origin().round();
        Optional<Setback> before = record.attempts()
                .setback(action)
                .filter(setback -> setback.round().equals(asked));
        int attempts = 1
                + before.filter(setback -> setback.retryAt() != null)
                        .map(Setback::attempts)
                        .orElse(0);
        int slowRetries = before.map(setback -> setback.slowRetries() + (setback.retryAt() == null ? 1 : 0))
                .orElse(0);
        boolean quick = diagnosis.remedy() == Diagnosis.Remedy.RETRY && attempts < QUICK_TRIES;
        return new Setback(
                action,
                diagnosis.problems(),
                diagnosis.fix(),
                now,
                asked,
                attempts,
                quick ? now.plus(backOff(attempts)) : null,
                slowRetries,
                diagnosis.remedy() != Diagnosis.Remedy.PERSON);
    }

    private Duration backOff(int tries) {
        return firstRetry.multipliedBy(1L << (tries - 1));
    }

    private void close(ResourceRecord record, Operation operation, List<Problem> problems) {
        HistoryEntry entry = HistoryEntry.of(record, operation, now, problems);
        ledger.append(entry, operation.token());
        round.history().add(entry);
        round.ended().add(record.id());
    }

    private static @Nullable String reference(Operation operation) {
        Operation.Start start = operation.start();
        return operation.intent().call().deletes() || start == null
                ? operation.intent().arn()
                : start.reference();
    }
}
