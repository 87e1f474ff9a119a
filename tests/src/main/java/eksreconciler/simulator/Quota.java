package eksreconciler.simulator;

/** A service quota, with the value that a new account has. */
public enum Quota {
    NODEGROUPS_PER_CLUSTER(30),
    NODES_PER_GROUP(450),
    ACCESS_ENTRIES_PER_CLUSTER(3_000),
    POD_IDENTITY_ASSOCIATIONS_PER_CLUSTER(1_000);

    private final int standard;

    Quota(int standard) {
        this.standard = standard;
    }

    public int standard() {
        return standard;
    }
}
