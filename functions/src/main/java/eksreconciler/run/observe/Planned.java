package eksreconciler.run.observe;

import eksreconciler.plan.Plan;
import eksreconciler.plan.World;
import eksreconciler.spec.Internal;

/** A plan, with what it was made from. */
@Internal
public record Planned(World world, Plan plan) {}
