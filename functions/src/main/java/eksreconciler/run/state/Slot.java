package eksreconciler.run.state;

import eksreconciler.plan.Consent;
import eksreconciler.plan.Generation;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.Run;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import java.time.Instant;
import java.util.Locale;

/** The key and type of one item in a cluster's partition. Keys and bodies are the stored format. */
public record Slot<T>(String key, Class<T> type) {
    static final String STATE = "state#";
    static final String RESOURCES = STATE + "resource#";
    static final String HISTORY = "history#";
    static final String ACCEPTED = "accepted#";

    public static final Slot<Managed> CLUSTER = new Slot<>(STATE + "cluster", Managed.class);
    public static final Slot<Consent> CONSENT = new Slot<>(STATE + "consent", Consent.class);
    public static final Slot<Lease> LEASE = new Slot<>(STATE + "lease", Lease.class);
    public static final Slot<Mark> MARK = new Slot<>(STATE + "mark", Mark.class);

    /** Present from when Plan clears the requeue flag until the run has a result from a later read. */
    public static final Slot<Mark> LOOKING = new Slot<>(STATE + "looking", Mark.class);

    public static final Slot<Pause> PAUSE = new Slot<>(STATE + "pause", Pause.class);
    public static final Slot<Generation> SPEC = new Slot<>(STATE + "spec", Generation.class);
    /** Outside the state, as it is large and polls do not need it. */
    public static final Slot<LastRun> LAST_RUN = new Slot<>("last-run", LastRun.class);

    public static Slot<ResourceRecord> of(ResourceId physical) {
        return new Slot<>(RESOURCES + physical, ResourceRecord.class);
    }

    /** Shows that an execution's input has been stored, however often Accept is invoked for it. */
    public static Slot<Run> accepted(String execution) {
        return new Slot<>(ACCEPTED + execution, Run.class);
    }

    /** Shows that people were notified of the crash of an execution that never took the lease. */
    @Internal
    public static Slot<Run> crashNotified(String execution) {
        return new Slot<>("crashed#" + execution, Run.class);
    }

    /** Shows that notifying people of an execution's crash has failed once. */
    @Internal
    public static Slot<Run> crashNotificationFailed(String execution) {
        return new Slot<>("untold#" + execution, Run.class);
    }

    static Slot<HistoryEntry> history(Instant endedAt, String token) {
        return new Slot<>(historyFrom(endedAt) + "#" + token, HistoryEntry.class);
    }

    static String historyFrom(Instant time) {
        return HISTORY + String.format(Locale.ROOT, "%015d", time.toEpochMilli());
    }
}
