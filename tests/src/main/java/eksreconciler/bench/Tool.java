package eksreconciler.bench;

/** One of the tools compared, at work on a cluster of its own. */
interface Tool {
    BenchCluster site();

    /** Takes approvals in our own words, which the peer follows as far as it has a way to. */
    Command apply(DesiredCluster wanted, String... approvals);

    /** Exits with 0 only if there is nothing to change. */
    Command plan(DesiredCluster wanted);

    /** Ends whatever work outlives the tool's own process. */
    void abandon();

    /** By hand, takes over an add-on that the tool has lost track of. */
    Command.Exit recover(DesiredCluster wanted, String addon);
}
