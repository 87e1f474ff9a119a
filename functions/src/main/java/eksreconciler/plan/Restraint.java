package eksreconciler.plan;

import eksreconciler.plan.live.Live;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The drift policy: tells requested changes from drift, and decides which drift may be repaired. It applies to a manual run too, as a change that appears hours into that run was in no plan that anyone saw. */
public final class Restraint {
    public static final String DRIFT_LEFT = "DRIFT_LEFT";
    public static final String REPAIR_LIMIT = "REPAIR_LIMIT";
    private static final int MOST_REPAIRS = 3;

    private Restraint() {}

    /** Hashes of a step's action and risky changes, which is how an {@link Intent} notes that it was asked for. */
    public static List<String> asks(Step step) {
        List<String> asks = new ArrayList<>();
        if (step.action() != Action.CLEAN_UP) {
            asks.add(Format1Requests.hash(step.id(), step.action()));
        }
        step.changes().stream()
                .filter(change -> change.risk() != Risk.NONE || change.autoscaled())
                .forEach(change -> asks.add(Format1Requests.hash(step.id(), change.field(), change.to())));
        return asks;
    }

    /** Whether a pending request takes this field to the change's value. */
    public static boolean asked(ResourceId id, Change change, World world) {
        return world.consent().asks().contains(Format1Requests.hash(id, change.field(), change.to()))
                || world.consent().pending().stream()
                        .anyMatch(request -> request.resource().equals(id)
                                && request.isFor(change)
                                && Objects.equals(request.to(), change.to()));
    }

    /** Whether a person has asked for a step on this resource besides the one under way. */
    public static boolean asksBeyond(ResourceId id, Intent underWay, Consent consent) {
        List<String> others = new ArrayList<>(consent.asks());
        underWay.asks().forEach(others::remove);
        return (!others.isEmpty()
                        && Arrays.stream(Action.values())
                                .anyMatch(action -> others.contains(Format1Requests.hash(id, action))))
                || consent.pending().stream()
                        .anyMatch(request -> request.resource().equals(id)
                                && !request.isFor(underWay.action())
                                && underWay.changes().stream()
                                        .noneMatch(change ->
                                                request.isFor(change) && Objects.equals(request.to(), change.to())));
    }

    /** Whether the step does anything that a pending request asks for. */
    static boolean requested(Step step, World world) {
        return requested(step.target(), step.action(), step.changes(), world)
                || (step.action().changesFields()
                        && step.changes().stream().anyMatch(change -> requested(step.target(), change, world)));
    }

    static boolean allowsNow(Live live, Action action, Change change, World world) {
        return whyLeftAsDrift(world.nameOf(live), live.id(), action, List.of(change), Risk.NONE, world)
                        .isEmpty()
                && (change.risk() != Risk.DISRUPTIVE || world.spec().policy().allowsDisruptionAt(world.now()));
    }

    /** Why the step is reported as drift and not taken. Empty if it may be taken. */
    static Optional<Finding> whyLeftAsDrift(Step step, World world) {
        // Cleaning up after our own failed create finishes work that was allowed, and its attempts are bounded
        // elsewhere.
        if (step.action() == Action.CLEAN_UP && step.need().isEmpty()) {
            return Optional.empty();
        }
        Risk risk = step.action() == Action.ROLL && step.changes().isEmpty() ? Risk.DISRUPTIVE : step.risk();
        return whyLeftAsDrift(step.id(), step.target(), step.action(), step.changes(), risk, world)
                .map(finding -> step.need()
                        .filter(need -> need.verb() != Approval.Verb.FORCE)
                        .map(need -> Finding.warning(
                                        finding.code(),
                                        step.id(),
                                        finding.message() + " " + need.why(),
                                        fix(
                                                world,
                                                " --approve " + world.consent().approval(need)))
                                .settledBy(world.consent().approval(need)))
                        .orElse(finding));
    }

    private static Optional<Finding> whyLeftAsDrift(
            ResourceId id, ResourceId target, Action action, List<Change> changes, Risk risk, World world) {
        if (world.stance().request().isPresent() || requested(target, action, changes, world)) {
            return Optional.empty();
        }
        boolean ofFields = action.changesFields() && !changes.isEmpty();
        List<Change> drift = changes.stream()
                .filter(change -> !ofFields || !requested(target, change, world))
                .toList();
        // When a requested maxSize takes desiredSize down with it, that is not drift.
        boolean followsBound = drift.size() < changes.size()
                && drift.stream().allMatch(change -> change.autoscaled() && change.risk() == Risk.NONE);
        if (followsBound) {
            return Optional.empty();
        }
        String difference = difference(action, drift);
        if (risk != Risk.NONE || drift.stream().anyMatch(change -> change.risk() != Risk.NONE)) {
            return Optional.of(Finding.warning(
                    DRIFT_LEFT,
                    id,
                    difference + " Undoing that could disturb workloads or change access, so it takes a person.",
                    fix(world, "")));
        }
        if (!world.spec().policy().repairsDrift() && !growsSuccessor(id, drift, world)) {
            return Optional.of(
                    Finding.warning(DRIFT_LEFT, id, difference + " policy.drift is report.", fix(world, "")));
        }
        Attempts attempts = world.record(target).attempts();
        return Attempts.repairedFields(action, drift).stream()
                .filter(field -> attempts.recentRepairs(field, world.now()).size() >= MOST_REPAIRS)
                .findFirst()
                .map(field -> Finding.warning(
                        REPAIR_LIMIT,
                        id,
                        difference + " It was repaired " + MOST_REPAIRS
                                + " times within a day, so repairs have stopped.",
                        "Find what keeps changing it (eksr history " + world.cluster() + "). " + fix(world, "")));
    }

    /** A request for a whole resource covers all its fields. But a request to repeat a failed update covers no new value. */
    private static boolean requested(ResourceId target, Action action, List<Change> changes, World world) {
        return (!action.changesFields() || changes.isEmpty())
                && world.consent().pending().stream()
                        .anyMatch(request ->
                                request.isFor(action) && request.target().equals(target));
    }

    /** A harmless field may reach its target by other values than the plan showed, as an add-on's version can. */
    private static boolean requested(ResourceId target, Change change, World world) {
        List<RequestedChange> requests = Consent.ofField(world.consent().pending(), target, change);
        return change.risk() == Risk.NONE
                ? !RequestedChange.after(requests, change.from()).isEmpty()
                : RequestedChange.leadFromTo(requests, change.from(), change.to());
    }

    /** A request to retire a group also covers growing its successor first. */
    private static boolean growsSuccessor(ResourceId id, List<Change> changes, World world) {
        return !changes.isEmpty()
                && changes.stream().allMatch(Change::autoscaled)
                && world.consent().pending().stream()
                        .anyMatch(request -> request.isFor(Action.RETIRE)
                                && request.resource().equals(id));
    }

    private static String fix(World world, String approval) {
        return "If the spec is right, run: eksr reconcile " + world.cluster() + approval
                + ". If EKS is right, change the spec.";
    }

    private static String difference(Action action, List<Change> changes) {
        if (action == Action.CREATE) {
            return "It is missing from EKS.";
        }
        if (action == Action.ROLL && changes.isEmpty()) {
            return "Its last roll failed, so some nodes may not run what EKS shows.";
        }
        List<String> fields = changes.stream()
                .map(change -> change.field() + " is " + Objects.requireNonNullElse(change.from(), "absent")
                        + " (spec: " + Objects.requireNonNullElse(change.to(), "absent") + ")")
                .toList();
        return changes.isEmpty() || action == Action.ADOPT || action == Action.REPLACE
                ? "Matching the spec takes this step: " + action + "."
                : "In EKS, " + Text.some(fields, 5) + ".";
    }
}
