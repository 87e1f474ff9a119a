package eksreconciler.plan;

import eksreconciler.spec.Internal;
import java.util.stream.Stream;
import software.amazon.awssdk.services.eks.model.AssociateAccessPolicyRequest;
import software.amazon.awssdk.services.eks.model.CreateAccessEntryRequest;
import software.amazon.awssdk.services.eks.model.CreateAddonRequest;
import software.amazon.awssdk.services.eks.model.CreateNodegroupRequest;
import software.amazon.awssdk.services.eks.model.CreatePodIdentityAssociationRequest;
import software.amazon.awssdk.services.eks.model.DeleteAccessEntryRequest;
import software.amazon.awssdk.services.eks.model.DeleteAddonRequest;
import software.amazon.awssdk.services.eks.model.DeleteNodegroupRequest;
import software.amazon.awssdk.services.eks.model.DeletePodIdentityAssociationRequest;
import software.amazon.awssdk.services.eks.model.DisassociateAccessPolicyRequest;
import software.amazon.awssdk.services.eks.model.EksRequest;
import software.amazon.awssdk.services.eks.model.StartInsightsRefreshRequest;
import software.amazon.awssdk.services.eks.model.TagResourceRequest;
import software.amazon.awssdk.services.eks.model.UntagResourceRequest;
import software.amazon.awssdk.services.eks.model.UpdateAccessEntryRequest;
import software.amazon.awssdk.services.eks.model.UpdateAddonRequest;
import software.amazon.awssdk.services.eks.model.UpdateClusterConfigRequest;
import software.amazon.awssdk.services.eks.model.UpdateClusterVersionRequest;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupConfigRequest;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupVersionRequest;
import software.amazon.awssdk.services.eks.model.UpdatePodIdentityAssociationRequest;

/** Every write that the reconciler can make. None creates or deletes a cluster. The names are stored. */
public enum Call {
    CreateNodegroup(CreateNodegroupRequest.class, Effect.CREATES),
    UpdateNodegroupConfig(UpdateNodegroupConfigRequest.class, Effect.STARTS_UPDATE),
    UpdateNodegroupVersion(UpdateNodegroupVersionRequest.class, Effect.STARTS_UPDATE),
    DeleteNodegroup(DeleteNodegroupRequest.class, Effect.DELETES),
    CreateAddon(CreateAddonRequest.class, Effect.CREATES),
    UpdateAddon(UpdateAddonRequest.class, Effect.STARTS_UPDATE),
    DeleteAddon(DeleteAddonRequest.class, Effect.DELETES),
    UpdateClusterConfig(UpdateClusterConfigRequest.class, Effect.STARTS_UPDATE),
    UpdateClusterVersion(UpdateClusterVersionRequest.class, Effect.STARTS_UPDATE),
    CreateAccessEntry(CreateAccessEntryRequest.class, Effect.CREATES),
    UpdateAccessEntry(UpdateAccessEntryRequest.class, Effect.OTHER),
    DeleteAccessEntry(DeleteAccessEntryRequest.class, Effect.DELETES),
    AssociateAccessPolicy(AssociateAccessPolicyRequest.class, Effect.OTHER),
    DisassociateAccessPolicy(DisassociateAccessPolicyRequest.class, Effect.OTHER),
    CreatePodIdentityAssociation(CreatePodIdentityAssociationRequest.class, Effect.CREATES),
    UpdatePodIdentityAssociation(UpdatePodIdentityAssociationRequest.class, Effect.OTHER),
    DeletePodIdentityAssociation(DeletePodIdentityAssociationRequest.class, Effect.DELETES),
    TagResource(TagResourceRequest.class, Effect.OTHER),
    UntagResource(UntagResourceRequest.class, Effect.OTHER),
    StartInsightsRefresh(StartInsightsRefreshRequest.class, Effect.OTHER);

    public static final String TOKEN = "clientRequestToken";

    /** Who takes a call, which decides the driver that sends and polls it. */
    @Internal
    public enum Service {
        EKS
    }

    private enum Effect {
        CREATES,
        DELETES,
        STARTS_UPDATE,
        OTHER
    }

    private final Class<? extends EksRequest> request;
    private final Effect effect;

    Call(Class<? extends EksRequest> request, Effect effect) {
        this.request = request;
        this.effect = effect;
    }

    public static Call of(EksRequest request) {
        return Stream.of(values())
                .filter(call -> call.request.isInstance(request))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "No call takes a " + request.getClass().getSimpleName()));
    }

    @Internal
    public Service service() {
        return Service.EKS;
    }

    public boolean creates() {
        return effect == Effect.CREATES;
    }

    public boolean deletes() {
        return effect == Effect.DELETES;
    }

    /** Whether EKS answers with an Update, which alone tells how the call ends. */
    public boolean startsUpdate() {
        return effect == Effect.STARTS_UPDATE;
    }
}
