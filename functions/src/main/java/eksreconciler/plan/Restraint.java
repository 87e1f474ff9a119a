package eksreconciler.plan;

import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Digest;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Tells what a person asked for from drift, and which drift may be repaired. It binds a person's run too: a change
 * that appears hours into one was in no plan that they saw.
 */
public final class Restraint {
    public static final String DRIFT_LEFT = "DRIFT_LEFT";
    public static final String REPAIR_LIMIT = "REPAIR_LIMIT";
    private static final int MOST_REPAIRS = 3;

    private Restraint() {}

    /** What a person asks for by accepting a plan with this step: its action, and each risky change in it. */
    public static List<String> asks(Step step) {
        List<String> asks = new ArrayList<>();
        if (step.action() != Action.CLEAN_UP) {
            asks.add(ask(step.id(), step.action()));
        }
        step.changes().stream()
                .filter(change -> change.risk() != Risk.NONE || change.autoscaled())
                .forEach(change -> asks.add(ask(step.id(), change)));
        return asks;
    }

    public static boolean asked(ResourceId id, Change change, World world) {
        return world.consent().asks().contains(ask(id, change)) || patches(id, change, world);
    }

    /** Whether a person has asked for a step on this resource besides the one under way. */
    public static boolean asksBeyond(ResourceId id, Intent underWay, Consent consent) {
        List<String> others = new ArrayList<>(consent.asks());
        underWay.asks().forEach(others::remove);
        return Arrays.stream(Action.values()).anyMatch(action -> others.contains(ask(id, action)));
    }

    static List<String> fulfilled(Step step, World world) {
        boolean patch = step.changes().stream().anyMatch(change -> patches(step.id(), change, world));
        return asks(step).stream()
                .filter(ask -> patch || world.consent().asks().contains(ask))
                .toList();
    }

    /** policy.autoPatch is a standing request for whichever release {@code latest} has come to mean. */
    private static boolean patches(ResourceId id, Change change, World world) {
        return world.spec().policy().patches()
                && change.field().equals(Field.RELEASE)
                && world.generation().pins().entrySet().stream()
                        .anyMatch(pin -> pin.getKey().startsWith(Kind.pinKey(id, Field.RELEASE))
                                && pin.getValue().equals(change.to()));
    }

    static boolean allowsNow(Live live, Action action, Change change, World world) {
        ResourceId id = world.nameOf(live);
        return objection(id, live.id(), action, List.of(change), Risk.NONE, world)
                        .isEmpty()
                && (change.risk() != Risk.DISRUPTIVE || world.spec().policy().allowsDisruptionAt(world.now()));
    }

    /** Why the step is only reported. */
    static Optional<Finding> objection(Step step, World world) {
        // These two finish work that was asked for, and their attempts are bounded elsewhere.
        boolean aftermath = step.action() == Action.CLEAN_UP
                || (step.action() == Action.ROLL && step.changes().isEmpty());
        boolean approved = step.need()
                .filter(need -> need.verb() != Approval.Verb.FORCE && world.approved(need))
                .isPresent();
        return aftermath || approved
                ? Optional.empty()
                : objection(step.id(), step.target(), step.action(), step.changes(), step.risk(), world);
    }

    private static Optional<Finding> objection(
            ResourceId id, ResourceId target, Action action, List<Change> changes, Risk risk, World world) {
        if (world.stance().request().isPresent()) {
            return Optional.empty();
        }
        boolean asked = world.consent().asks().contains(ask(id, action));
        // Whoever asked for a resource asked for all of it, though their plan may have shown only a repair.
        if (asked && action == Action.CREATE) {
            return Optional.empty();
        }
        List<Change> risky =
                changes.stream().filter(change -> change.risk() != Risk.NONE).toList();
        String fix =
                "If the spec is right, run: eksr reconcile " + world.cluster() + ". If EKS is right, change the spec.";
        if ((risk != Risk.NONE && !asked) || !risky.stream().allMatch(change -> asked(id, change, world))) {
            return Optional.of(Finding.warning(
                    DRIFT_LEFT,
                    id,
                    difference(action, changes)
                            + " Undoing that could disturb workloads or change access, so it takes a person.",
                    fix));
        }
        if (asked || !risky.isEmpty()) {
            return Optional.empty();
        }
        if (!world.spec().policy().repairsDrift()) {
            return Optional.of(
                    Finding.warning(DRIFT_LEFT, id, difference(action, changes) + " policy.drift is report.", fix));
        }
        Attempts attempts = world.record(target).attempts();
        return Attempts.repairedFields(action, changes).stream()
                .filter(field -> attempts.recentRepairs(field, world.now()).size() >= MOST_REPAIRS)
                .findFirst()
                .map(field -> Finding.warning(
                        REPAIR_LIMIT,
                        id,
                        difference(action, changes) + " It was repaired " + MOST_REPAIRS
                                + " times within a day, so repairs have stopped.",
                        "Find what keeps changing it (eksr history " + world.cluster() + "). " + fix));
    }

    private static String difference(Action action, List<Change> changes) {
        if (action == Action.CREATE) {
            return "It is missing from EKS.";
        }
        List<String> fields = changes.stream()
                .map(change -> change.field() + " is " + Objects.requireNonNullElse(change.from(), "absent")
                        + " (spec: " + Objects.requireNonNullElse(change.to(), "absent") + ")")
                .toList();
        return changes.isEmpty() || action == Action.ADOPT || action == Action.REPLACE
                ? "Matching the spec takes this step: " + action + "."
                : "In EKS, " + Text.some(fields, 5) + ".";
    }

    private static String ask(ResourceId id, Action action) {
        return Digest.of(id, action.lineage());
    }

    private static String ask(ResourceId id, Change change) {
        return Digest.of(id, change.field(), change.to());
    }
}
