package eksreconciler.run;

import eksreconciler.plan.Attempts;
import eksreconciler.plan.Operation;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.live.Problem;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import java.util.List;

/**
 * Records the sends that Lambda throttled, so that their steps back off as they do when EKS throttles. The workflow does not
 * keep retrying Apply itself, as that would send a call long after the plan that found it safe.
 */
final class Throttles {
    private static final Operation.Refusal THROTTLED = new Operation.Refusal(
            429,
            new Problem(
                    "Lambda.TooManyRequestsException",
                    "Lambda throttled the Apply function, so the call was not sent. If this lasts, raise the account's Lambda concurrency quota.",
                    List.of()));

    /** The back-off is at its longest by then. Counting no further means that a throttle never becomes a failure. */
    private static final int MOST_COUNTED = 5;

    private Throttles() {}

    static void record(Ledger ledger, List<Flow.Send> throttled) {

        for (Flow.Send send : throttled) {
            ledger.get(Slot.of(send.resource())).ifPresent(record -> record(ledger, record, send.token()));
            ledger.commitIfFull();
        }
    }

    private static void record(Ledger ledger, ResourceRecord record, String token) {
        Operation operation = record.operation();
        if (operation != null
                && operation.token().equals(token)
                && operation.progress().equals(Operation.Progress.UNSENT)) {
            ledger.put(record.with(operation.refused(THROTTLED)).with(capped(record.attempts())));
        }
    }

    private static Attempts capped(Attempts attempts) {
        Attempts.Deferral last = attempts.deferral();
        return last == null || last.count() <= MOST_COUNTED
                ? attempts
                : attempts.deferred(new Attempts.Deferral(last.action(), last.problem(), MOST_COUNTED, last.until()));
    }
}
