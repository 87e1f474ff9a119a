package eksreconciler.run;

import eksreconciler.plan.Attempts;
import eksreconciler.plan.Change;
import eksreconciler.plan.Plan;
import eksreconciler.plan.Restraint;
import eksreconciler.plan.Step;
import eksreconciler.plan.Verdict;
import eksreconciler.spec.Digest;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What is wrong with a cluster, as one short digest for each thing. People hear of each when it appears, never once for
 * each look.
 */
record Trouble(SortedSet<String> items) {
    enum Sort {
        FAILED("failed"),
        STALLED("stalled"),
        DRIFT("drift left");

        final String event;

        Sort(String event) {
            this.event = event;
        }

        static Optional<Sort> of(Finding finding) {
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
    static Trouble parse(String stored) {
        return new Trouble(new TreeSet<>(stored.isEmpty() ? List.of() : List.of(stored.split(" "))));
    }

    static String of(List<Finding> findings) {
        return String.join(" ", items(findings));
    }

    static String after(String told, Plan plan) {
        SortedSet<String> items = items(plan.findings());
        SortedSet<String> earlier = parse(told).items;
        for (Plan.Decision decision : plan.decisions()) {
            Step step = decision.step();
            Verdict verdict = decision.verdict();
            if (verdict instanceof Verdict.Left left) {
                // A second field that drifts is news. The value that it drifts to, or an autoscaler's move, is not.
                Sort sort = Sort.of(left.finding()).orElse(Sort.DRIFT);
                List<Change> steady = step.changes().stream()
                        .filter(change -> !change.autoscaled())
                        .toList();
                Attempts.repairedFields(step.action(), steady).forEach(field -> items.add(sort.item(step.id(), field)));
            }
            if (verdict instanceof Verdict.Parked
                    || verdict instanceof Verdict.Held
                    || (verdict instanceof Verdict.Left && step.disruptive())) {
                // A step that has yet to be tried has not shown that its resource's failure is over.
                String failed = Sort.FAILED.prefix(step.id());
                items.addAll(earlier.subSet(failed, failed + Character.MAX_VALUE));
            }
        }
        return String.join(" ", items);
    }

    boolean addsTo(Trouble before, Sort sort) {
        return items.stream().anyMatch(item -> item.startsWith(sort.prefix()) && !before.items.contains(item));
    }

    /** Drift that is left for weeks must not hide the end of a failure. */
    boolean recoveredFrom(Trouble before) {
        return (items.isEmpty() && !before.items.isEmpty()) || (before.failing() && !failing());
    }

    boolean failing() {
        return items.stream().anyMatch(item -> item.startsWith(Sort.FAILED.prefix()));
    }

    private static SortedSet<String> items(List<Finding> findings) {
        SortedSet<String> items = new TreeSet<>();
        findings.forEach(finding ->
                Sort.of(finding).ifPresent(sort -> items.add(sort.item(finding.resource(), finding.code()))));
        return items;
    }
}
