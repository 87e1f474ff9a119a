package eksreconciler.simulation.oracle;

/** An Error, so that no handler can catch it on its way out. */
public final class Violation extends AssertionError {
    private static final long serialVersionUID = 1;

    @SuppressWarnings("EnumOrdinal") // the declared order is the documented number
    public Violation(Invariant invariant, String what) {
        super("invariant " + (invariant.ordinal() + 1) + " (" + invariant + "): " + what.replaceAll("\\s+", " "));
    }
}
