package eksreconciler.kind.nodegroup;

import eksreconciler.plan.RequestedChange;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.NodegroupSpec;

/** A roll raises maxSize and desiredSize and later puts them back. This hides that surge, so that no shrink is planned to undo it. */
final class Surge {
    /** Marks the sizes that one of our steps recorded before its update began. */
    private static final String NOTED = "sizesNoted";

    private Surge() {}

    /** The group's fields once the update under way has ended. Our own step has recorded the sizes. During someone else's update, anything above the last applied maxSize counts as surge. */
    static Fields without(World world, NodegroupSpec group, Live live) {
        Fields fields = live.fields();
        // The last spec's maxSize has not been applied while its request is still pending.
        int usualMax = world.consent().pending(live.id()).stream()
                .filter(request -> Field.MAX_SIZE.equals(request.field())
                        && String.valueOf(request.from()).matches("\\d+"))
                .findFirst()
                .map(RequestedChange::from)
                .map(Integer::valueOf)
                .orElseGet(() -> DeclaredFields.previousSizes(world, group).number(Field.MAX_SIZE));
        int surge = fields.number(Field.MAX_SIZE) - usualMax;
        if (!live.sizesUnsure() || fields.has(NOTED) || usualMax == 0 || surge <= 0) {
            return fields;
        }
        return fields.toBuilder()
                .put(Field.MAX_SIZE, usualMax)
                .put(
                        Field.DESIRED_SIZE,
                        Math.max(fields.number(Field.MIN_SIZE), fields.number(Field.DESIRED_SIZE) - surge))
                .build();
    }

    /** Records the sizes in a step, so that a plan made while the step runs starts from them. */
    static Fields.Builder noting(Fields steady) {
        return Fields.builder()
                .put(NOTED, true)
                .put(Field.MAX_SIZE, steady.get(Field.MAX_SIZE))
                .put(Field.DESIRED_SIZE, steady.get(Field.DESIRED_SIZE));
    }
}
