package eksreconciler.run.operation;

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
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Problem;
import eksreconciler.run.Ports;
import eksreconciler.run.state.HistoryEntry;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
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
 * Polls open operations and stages how they ended. This is the only recovery path: it cannot tell, and does not ask,
 * whether the run that started one is still alive.
 */
public final class Settler {
    private static final int QUICK_TRIES = 4;
    private static final int MOST_DEFERRALS = 30;

    /**
     * What a round of polls found.
     *
     * @param readings the resources that were read on the way
     * @param lapsed operations that never landed, by physical name. They are still in the ledger
     */
    public record Round(
            Map<ResourceId, Optional<Live>> readings,
            Set<ResourceId> ended,
            List<HistoryEntry> history,
            Set<ResourceId> lapsed) {
        public boolean eventful() {
            return !ended.isEmpty() || !lapsed.isEmpty();
        }
    }

    private final Ports ports;
    private final Ledger ledger;
    private final String run;
    private final Instant now;
    private final Round round = new Round(new TreeMap<>(), new TreeSet<>(), new ArrayList<>(), new TreeSet<>());

    private Settler(Ports ports, Ledger ledger, String run) {
        this.ports = ports;
        this.ledger = ledger;
        this.run = run;
        // Taken before the reads, so that "past its deadline" means that the look came after the deadline.
        now = ports.now();
    }

    /** {@code between} runs after each operation's changes, where a commit would leave nothing half done. */
    public static Round settle(Ports ports, Ledger ledger, String run, Predicate<Operation> due, Runnable between) {
        Settler settler = new Settler(ports, ledger, run);
        List<ResourceRecord> open = ledger.records().values().stream()
                .filter(record -> record.operation() != null && due.test(record.operation()))
                .toList();
        record Polled(ResourceRecord record, Poll poll, Poll.State state) {}
        for (Polled polled : ports.readAll(open, record -> {
            Poll poll = new Poll(
                    ports.eks(),
                    ports.settings().installation(),
                    ledger.cluster(),
                    record.id(),
                    Objects.requireNonNull(record.operation()),
                    settler.now);
            return new Polled(record, poll, poll.state());
        })) {
            settler.round.readings().putAll(polled.poll().reading());
            settler.record(polled.record(), polled.state());
            between.run();
        }
        return settler.round;
    }

    private void record(ResourceRecord record, Poll.State state) {
        if (state instanceof Poll.Open open) {
            // A person who rejoins an operation has had their try with it, unless they came to ask for something else.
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
        } else if (state instanceof Poll.Succeeded success) {
            Operation operation = success.operation();
            Intent intent = operation.intent();
            if (intent.action() == Action.REFRESH) {
                endRefresh(record, operation, List.of());
                return;
            }
            // A read from before a resource was made shows it gone too.
            if (intent.call().deletes()
                    && record.landed() != null
                    && record.landed().missedBy(Optional.empty(), now)) {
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
        } else if (state instanceof Poll.Failed failure) {
            fail(record, failure);
        } else {
            round.lapsed().add(record.id());
        }
    }

    private void fail(ResourceRecord record, Poll.Failed failure) {
        Operation operation = failure.operation();
        Intent intent = operation.intent();
        Failures.Diagnosis diagnosis = failure.diagnosis();
        Attempts.Deferral before = record.attempts().deferral();
        int deferrals = before == null ? 1 : before.count() + 1;
        if (diagnosis.remedy() == Failures.Remedy.WAIT && deferrals <= MOST_DEFERRALS) {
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

    /** EKS made a resource or a risky change, and it was gone before we read it. Making it again could undo a revocation. */
    private static boolean undoneBySomeone(Intent intent, Failures.Diagnosis diagnosis) {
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

    /** We know how our own update of a group ended, and a roll makes all before it history. */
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

    private Setback setback(ResourceRecord record, Operation operation, Failures.Diagnosis diagnosis) {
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
        boolean quick = diagnosis.remedy() == Failures.Remedy.RETRY && attempts < QUICK_TRIES;
        return new Setback(
                action,
                diagnosis.problems(),
                diagnosis.fix(),
                now,
                asked,
                attempts,
                quick ? now.plus(backOff(attempts)) : null,
                slowRetries,
                diagnosis.remedy() != Failures.Remedy.PERSON);
    }

    private Duration backOff(int tries) {
        return ports.settings().retry().multipliedBy(1L << (tries - 1));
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
