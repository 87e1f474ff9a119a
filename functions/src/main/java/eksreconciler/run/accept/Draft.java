package eksreconciler.run.accept;

import eksreconciler.plan.Consent;
import eksreconciler.plan.Generation;
import eksreconciler.plan.Operation;
import eksreconciler.plan.StaleReads;
import eksreconciler.plan.World;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Internal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A request as it would be stored.
 *
 * @param world absent if nothing was planned: the request was rejected early, or is to forget a deleted cluster
 * @param openTokens the operations that were open when it was previewed
 */
@Internal
public record Draft(
        Result result, Optional<World> world, Consent consent, long baseGeneration, Set<String> openTokens) {
    public static Draft rejected(PlanRequest request, Finding why) {
        List<Finding> findings = Stream.concat(request.findings().stream(), Stream.of(why))
                .map(request::locate)
                .toList();
        return new Draft(Result.rejected(request.cluster(), findings), Optional.empty(), Consent.NONE, 0, Set.of());
    }

    /** Whether nobody has applied since the preview. {@code ledger} was read after it. */
    public boolean sameGeneration(Ledger ledger) {
        return ledger.get(Slot.SPEC).map(Generation::number).orElse(0L) == baseGeneration;
    }

    /** Whether no operation has started, and none has changed EKS, since the preview. */
    public boolean sameOperations(Ledger ledger, Instant previewedAt) {
        return ledger.operations().stream().map(Operation::token).allMatch(openTokens::contains)
                && !StaleReads.writtenSince(ledger.records().values(), previewedAt);
    }
}
