package eksreconciler.run.accept;

import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ParsedSpec;
import eksreconciler.spec.Spec;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a person asks to have planned: a new spec, the stored one again, or giving the cluster up.
 *
 * @param parsed absent when the stored spec is meant
 * @param reconcile whether it keeps the stored generation, with the meaning that its aliases had then
 */
@Internal
public record PlanRequest(
        String cluster,
        Optional<ParsedSpec> parsed,
        List<Approval> approve,
        boolean reconcile,
        boolean forget,
        @Nullable String expectPlan) {
    Optional<Spec> spec() {
        return parsed.flatMap(ParsedSpec::spec);
    }

    /** What reading the spec found. */
    List<Finding> findings() {
        return parsed.map(ParsedSpec::findings).orElse(List.of());
    }

    Finding locate(Finding finding) {
        return finding.line() != null
                ? finding
                : parsed.map(spec -> spec.locate().apply(finding)).orElse(finding);
    }
}
