package eksreconciler.plan;

import eksreconciler.spec.Spec;
import java.util.Map;

/**
 * An accepted spec, with a number that goes up at each apply.
 *
 *
 * @param pins what its aliases meant when a person applied it
 */
public record Generation(long number, Spec spec, Map<String, String> pins) {}
