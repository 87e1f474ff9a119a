package eksreconciler.simulator;

/** Something that can have updates. */
public record Target(Kind kind, String cluster, String name) {
    public enum Kind {
        CLUSTER,
        NODEGROUP,
        ADDON
    }

    public static Target ofCluster(String cluster) {
        return new Target(Kind.CLUSTER, cluster, cluster);
    }

    public static Target ofNodegroup(String cluster, String name) {
        return new Target(Kind.NODEGROUP, cluster, name);
    }

    public static Target ofAddon(String cluster, String name) {
        return new Target(Kind.ADDON, cluster, name);
    }
}
