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
 * The stored record of a managed cluster.
 *
 *
 * @param createdAt tells it from a later cluster of the same name
 *
 * @param advice the warnings and notes of the plan that the current run was accepted with
 *
 * @param actors who last changed each resource, by its name in EKS, where an event said
 *
 * @param told the alerts that people were last notified of, as digests; empty if there are none
 *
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

    /** With the actors that the requeue flag names added. */
    public Managed hearing(Mark mark) {
        return withActors(new Mark(actors).and(mark).actors());
    }

    @Internal
    public Managed withActors(Map<ResourceId, String> others) {
        return new Managed(arn, createdAt, planId, advice, others, told, forgetting);
    }

    /** As it is stored between runs. Actors are kept only while an alert is firing. */
    public Managed resting(String nowTold) {
        return new Managed(arn, createdAt, null, List.of(), nowTold.isEmpty() ? Map.of() : actors, nowTold, forgetting);
    }
}
