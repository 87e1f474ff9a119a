/** Which execution may work on a cluster, whether it must read EKS again, and whether it may start steps. It may use {@code run.state} and {@code run.port}. */
package eksreconciler.run.lease;
