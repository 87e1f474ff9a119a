package eksreconciler.plan.live;

/** Who can administer a cluster through access entries. */
public final class Admins {
    private static final String POLICY = "/AmazonEKSClusterAdminPolicy";

    private Admins() {}

    public static boolean includes(Fields entry) {
        return entry.family(Field.POLICIES).entrySet().stream()
                .anyMatch(policy ->
                        policy.getKey().endsWith(POLICY) && policy.getValue().equals("cluster"));
    }

    /** Nobody can sign in as one of AWS's service-linked roles. */
    public static boolean includes(Live entry) {
        return includes(entry.fields()) && !entry.id().name().contains(":role/aws-service-role/");
    }
}
