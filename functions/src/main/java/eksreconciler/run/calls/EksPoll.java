package eksreconciler.run.calls;

import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Intent;
import eksreconciler.plan.Operation;
import eksreconciler.plan.live.Live;
import eksreconciler.run.calls.PollResult.Failed;
import eksreconciler.run.calls.PollResult.NeverArrived;
import eksreconciler.run.calls.PollResult.Open;
import eksreconciler.run.calls.PollResult.Succeeded;
import eksreconciler.run.port.Eks;
import eksreconciler.run.port.Target;
import eksreconciler.spec.ResourceId;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One poll of one open operation. It reads EKS and writes nothing. */
record EksPoll(Target target, ResourceId id, Operation open, Instant now, Map<ResourceId, Optional<Live>> readings) {
    static final Duration CONFIRM_WITHIN = Duration.ofMinutes(2);
    static final int MOST_SENDS = 5;

    PollResult result() {
        Operation.Start start = open.start();
        PollResult result = intent().action() == Action.REFRESH
                ? new RefreshPoll(target, open, now).result()
                : start == null ? inDoubt() : follow(start);
        if (!(result instanceof Open)) {
            live();
        }
        return result;
    }

    private PollResult inDoubt() {
        Operation.Refusal refusal = open.progress().refusal();
        Instant deadline = open.progress().deadline();
        // Before its deadline the call may still arrive, so even a matching change could be someone else's.
        if (refusal == null && deadline != null && now.isBefore(deadline)) {
            return beforeDeadline();
        }
        // A refusal is only the answer to the last send. An earlier send may have arrived, and caused that refusal.
        boolean mayHaveLanded = open.sends() > 1 || (deadline != null && refusal == null);
        Optional<Operation.Start> found = mayHaveLanded ? findEffect() : Optional.empty();
        if (found.isPresent()) {
            return follow(found.get());
        }
        if (refusal != null) {
            Diagnosis diagnosis = EksErrors.ofRefusal(intent(), refusal, live());
            return diagnosis.remedy() == Diagnosis.Remedy.CONFIRM
                    ? follow(new Operation.Start(now, null, now))
                    : new Failed(open, diagnosis, Optional.empty());
        }

        return open.sends() < MOST_SENDS
                ? new NeverArrived()
                : new Failed(open, EksErrors.unanswered(open.sends()), Optional.empty());
    }

    private PollResult beforeDeadline() {
        // A create is the exception: our owner tag on the resource proves that it is ours.
        if (intent().call().creates()) {
            return findEffect().map(this::follow).orElseGet(() -> new Open(open));
        }
        // If a second delete fails, the resource looks just as it did after the first. So note that this one was seen
        // running.
        boolean deletingAgain = open.known().contains(Live.DELETE_FAILED)
                && intendedResource().filter(live -> live.is(Live.DELETING)).isPresent();
        return new Open(deletingAgain ? open.knowing(Set.of()) : open);
    }

    private Optional<Operation.Start> findEffect() {
        if (intent().call().startsUpdate()) {
            return target.eks().updateIds(target.name(), id).stream()
                    .filter(update -> !open.known().contains(update))
                    .sorted()
                    .filter(update -> target.eks()
                            .update(target.name(), id, update)
                            .filter(found -> UpdateMatcher.fits(found, intent()))
                            .isPresent())
                    .findFirst()
                    .map(update -> new Operation.Start(now, update, null));
        }
        if (intent().call().creates()) {
            return created(null).map(live -> new Operation.Start(now, live.arn(), null));
        }
        boolean landed = intent().call().deletes()
                ? intendedResource()
                        .filter(live -> !live.is(Live.DELETING) && !newlyFailedToDelete(live))
                        .isEmpty()
                : intendedResource().filter(intent()::shownBy).isPresent() || releasedByAbsence();
        return landed ? Optional.of(new Operation.Start(now, null, now)) : Optional.empty();
    }

    private PollResult follow(Operation.Start start) {
        Operation started = open.started(start);
        boolean overdue = now.isAfter(
                Objects.requireNonNullElse(start.doneAt(), start.at()).plus(CONFIRM_WITHIN));
        if (intent().call().creates()) {
            return creation(started, start.reference(), overdue);
        }
        if (intent().call().deletes()) {
            return deletion(started, overdue);
        }
        String updateId = start.reference();
        if (intent().call().startsUpdate() && start.doneAt() == null && updateId != null) {
            return update(started, start, updateId, overdue);
        }
        Optional<Live> live = intendedResource();
        // A desiredSize that never shows is no failure, as the autoscaler may have put it back.
        if (live.filter(found ->
                        overdue ? intent().shownBy(found) : Change.allShowIn(intent().changes(), found.fields()))
                .filter(found -> !(intent().call().startsUpdate() && found.failed()))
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
                ? new Failed(started, EksErrors.vanished(), Optional.empty())
                : new Failed(started, EksErrors.didNotTake(intent(), live), live.map(Live::arn));
    }

    /** Only the update tells how it ends: a resource reads ACTIVE both before an update shows and after one fails. */
    private PollResult update(Operation started, Operation.Start start, String updateId, boolean overdue) {
        Optional<Eks.Update> update = target.eks().update(target.name(), id, updateId);
        if (update.isEmpty()) {
            return overdue
                    ? new Failed(
                            started, EksErrors.vanished(), intendedResource().map(Live::arn))
                    : new Open(started);
        }
        return switch (update.get().status()) {
            case "Successful" -> follow(new Operation.Start(start.at(), updateId, now));
            case "Failed", "Cancelled" ->
                new Failed(started, EksErrors.ofFailure(intent(), update.get().errors()), Optional.of(arn()));
            default -> new Open(started);
        };
    }

    private PollResult creation(Operation started, @Nullable String arn, boolean overdue) {
        Optional<Live> found = created(arn);
        if (found.isEmpty()) {
            return overdue ? new Failed(started, EksErrors.vanished(), Optional.empty()) : new Open(started);
        }
        Live live = found.get();
        if (live.is(Live.CREATE_FAILED) || live.is(Live.DELETE_FAILED)) {
            return new Failed(started, EksErrors.ofFailure(intent(), live.issues()), Optional.of(live.arn()));
        }
        // One that is being deleted may never have come up. It stays open, and fails once the resource is gone.
        return live.is("CREATING") || live.is(Live.DELETING) ? new Open(started) : new Succeeded(started, live.arn());
    }

    private PollResult deletion(Operation started, boolean overdue) {
        Optional<Live> found = intendedResource();
        if (found.isEmpty()) {
            return new Succeeded(started, arn());
        }
        Live live = found.get();
        if (newlyFailedToDelete(live) || (overdue && live.is(Live.DELETE_FAILED))) {
            return new Failed(started, EksErrors.ofFailure(intent(), live.issues()), Optional.of(live.arn()));
        }
        if (live.is(Live.DELETING)) {
            return new Open(started.knowing(Set.of()));
        }
        return overdue
                ? new Failed(started, EksErrors.didNotTake(intent(), found), Optional.of(live.arn()))
                : new Open(started);
    }

    private boolean releasedByAbsence() {
        return intent().action() == Action.RELEASE && intendedResource().isEmpty();
    }

    /** On a second delete, DELETE_FAILED may be a stale read of how the first one ended. */
    private boolean newlyFailedToDelete(Live live) {
        return live.is(Live.DELETE_FAILED) && !open.known().contains(Live.DELETE_FAILED);
    }

    private Optional<Live> created(@Nullable String arn) {
        return live().filter(live -> arn == null
                ? target.installation().made(live) && !open.known().contains(live.arn())
                : live.arn().equals(arn));
    }

    /** The resource that the call was meant for, and not a later one of its name. */
    private Optional<Live> intendedResource() {
        return live().filter(live -> live.arn().equals(intent().arn()));
    }

    private String arn() {
        return Objects.requireNonNull(intent().arn());
    }

    private Optional<Live> live() {
        return readings.computeIfAbsent(id, any -> target.eks().describe(target.name(), id));
    }

    private Intent intent() {
        return open.intent();
    }
}
