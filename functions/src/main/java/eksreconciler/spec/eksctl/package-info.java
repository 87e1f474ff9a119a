/** Converts an eksctl ClusterConfig into a spec. It may use the other {@code spec} packages. */
package eksreconciler.spec.eksctl;
