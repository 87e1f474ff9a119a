package eksreconciler.kind.nodegroup;

import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.spec.Finding;
import eksreconciler.spec.NodegroupSpec;
import java.util.function.Consumer;

/** Limits that the spec breaks only together with what the group has in EKS, or gets by default. */
final class LimitCheck {
    private static final String MAX_UNAVAILABLE = Field.UPDATE_CONFIG + "maxUnavailable";
    private static final int DEFAULT_MAX_SIZE = 2;
    private static final int MOST_TAINTS = 50;

    private LimitCheck() {}

    static void check(NodegroupSpec group, Fields after, Consumer<Finding> findings) {
        Fields sizes = DeclaredFields.sizes(group);
        int max = after.has(Field.MAX_SIZE) ? after.number(Field.MAX_SIZE) : DEFAULT_MAX_SIZE;
        int unavailable = after.number(MAX_UNAVAILABLE);
        if (unavailable > max
                && sizes.has(Field.MAX_SIZE) != DeclaredFields.blocks(group).has(MAX_UNAVAILABLE)) {
            findings.accept(Finding.error(
                            "INVALID_SIZE",
                            group.id(),
                            "maxUnavailable would be " + unavailable + ", above the maxSize of " + max + ".",
                            "Declare a lower maxUnavailable or a higher maxSize.")
                    .at(sizes.has(Field.MAX_SIZE) ? Field.MAX_SIZE : MAX_UNAVAILABLE));
        }
        if (after.family(Field.TAINTS).size() > MOST_TAINTS) {
            findings.accept(Finding.error(
                            "TOO_MANY_TAINTS",
                            group.id(),
                            "With the taints that it has in EKS, it would have more than " + MOST_TAINTS + ".",
                            "Remove some taints.")
                    .at("taints"));
        }
    }
}
