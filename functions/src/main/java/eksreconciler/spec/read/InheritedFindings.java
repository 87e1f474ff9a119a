package eksreconciler.spec.read;

import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The rules see merged groups, so they find a mistake in {@code nodegroupDefaults} in each group that inherits it. */
final class InheritedFindings {
    private InheritedFindings() {}

    /** Turns all repeats of one inherited finding into one finding that names the groups, and keeps any other. */
    static UnaryOperator<Finding> folding(List<Finding> inherited, ResourceId cluster) {
        Map<Finding, Finding> folded = new HashMap<>();
        inherited.stream()
                .distinct()
                .collect(Collectors.groupingBy(finding -> inDefaults(finding, cluster, "")))
                .values()
                .stream()
                .filter(repeats -> repeats.size() > 1)
                .forEach(repeats -> {
                    String groups =
                            Text.some(repeats.stream().map(Finding::resource).toList(), 3);
                    Finding once = inDefaults(repeats.get(0), cluster, " This applies to " + groups + ".");
                    repeats.forEach(repeat -> folded.put(repeat, once));
                });
        return finding -> folded.getOrDefault(finding, finding);
    }

    private static Finding inDefaults(Finding finding, ResourceId cluster, String more) {
        return new Finding(
                finding.severity(),
                finding.code(),
                cluster,
                finding.message() + more,
                finding.fix(),
                finding.approval(),
                "nodegroupDefaults." + finding.field(),
                finding.line());
    }
}
