package eksreconciler.plan;

import eksreconciler.plan.live.Live;
import eksreconciler.spec.Approval;
import eksreconciler.spec.ResourceId;

/**
 * An approval that a step takes.
 *
 * @param subject what it is bound to: the resource's ARN, and whatever else identifies the change
 * @param why what the person is asked to accept
 */
public record Need(Approval.Verb verb, ResourceId resource, String subject, String why) {
    /** A cluster that is made again keeps its ARN, hence the creation time. */
    public static String identity(Live live) {
        return live.arn() + " " + live.createdAt().getEpochSecond();
    }

    public static Need force(ResourceId id, Live live) {
        return new Need(
                Approval.Verb.FORCE,
                id,
                identity(live),
                "The next update of " + id + " would override EKS's safeguards.");
    }
}
