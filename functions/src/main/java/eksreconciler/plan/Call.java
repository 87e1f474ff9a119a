package eksreconciler.plan;

import software.amazon.awssdk.services.eks.model.EksRequest;

/** Every EKS write that the reconciler can make. None creates or deletes a cluster. */
public enum Call {
    CreateNodegroup,
    UpdateNodegroupConfig,
    UpdateNodegroupVersion,
    DeleteNodegroup,
    CreateAddon,
    UpdateAddon,
    DeleteAddon,
    UpdateClusterConfig,
    UpdateClusterVersion,
    CreateAccessEntry,
    UpdateAccessEntry,
    DeleteAccessEntry,
    AssociateAccessPolicy,
    DisassociateAccessPolicy,
    CreatePodIdentityAssociation,
    UpdatePodIdentityAssociation,
    DeletePodIdentityAssociation,
    TagResource,
    UntagResource,
    StartInsightsRefresh;

    public static final String TOKEN = "clientRequestToken";

    public static Call of(EksRequest request) {
        return valueOf(request.getClass().getSimpleName().replace("Request", ""));
    }

    public boolean creates() {
        return name().startsWith("Create");
    }

    public boolean deletes() {
        return name().startsWith("Delete");
    }

    /** Whether EKS answers with an Update, which alone tells how the call ends. */
    public boolean startsUpdate() {
        return name().startsWith("Update") && this != UpdateAccessEntry && this != UpdatePodIdentityAssociation;
    }
}
