/** What AWS has, flattened to fields that can be compared with a spec. It may use {@code spec}. */
package eksreconciler.plan.live;
