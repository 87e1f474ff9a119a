package eksreconciler.run.result;

import eksreconciler.plan.Action;
import eksreconciler.plan.live.Problem;
import eksreconciler.spec.ResourceId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A resource, as results show it. Whether it matches the spec ({@code state}) is told apart from its health
 * ({@code status} and {@code issues}).
 *
 * @param status EKS's own; absent if the resource does not exist
 * @param nodes a node group's desired size
 * @param partOf the add-on that owns this pod identity association
 */
public record ResourceView(
        ResourceId resource,
        @Nullable String physicalName,
        State state,
        @Nullable String status,
        @Nullable String version,
        @Nullable Integer nodes,
        List<Problem> issues,
        @Nullable Running operation,
        @Nullable ResourceId partOf) {
    public ResourceView(
            ResourceId resource,
            @Nullable String physicalName,
            State state,
            @Nullable String status,
            @Nullable String version,
            @Nullable Integer nodes,
            List<Problem> issues,
            @Nullable Running operation) {
        this(resource, physicalName, state, status, version, nodes, issues, operation, null);
    }

    public enum State {
        MATCHES,
        /** An operation is under way, ours or someone else's. */
        CHANGING,
        /** A step is still to start. */
        PENDING,
        DRIFTED,
        FAILED,
        /** It is in EKS, and neither ours nor declared. */
        UNMANAGED
    }

    public record Running(
            Action action, Instant since, @Nullable String updateId) {}
}
