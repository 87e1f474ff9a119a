package eksreconciler.simulation.oracle;

import java.util.function.Supplier;

/** The promises, in the order in which docs/reliability.md numbers them. */
public enum Invariant {
    INTENT_FIRST,
    ONCE,
    CONVERGED_IS_TRUE,
    APPROVED,
    ONLY_OURS,
    FENCED,
    DRY_IS_DRY,
    RESTRAINED,
    SETTLES,
    BOUNDED,
    AS_PREVIEWED,
    LIMITS,
    AS_SHOWN,
    CAPACITY;

    public void require(boolean holds, Supplier<String> otherwise) {
        if (!holds) {
            throw new Violation(this, otherwise.get());
        }
    }
}
