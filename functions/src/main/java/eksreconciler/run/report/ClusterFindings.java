package eksreconciler.run.report;

import eksreconciler.run.port.Eks;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;

/** Errors about a cluster as a whole, which end a request before anything is planned. */
@Internal
public final class ClusterFindings {
    private ClusterFindings() {}

    public static Finding deleted(ResourceId cluster) {
        return Finding.error(
                "CLUSTER_GONE",
                cluster,
                "The cluster that the spec was applied to has been deleted. Nothing is written, even to a new cluster of its name.",
                "Apply the spec to the new cluster, or run: eksr forget " + cluster.name());
    }

    public static Finding notFound(ResourceId cluster) {
        return Finding.error(
                "CLUSTER_NOT_FOUND",
                cluster,
                "EKS has no cluster named " + cluster.name() + " in this account and Region.",
                "Check the name and the Region. Clusters are never created here.");
    }

    public static Finding notAllowed(ResourceId cluster) {
        return Finding.error(
                "CLUSTER_NOT_ALLOWED",
                cluster,
                "The stack may not manage this cluster.",
                "Add it to the stack's AllowedClusters parameter.");
    }

    public static Finding notManaged(ResourceId cluster) {
        return Finding.error(
                "NOT_MANAGED",
                cluster,
                "No spec has been applied to " + cluster.name() + " through this stack.",
                "Check the name with eksr status, or apply a spec first.");
    }

    public static Finding denied(ResourceId cluster, Eks.ReadDenied denial) {
        return Finding.error(
                "ACCESS_DENIED",
                cluster,
                "EKS refused a read: " + denial.getMessage(),
                "Use credentials with the stack's plan policy, and check its AllowedClusters.");
    }
}
