package eksreconciler.plan;

import eksreconciler.plan.live.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A call that has been planned and has not ended. It is stored before it is sent, so any later run can rejoin it.
 *
 *
 * @param token the call's idempotency token, new for each attempt
 *
 * @param known the update ids, ARNs or failed status that existed before it was planned, and so cannot be its effect
 *
 * @param sends how often it was handed to the Apply function
 *
 * @param slow whether people have been notified that it is slow
 */
public record Operation(
        String token,
        Intent intent,
        Origin origin,
        Instant intendedAt,
        Set<String> known,
        int sends,
        Progress progress,
        boolean slow) {
    /**
     * Why it is made.
     *
     * @param round the {@link Consent#round} that a failure counts against
     * @param changedBy who caused the drift that it repairs, if an event said
     */
    public record Origin(
            Run run,
            long generation,
            String round,
            @Nullable String changedBy) {}

    /**
     * How far the call has got.
     *
     * @param deadline the time after which its last send can no longer land; null until it is sent
     */
    public record Progress(
            @Nullable Instant deadline,
            @Nullable Refusal refusal,
            @Nullable Start start) {
        public static final Progress UNSENT = new Progress(null, null, null);
    }

    /** EKS's error in answer to a send. */
    public record Refusal(int status, Problem problem) {}

    /**
     * EKS has the call.
     *
     * @param reference the update's id, or the new resource's ARN
     * @param doneAt when EKS said that it succeeded; from then on we wait for a read to show it
     */
    public record Start(
            Instant at,
            @Nullable String reference,
            @Nullable Instant doneAt) {}

    public @Nullable Start start() {
        return progress.start();
    }

    /** Whether it is still unknown if EKS has received the call. */
    public boolean inDoubt() {
        return start() == null;
    }

    public Operation sending(Instant deadline) {
        return with(new Progress(deadline, null, null));
    }

    public Operation refused(Refusal answer) {
        return with(new Progress(progress.deadline(), answer, null));
    }

    public Operation started(Start start) {
        return with(new Progress(progress.deadline(), null, start));
    }

    /** To be sent again under the same token. */
    public Operation rearmed(Intent same, Origin next) {
        return new Operation(token, same, next, intendedAt, known, sends + 1, Progress.UNSENT, slow);
    }

    public Operation joinedBy(String round) {
        Origin joined = new Origin(origin.run(), origin.generation(), round, origin.changedBy());
        return new Operation(token, intent, joined, intendedAt, known, sends, progress, slow);
    }

    /** With {@code known} replaced. */
    public Operation knowing(Set<String> others) {
        return new Operation(token, intent, origin, intendedAt, others, sends, progress, slow);
    }

    public Operation markedSlow() {
        return new Operation(token, intent, origin, intendedAt, known, sends, progress, true);
    }

    /** How long such a call may run before it is reported as slow. */
    public static Duration patience(Action action) {
        return Duration.ofHours(action == Action.ROLL ? 2 : 1);
    }

    public static boolean overdue(Action action, Instant since, Instant now) {
        return now.isAfter(since.plus(patience(action)));
    }

    public boolean overdue(Instant now) {
        return overdue(intent.action(), intendedAt, now);
    }

    private Operation with(Progress next) {
        return new Operation(token, intent, origin, intendedAt, known, sends, next, slow);
    }
}
