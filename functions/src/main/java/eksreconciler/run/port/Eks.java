package eksreconciler.run.port;

import eksreconciler.plan.Intent;
import eksreconciler.plan.Operation;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Problem;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** EKS, as far as the reconciler needs it. Reads throw {@link ReadDenied} or the transport's own exception. */
public interface Eks {
    /** EKS's record of an update. {@code parameters} are by their type, such as ReleaseVersion. */
    record Update(
            String id,
            String type,
            String status,
            Map<String, String> parameters,
            List<Problem> errors,
            @Internal Instant createdAt) {
        public Update(String id, String type, String status, Map<String, String> parameters, List<Problem> errors) {
            this(id, type, status, parameters, errors, Instant.EPOCH);
        }
    }

    /**
     * The last refresh of a cluster's insights that anyone asked for.
     *
     * @param listed whether ListInsights already shows an insight from it
     */
    @Internal
    record Refresh(String status, String message, @Nullable Instant endedAt, boolean listed) {}

    sealed interface Answer {}

    /** {@code reference} is the update's id or the new resource's ARN. */
    record Accepted(@Nullable String reference) implements Answer {}

    record Refused(Operation.Refusal refusal) implements Answer {}

    /** The call may or may not have arrived. If EKS {@code replied}, it cannot arrive later. */
    record Unknown(boolean replied, String reason) implements Answer {}

    final class ReadDenied extends RuntimeException {
        private static final long serialVersionUID = 1;

        public ReadDenied(String message, Throwable cause) {
            super(message, cause);
        }
    }

    Optional<Live> describe(String cluster, ResourceId id);

    /** Each resource of a kind, with a way to describe it. */
    Map<ResourceId, Supplier<Optional<Live>>> list(String cluster, ResourceKind kind);

    Set<String> updateIds(String cluster, ResourceId id);

    Optional<Update> update(String cluster, ResourceId id, String updateId);

    default Optional<Refresh> insightsRefresh(String cluster) {
        return Optional.empty();
    }

    /** Sends exactly once, with no retry. */
    Answer send(Intent intent, String token);
}
