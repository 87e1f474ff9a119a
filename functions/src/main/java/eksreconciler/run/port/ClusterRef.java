package eksreconciler.run.port;

import eksreconciler.spec.Internal;

/** A cluster, by account, Region and name. The account and Region are empty where they are the stack's own. */
@Internal
public record ClusterRef(String account, String region, String name) {
    /** The inverse of {@link #key}. */
    public static ClusterRef ofKey(String key) {
        String[] parts = key.split("/", 3);
        return parts.length == 3 ? new ClusterRef(parts[0], parts[1], parts[2]) : new ClusterRef("", "", key);
    }

    /** What the table, the queue and the workflow call it: the bare name in the stack's own account and Region. */
    public String key() {
        return local() ? name : account + "/" + region + "/" + name;
    }

    public boolean local() {
        return account.isEmpty();
    }
}
