package eksreconciler.plan.live;

import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.ResourceId;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A resource as EKS described it.
 *
 *
 * @param id its name in EKS
 *
 * @param status EKS's text, so that a status newer than the SDK survives; ACTIVE for kinds that have none
 *
 * @param sizesUnsure it was read during an update, when a roll's surge may inflate a node group's sizes
 */
public record Live(
        ResourceId id,
        String arn,
        String status,
        Instant createdAt,
        Fields fields,
        List<Problem> issues,
        boolean sizesUnsure) {
    public static final String ACTIVE = "ACTIVE";
    public static final String DEGRADED = "DEGRADED";
    public static final String DELETING = "DELETING";
    public static final String CREATE_FAILED = "CREATE_FAILED";
    public static final String UPDATE_FAILED = "UPDATE_FAILED";
    public static final String DELETE_FAILED = "DELETE_FAILED";
    private static final Set<String> BUSY = Set.of("CREATING", "PENDING", "UPDATING", DELETING);

    public boolean is(String other) {
        return status.equals(other);
    }

    public Live with(Fields others) {
        return new Live(id, arn, status, createdAt, others, issues, sizesUnsure);
    }

    public boolean busy() {
        return BUSY.contains(status);
    }

    public boolean failed() {
        return status.endsWith("FAILED");
    }

    public boolean healthy() {
        return is(ACTIVE) && issues.isEmpty();
    }

    public boolean statusKnown() {
        return busy() || failed() || is(ACTIVE) || is(DEGRADED);
    }

    /** For a cluster or a node group. */
    public Optional<KubernetesVersion> version() {
        return KubernetesVersion.leading(fields.text(Field.VERSION));
    }

    public boolean customAmi() {
        return fields.text(Field.AMI_TYPE).equals("CUSTOM");
    }
}
