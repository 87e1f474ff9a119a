package eksreconciler.spec;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * What reading a spec gave.
 *
 * @param spec present whenever its shape is sound, even beside errors, so that live checks can add their findings
 * @param locate adds the line to a finding that names a resource, and perhaps a field, of this spec
 */
public record ParsedSpec(Optional<Spec> spec, List<Finding> findings, UnaryOperator<Finding> locate) {
    public boolean valid() {
        return spec.isPresent() && findings.stream().noneMatch(Finding::blocks);
    }
}
