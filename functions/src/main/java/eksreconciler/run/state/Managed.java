package eksreconciler.run.state;

import eksreconciler.plan.live.Live;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A cluster that is under management.
 *
 * @param createdAt tells it from a later cluster of the same name
 * @param advice the warnings and notes of the plan that the current run was accepted with
 * @param actors who last changed each resource, by physical name, where an event said
 * @param told a digest of the trouble that people last heard about; empty if there is none
 * @param forgetting whether the current run ends by removing every record
 */
public record Managed(
        String arn,
        Instant createdAt,
        @Nullable String planId,
        List<Finding> advice,
        Map<ResourceId, String> actors,
        String told,
        boolean forgetting) {
    public boolean is(Live cluster) {
        return arn.equals(cluster.arn())
                && createdAt.getEpochSecond() == cluster.createdAt().getEpochSecond();
    }

    /** With the actors that the mark names added. */
    public Managed hearing(Mark mark) {
        return withActors(new Mark(actors).and(mark).actors());
    }

    @Internal
    public Managed withActors(Map<ResourceId, String> others) {
        return new Managed(arn, createdAt, planId, advice, others, told, forgetting);
    }

    /** Between runs. Actors are kept for trouble that still stands. */
    public Managed resting(String nowTold) {
        return new Managed(arn, createdAt, null, List.of(), nowTold.isEmpty() ? Map.of() : actors, nowTold, forgetting);
    }
}
