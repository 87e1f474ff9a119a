/** Proposes the steps for managed node groups. It may use {@code plan} and {@code spec}, and no other kind. */
package eksreconciler.kind.nodegroup;
