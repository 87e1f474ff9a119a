package eksreconciler.run.notify;

import eksreconciler.plan.Attempts;
import eksreconciler.plan.Change;
import eksreconciler.plan.Plan;
import eksreconciler.plan.Restraint;
import eksreconciler.plan.Step;
import eksreconciler.plan.Verdict;
import eksreconciler.spec.Digest;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The alerts that are firing for a cluster, as one short digest for each. People are notified when one appears, and not again at every sweep. */
@Internal
public record AlertState(SortedSet<String> items) {
    enum Type {
        FAILED("failed"),
        STALLED("stalled"),
        DRIFT("drift left");

        final String event;

        Type(String event) {
            this.event = event;
        }

        static Optional<Type> of(Finding finding) {
            return switch (finding.code()) {
                case Plan.RETRIES_SPENT, Restraint.REPAIR_LIMIT -> Optional.of(STALLED);
                case Restraint.DRIFT_LEFT -> Optional.of(DRIFT);
                case Plan.VERSION_UNREACHABLE -> Optional.of(finding.blocks() ? FAILED : DRIFT);
                default -> Optional.of(FAILED).filter(any -> finding.blocks());
            };
        }

        private String prefix() {
            return name().substring(0, 1);
        }

        private String prefix(@Nullable ResourceId resource) {
            return prefix() + Digest.of(resource).substring(0, 8);
        }

        private String item(@Nullable ResourceId resource, String what) {
            return prefix(resource) + Digest.of(what).substring(0, 6);
        }
    }

    /** From the stored form, which is empty when nothing is wrong. */
    public static AlertState parse(String stored) {
        return new AlertState(new TreeSet<>(stored.isEmpty() ? List.of() : List.of(stored.split(" "))));
    }

    public static AlertState of(List<Finding> findings) {
        return new AlertState(items(findings));
    }

    public String stored() {
        return String.join(" ", items);
    }

    /** The alerts that fire once this plan is known. */
    public AlertState after(Plan plan) {
        SortedSet<String> items = items(plan.findings());

        for (Plan.Decision decision : plan.decisions()) {
            Step step = decision.step();
            Verdict verdict = decision.verdict();
            if (verdict instanceof Verdict.Left left) {
                // A second field that drifts is a new alert. A new value, or an autoscaler's move, is not.
                Type type = Type.of(left.finding()).orElse(Type.DRIFT);
                List<Change> steady = step.changes().stream()
                        .filter(change -> !change.autoscaled())
                        .toList();
                Attempts.repairedFields(step.action(), steady).forEach(field -> items.add(type.item(step.id(), field)));
            }
            if (verdict instanceof Verdict.Parked
                    || verdict instanceof Verdict.Held
                    || (verdict instanceof Verdict.Left && step.disruptive())) {
                // A failure's alert keeps firing while its step waits, as nothing has shown yet that the failure is
                // over.
                String failed = Type.FAILED.prefix(step.id());
                items.addAll(this.items.subSet(failed, failed + Character.MAX_VALUE));
            }
        }
        return new AlertState(items);
    }

    boolean addsTo(AlertState before, Type type) {
        return items.stream().anyMatch(item -> item.startsWith(type.prefix()) && !before.items.contains(item));
    }

    /** Drift that is left for weeks must not hide the end of a failure. */
    boolean recoveredFrom(AlertState before) {
        return (items.isEmpty() && !before.items.isEmpty()) || (before.failing() && !failing());
    }

    boolean failing() {
        return items.stream().anyMatch(item -> item.startsWith(Type.FAILED.prefix()));
    }

    private static SortedSet<String> items(List<Finding> findings) {
        SortedSet<String> items = new TreeSet<>();
        findings.forEach(finding ->
                Type.of(finding).ifPresent(type -> items.add(type.item(finding.resource(), finding.code()))));
        return items;
    }
}
