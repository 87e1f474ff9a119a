/** The planner, and the records of what was requested, sent and tried. It calls nothing in AWS except through {@code plan.live.Catalog}, and may use {@code plan.live} and {@code spec}. */
package eksreconciler.plan;
