package eksreconciler.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import eksreconciler.plan.live.Problem;
import eksreconciler.plan.live.Versions;
import eksreconciler.spec.Internal;
import eksreconciler.spec.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The failures, retries and drift repairs of one resource.
 *
 *
 * @param setbacks by {@link Action#lineage}
 *
 * @param partial an update failed midway, so the resource may not be what EKS describes until one succeeds
 *
 * @param repairs when each field was last put back after drift
 *
 * @param failedCreate the ARN of a resource that we created, and whose creation failed
 *
 * @param updatesRead the updates of a node group that {@code partial} takes into account, by the start of their ids
 *
 * @param newestRelease the newest AMI release that anyone has rolled the group to
 */
public record Attempts(
        Map<Action, Setback> setbacks,
        @Nullable Deferral deferral,
        boolean partial,
        Map<String, List<Instant>> repairs,
        @Internal @Nullable String failedCreate,

        @Internal @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<String> updatesRead,

        @Internal @Nullable String newestRelease) {
    public static final Attempts NONE = new Attempts(Map.of(), null, false, Map.of());
    private static final Duration REPAIR_MEMORY = Duration.ofDays(1);

    /** EKS was busy or throttling, {@code count} times in a row. That does not count as a failed attempt. */
    public record Deferral(Action action, Problem problem, int count, Instant until) {
        /** Stored in place of EKS's error code when EKS will not update an add-on whose creation failed. */
        public static final String NOT_REPAIRABLE = "NotRepairable";
    }

    public Attempts {
        updatesRead = Json.listOrEmpty(updatesRead);
    }

    public Attempts(
            Map<Action, Setback> setbacks,
            @Nullable Deferral deferral,
            boolean partial,
            Map<String, List<Instant>> repairs) {
        this(setbacks, deferral, partial, repairs, null, List.of(), null);
    }

    /** The fields that a repair counts against. Recreating a whole resource counts as one field. */
    public static List<String> repairedFields(Action action, List<Change> changes) {
        return action.lineage() == Action.CREATE
                ? List.of("existence")
                : changes.stream().map(Change::field).toList();
    }

    public Optional<Setback> setback(Action action) {
        return Optional.ofNullable(setbacks.get(action.lineage()));
    }

    public List<Instant> recentRepairs(String field, Instant now) {
        return repairs.getOrDefault(field, List.of()).stream()
                .filter(now.minus(REPAIR_MEMORY)::isBefore)
                .toList();
    }

    public Attempts failed(Setback setback, boolean midway) {
        Map<Action, Setback> all = new TreeMap<>(setbacks);
        all.put(setback.action().lineage(), setback);
        return new Attempts(all, null, partial || midway, repairs, failedCreate, updatesRead, newestRelease);
    }

    public Attempts deferred(Deferral next) {
        return new Attempts(setbacks, next, partial, repairs, failedCreate, updatesRead, newestRelease);
    }

    @Internal
    public Attempts withFailedCreate(String arn) {
        return new Attempts(setbacks, deferral, partial, repairs, arn, updatesRead, newestRelease);
    }

    @Internal
    public boolean hasRead(String updateId) {
        return updatesRead.contains(shortened(updateId));
    }

    @Internal
    public Attempts withUpdatesRead(Collection<String> ids) {
        List<String> all = Stream.concat(updatesRead.stream(), ids.stream().map(Attempts::shortened))
                .distinct()
                .sorted()
                .toList();
        return new Attempts(setbacks, deferral, partial, repairs, failedCreate, all, newestRelease);
    }

    /** After a roll by anyone. A successful roll replaces every node, so it also clears an earlier failure of ours. */
    @Internal
    public Attempts afterRoll(boolean failed) {
        return new Attempts(setbacks, deferral, failed, repairs, failedCreate, updatesRead, newestRelease)
                .withFailuresOf(lineage -> failed || lineage != Action.ROLL);
    }

    @Internal
    public Attempts rolledTo(String release) {
        return hasRun(release)
                ? this
                : new Attempts(setbacks, deferral, partial, repairs, failedCreate, updatesRead, release);
    }

    /** Whether someone has rolled the group to this release, or to a later one. */
    @Internal
    public boolean hasRun(String release) {
        return newestRelease != null && Versions.compare(release, newestRelease) <= 0;
    }

    Attempts succeeded(Intent intent, Instant now) {
        Action action = intent.action();
        Map<String, List<Instant>> counted = new TreeMap<>();
        repairs.keySet().forEach(field -> counted.put(field, recentRepairs(field, now)));
        if (intent.repairsDrift()) {
            repairedFields(action, intent.changes())
                    .forEach(field -> counted.put(
                            field,
                            Stream.concat(recentRepairs(field, now).stream(), Stream.of(now))
                                    .toList()));
        }
        counted.values().removeIf(List::isEmpty);
        boolean anew = action == Action.ADOPT || action.lineage() == Action.CREATE;
        boolean whole = anew || action == Action.ROLL || action == Action.UPDATE;
        // After an adoption, failures of our own earlier create no longer apply.
        Action over = action == Action.ADOPT ? Action.CREATE : action.lineage();
        return new Attempts(
                        setbacks,
                        null,
                        partial && !whole,
                        counted,
                        anew ? null : failedCreate,
                        anew ? List.of() : updatesRead,
                        anew ? null : newestRelease)
                .withFailuresOf(
                        lineage -> action == Action.CLEAN_UP || (lineage != action.lineage() && lineage != over));
    }

    Attempts withFailuresOf(Predicate<Action> lineages) {
        Map<Action, Setback> kept = new TreeMap<>(setbacks);
        kept.keySet().removeIf(lineages.negate());
        return new Attempts(kept, deferral, partial, repairs, failedCreate, updatesRead, newestRelease);
    }

    private static String shortened(String updateId) {
        return updateId.substring(0, Math.min(updateId.length(), 8));
    }
}
