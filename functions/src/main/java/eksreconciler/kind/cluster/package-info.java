/** Proposes the steps for the cluster itself: logging, the authentication mode and upgrades. It may use {@code plan} and {@code spec}, and no other kind. */
package eksreconciler.kind.cluster;
