package eksreconciler.cli;

/** A command of eksr. Picocli fills in its fields. */
interface Subcommand {
    /** Returns the exit code. */
    int run(Session session);
}
