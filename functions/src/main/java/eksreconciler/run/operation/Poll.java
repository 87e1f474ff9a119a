package eksreconciler.run.operation;

import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Installation;
import eksreconciler.plan.Intent;
import eksreconciler.plan.Operation;
import eksreconciler.plan.live.Live;
import eksreconciler.run.port.Eks;
import eksreconciler.spec.ResourceId;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One look at one open operation. It reads EKS and writes nothing. */
final class Poll {
    static final Duration CONFIRM_WITHIN = Duration.ofMinutes(2);
    static final int MOST_SENDS = 5;

    sealed interface State {}

    /** Still open, perhaps further along. */
    record Open(Operation operation) implements State {}

    /** It has not landed and no longer can, so it may be sent again or dropped. */
    record Lapsed() implements State {}

    record Succeeded(Operation operation, String arn) implements State {}

    /** {@code arn} is the resource that the call reached, if it did. */
    record Failed(Operation operation, Failures.Diagnosis diagnosis, Optional<String> arn) implements State {}

    private final Eks eks;
    private final Installation installation;
    private final String cluster;
    private final ResourceId id;
    private final Operation open;
    private final Intent intent;
    private final Instant now;
    private final Map<ResourceId, Optional<Live>> reading = new HashMap<>();

    Poll(Eks eks, Installation installation, String cluster, ResourceId id, Operation open, Instant now) {
        this.eks = eks;
        this.installation = installation;
        this.cluster = cluster;
        this.id = id;
        this.open = open;
        this.now = now;
        intent = open.intent();
    }

    State state() {
        Operation.Start start = open.start();
        State state = intent.action() == Action.REFRESH
                ? new RefreshPoll(eks, cluster, open, now).state()
                : start == null ? inDoubt() : follow(start);
        if (!(state instanceof Open)) {
            live();
        }
        return state;
    }

    /** The resource as this poll read it, if it did. It always has once the operation is no longer open. */
    Map<ResourceId, Optional<Live>> reading() {
        return reading;
    }

    private State inDoubt() {
        Operation.Refusal refusal = open.progress().refusal();
        Instant deadline = open.progress().deadline();
        // Until then the call may still be on its way, so even an effect that looks like its own proves nothing.
        if (refusal == null && deadline != null && now.isBefore(deadline)) {
            return beforeDeadline();
        }
        // A refusal speaks only for its own send: it may be the answer to an earlier one that landed.
        boolean mayHaveLanded = open.sends() > 1 || (deadline != null && refusal == null);
        Optional<Operation.Start> found = mayHaveLanded ? evidence() : Optional.empty();
        if (found.isPresent()) {
            return follow(found.get());
        }
        if (refusal != null) {
            Failures.Diagnosis diagnosis = Failures.ofRefusal(intent, refusal, live());
            return diagnosis.remedy() == Failures.Remedy.CONFIRM
                    ? follow(new Operation.Start(now, null, now))
                    : new Failed(open, diagnosis, Optional.empty());
        }

        return open.sends() < MOST_SENDS
                ? new Lapsed()
                : new Failed(open, Failures.unanswered(open.sends()), Optional.empty());
    }

    private State beforeDeadline() {
        // Our owner tag does prove a create.
        if (intent.call().creates()) {
            return evidence().map(this::follow).orElseGet(() -> new Open(open));
        }
        // A second delete that fails leaves the resource as the first did, so it must be seen while it runs.
        boolean deletingAgain = open.known().contains(Live.DELETE_FAILED)
                && subject().filter(live -> live.is(Live.DELETING)).isPresent();
        return new Open(deletingAgain ? open.knowing(Set.of()) : open);
    }

    private Optional<Operation.Start> evidence() {
        if (intent.call().startsUpdate()) {
            return eks.updateIds(cluster, id).stream()
                    .filter(update -> !open.known().contains(update))
                    .sorted()
                    .filter(update -> eks.update(cluster, id, update)
                            .filter(found -> Evidence.fits(found, intent))
                            .isPresent())
                    .findFirst()
                    .map(update -> new Operation.Start(now, update, null));
        }
        if (intent.call().creates()) {
            return created(null).map(live -> new Operation.Start(now, live.arn(), null));
        }
        boolean landed = intent.call().deletes()
                ? subject()
                        .filter(live -> !live.is(Live.DELETING) && !newlyFailedToDelete(live))
                        .isEmpty()
                : subject().filter(intent::shownBy).isPresent() || releasedByAbsence();
        return landed ? Optional.of(new Operation.Start(now, null, now)) : Optional.empty();
    }

    private State follow(Operation.Start start) {
        Operation started = open.started(start);
        boolean overdue = now.isAfter(
                Objects.requireNonNullElse(start.doneAt(), start.at()).plus(CONFIRM_WITHIN));
        if (intent.call().creates()) {
            return creation(started, start.reference(), overdue);
        }
        if (intent.call().deletes()) {
            return deletion(started, overdue);
        }
        String updateId = start.reference();
        if (intent.call().startsUpdate() && start.doneAt() == null && updateId != null) {
            return update(started, start, updateId, overdue);
        }
        Optional<Live> live = subject();
        // A size that never shows is no failure, as the autoscaler may have put it back.
        if (live.filter(found -> overdue ? intent.shownBy(found) : Change.allShowIn(intent.changes(), found.fields()))
                .filter(found -> !(intent.call().startsUpdate() && found.failed()))
                .isPresent()) {
            return new Succeeded(started, live.get().arn());
        }
        if (releasedByAbsence()) {
            return new Succeeded(started, arn());
        }
        if (!overdue) {
            return new Open(started);
        }
        return live.isEmpty()
                ? new Failed(started, Failures.vanished(), Optional.empty())
                : new Failed(started, Failures.didNotTake(intent, live), live.map(Live::arn));
    }

    /** Only the update tells how it ends: a resource reads ACTIVE both before an update shows and after one fails. */
    private State update(Operation started, Operation.Start start, String updateId, boolean overdue) {
        Optional<Eks.Update> update = eks.update(cluster, id, updateId);
        if (update.isEmpty()) {
            return overdue ? new Failed(started, Failures.vanished(), subject().map(Live::arn)) : new Open(started);
        }
        return switch (update.get().status()) {
            case "Successful" -> follow(new Operation.Start(start.at(), updateId, now));
            case "Failed", "Cancelled" ->
                new Failed(started, Failures.ofFailure(intent, update.get().errors()), Optional.of(arn()));
            default -> new Open(started);
        };
    }

    private State creation(Operation started, @Nullable String arn, boolean overdue) {
        Optional<Live> found = created(arn);
        if (found.isEmpty()) {
            return overdue ? new Failed(started, Failures.vanished(), Optional.empty()) : new Open(started);
        }
        Live live = found.get();
        if (live.is(Live.CREATE_FAILED) || live.is(Live.DELETE_FAILED)) {
            return new Failed(started, Failures.ofFailure(intent, live.issues()), Optional.of(live.arn()));
        }
        // One that is being deleted may never have worked, and ends as vanished.
        return live.is("CREATING") || live.is(Live.DELETING) ? new Open(started) : new Succeeded(started, live.arn());
    }

    private State deletion(Operation started, boolean overdue) {
        Optional<Live> found = subject();
        if (found.isEmpty()) {
            return new Succeeded(started, arn());
        }
        Live live = found.get();
        if (newlyFailedToDelete(live) || (overdue && live.is(Live.DELETE_FAILED))) {
            return new Failed(started, Failures.ofFailure(intent, live.issues()), Optional.of(live.arn()));
        }
        if (live.is(Live.DELETING)) {
            return new Open(started.knowing(Set.of()));
        }
        return overdue
                ? new Failed(started, Failures.didNotTake(intent, found), Optional.of(live.arn()))
                : new Open(started);
    }

    private boolean releasedByAbsence() {
        return intent.action() == Action.RELEASE && subject().isEmpty();
    }

    /** On a second try, DELETE_FAILED may be a late reading of the first. */
    private boolean newlyFailedToDelete(Live live) {
        return live.is(Live.DELETE_FAILED) && !open.known().contains(Live.DELETE_FAILED);
    }

    private Optional<Live> created(@Nullable String arn) {
        return live().filter(live -> arn == null
                ? installation.made(live) && !open.known().contains(live.arn())
                : live.arn().equals(arn));
    }

    /** The resource that the call was meant for, and not a later one of its name. */
    private Optional<Live> subject() {
        return live().filter(live -> live.arn().equals(intent.arn()));
    }

    private String arn() {
        return Objects.requireNonNull(intent.arn());
    }

    private Optional<Live> live() {
        return reading.computeIfAbsent(id, any -> eks.describe(cluster, id));
    }
}
