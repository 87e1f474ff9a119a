package eksreconciler.spec;

import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How far the reconciler may go by itself. The components are as declared; the other methods add the defaults. */
public record Policy(
        @Nullable String drift,
        @Nullable Integer maxParallelRolls,
        @Nullable Integer autoRetries,
        @Nullable Boolean autoPatch,
        @Nullable RollWindow rollWindow) {
    public static final Policy DEFAULT = new Policy(null, null, null, null, null);

    public boolean repairsDrift() {
        return !"report".equals(drift);
    }

    public int rollLimit() {
        return Objects.requireNonNullElse(maxParallelRolls, 10);
    }

    public int retryLimit() {
        return Objects.requireNonNullElse(autoRetries, 2);
    }

    public boolean patches() {
        return Objects.requireNonNullElse(autoPatch, false);
    }

    public boolean patchesAt(Instant now) {
        return patches() && allowsDisruptionAt(now);
    }

    public boolean allowsDisruptionAt(Instant now) {
        return rollWindow == null || !rollWindow.opening(now).isAfter(now);
    }
}
