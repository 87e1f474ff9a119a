package eksreconciler.kind.nodegroup;

import eksreconciler.plan.RequestedChange;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.NodegroupSpec;

/** A roll raises maxSize and desiredSize and then puts them back, which must not read as a wish to shrink. */
final class Surge {
    /** Marks sizes that a step of ours noted while the group was still. */
    private static final String NOTED = "sizesNoted";

    private Surge() {}

    /**
     * The group's fields once the update under way has ended. Our own steps say what the sizes were. During someone
     * else's, whatever exceeds the maxSize that was last applied is taken for the surge.
     */
    static Fields without(World world, NodegroupSpec group, Live live) {
        Fields fields = live.fields();
        // The last spec's maxSize is not the group's while the request for it is pending.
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

    /** What a step implies, so that a plan made while it runs starts from these sizes. */
    static Fields.Builder noting(Fields steady) {
        return Fields.builder()
                .put(NOTED, true)
                .put(Field.MAX_SIZE, steady.get(Field.MAX_SIZE))
                .put(Field.DESIRED_SIZE, steady.get(Field.DESIRED_SIZE));
    }
}
