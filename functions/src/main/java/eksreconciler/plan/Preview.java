package eksreconciler.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.plan.live.Fields;
import eksreconciler.spec.Digest;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.Spec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Every step from what EKS has to what the spec says.
 *
 *
 * @param steps in an order in which they can be taken
 *
 * @param consent the requests and approvals that are stored if a person applies it
 */
public record Preview(List<Step> steps, List<Finding> findings, Consent consent) {
    public boolean rejected() {
        return findings.stream().anyMatch(Finding::blocks);
    }

    /** Stays the same while nothing but an autoscaler acts on the cluster. */
    public String id(long baseGeneration, Spec spec) {
        List<String> parts = new ArrayList<>();
        for (Step step : steps) {
            List<Change> fixed = step.changes().stream()
                    .filter(change -> !change.autoscaled())
                    .toList();
            if (!fixed.isEmpty() || step.changes().isEmpty()) {
                // An unowned resource can be recreated under its name and still get the same step, so its ARN is part
                // of the id.
                String unownedArn = step.need()
                        .filter(need -> step.action() == Action.ADOPT)
                        .map(Need::subject)
                        .orElse("");
                parts.add(step.target() + " " + step.action() + " " + fixed + unownedArn);
            }
        }
        Collections.sort(parts);
        ObjectNode declared = Json.MAPPER.valueToTree(spec);
        declared.remove("approve");
        return Digest.of(baseGeneration, Fields.builder().tree("", declared).build(), parts);
    }
}
