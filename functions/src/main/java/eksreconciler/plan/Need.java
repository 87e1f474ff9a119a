package eksreconciler.plan;

import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import java.util.List;
import java.util.stream.Stream;

/**
 * An approval that a step requires.
 *
 *
 * @param subject what it is bound to: the resource's ARN, and whatever else identifies the change
 *
 * @param why what the person is asked to accept
 */
public record Need(Approval.Verb verb, ResourceId resource, String subject, String why) {
    /** A cluster that is recreated keeps its ARN, so this includes the creation time. */
    public static String identity(Live live) {
        return live.arn() + " " + live.createdAt().getEpochSecond();
    }

    /** A force for one roll of a group, from what it runs now. */
    @Internal
    public static Need force(ResourceId id, Live live, List<Change> changes) {
        Need any = force(id, live);
        List<String> running = Stream.of(Field.TEMPLATE_VERSION, Field.VERSION, Field.RELEASE)
                .map(live.fields()::text)
                .toList();
        return new Need(any.verb, id, any.subject + " " + running + " " + changes, any.why);
    }

    /** A force as format 1 stored it, which is bound to no change. */
    public static Need force(ResourceId id, Live live) {
        return new Need(
                Approval.Verb.FORCE,
                id,
                identity(live),
                "The next update of " + id + " would override EKS's safeguards.");
    }
}
