package eksreconciler.run;

import eksreconciler.plan.Plan;
import eksreconciler.plan.Restraint;
import eksreconciler.spec.Digest;
import eksreconciler.spec.Finding;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** A digest of what is wrong with a cluster. People hear of it when this changes, never once for each look. */
final class Trouble {
    private Trouble() {}

    /** Work that is parked has not shown that earlier trouble is over. */
    static String after(String told, Plan plan) {
        String trouble = of(plan.findings());
        return trouble.isEmpty() && plan.parked() ? told : trouble;
    }

    static String of(List<Finding> findings) {
        Set<String> troubles = findings.stream()
                .filter(finding -> finding.blocks()
                        || finding.code().equals(Restraint.DRIFT_LEFT)
                        || finding.code().equals(Restraint.REPAIR_LIMIT))
                .map(finding -> finding.code() + " " + finding.resource())
                .collect(Collectors.toCollection(TreeSet::new));
        return troubles.isEmpty() ? "" : Digest.of(troubles);
    }
}
