package eksreconciler.simulator.eks;

import static eksreconciler.simulator.eks.Refusals.require;

import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Quota;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.eks.model.Addon;
import software.amazon.awssdk.services.eks.model.AddonPodIdentityAssociations;
import software.amazon.awssdk.services.eks.model.CreatePodIdentityAssociationRequest;
import software.amazon.awssdk.services.eks.model.CreatePodIdentityAssociationResponse;
import software.amazon.awssdk.services.eks.model.DeletePodIdentityAssociationRequest;
import software.amazon.awssdk.services.eks.model.DeletePodIdentityAssociationResponse;
import software.amazon.awssdk.services.eks.model.DescribePodIdentityAssociationRequest;
import software.amazon.awssdk.services.eks.model.DescribePodIdentityAssociationResponse;
import software.amazon.awssdk.services.eks.model.ListPodIdentityAssociationsRequest;
import software.amazon.awssdk.services.eks.model.ListPodIdentityAssociationsResponse;
import software.amazon.awssdk.services.eks.model.PodIdentityAssociation;
import software.amazon.awssdk.services.eks.model.PodIdentityAssociationSummary;
import software.amazon.awssdk.services.eks.model.UpdatePodIdentityAssociationRequest;
import software.amazon.awssdk.services.eks.model.UpdatePodIdentityAssociationResponse;

/** Pod identity associations, standalone and owned by add-ons. They change at once, with no Update. */
record PodIdentities(Cloud cloud) {
    private static final Pattern NAME = Pattern.compile("[a-z0-9]([a-z0-9.-]*[a-z0-9])?");

    CreatePodIdentityAssociationResponse create(CreatePodIdentityAssociationRequest request) {
        ClusterState cluster = cloud.cluster(request.clusterName());
        cluster.requireCreated();
        require(
                request.namespace() != null && NAME.matcher(request.namespace()).matches(),
                "The parameter namespace contains invalid characters.");
        require(
                request.serviceAccount() != null
                        && NAME.matcher(request.serviceAccount()).matches(),
                "The parameter serviceAccount contains invalid characters.");
        requireRole(request.roleArn());
        Tagging.validate(request.tags());
        Optional<PodIdentityAssociation> existing = find(cluster, request.namespace(), request.serviceAccount());
        if (existing.isPresent()) {
            throw Refusals.inUse("Association already exists: " + existing.get().associationId());
        }
        cloud.settings.requireRoom(
                Quota.POD_IDENTITY_ASSOCIATIONS_PER_CLUSTER, cluster.associations.size(), "pod identity associations");
        PodIdentityAssociation association = store(
                cluster,
                draft(cluster, request.namespace(), request.serviceAccount())
                        .roleArn(request.roleArn())
                        .targetRoleArn(request.targetRoleArn())
                        .policy(request.policy())
                        .disableSessionTags(Boolean.TRUE.equals(request.disableSessionTags()))
                        .tags(new TreeMap<>(request.tags())));
        return CreatePodIdentityAssociationResponse.builder()
                .association(association)
                .build();
    }

    UpdatePodIdentityAssociationResponse update(UpdatePodIdentityAssociationRequest request) {
        ClusterState cluster = cloud.cluster(request.clusterName());
        PodIdentityAssociation.Builder changed = standalone(cluster, request.associationId()).toBuilder();
        if (request.roleArn() != null) {
            requireRole(request.roleArn());
            changed.roleArn(request.roleArn());
        }
        Optional.ofNullable(request.disableSessionTags()).ifPresent(changed::disableSessionTags);
        Optional.ofNullable(request.targetRoleArn())
                .ifPresent(arn -> changed.targetRoleArn(arn.isEmpty() ? null : arn));
        Optional.ofNullable(request.policy()).ifPresent(policy -> changed.policy(policy.isEmpty() ? null : policy));
        return UpdatePodIdentityAssociationResponse.builder()
                .association(store(cluster, changed))
                .build();
    }

    DeletePodIdentityAssociationResponse delete(DeletePodIdentityAssociationRequest request) {
        ClusterState cluster = cloud.cluster(request.clusterName());
        PodIdentityAssociation association = standalone(cluster, request.associationId());
        cluster.associations.remove(association.associationId());
        return DeletePodIdentityAssociationResponse.builder()
                .association(association)
                .build();
    }

    DescribePodIdentityAssociationResponse describe(DescribePodIdentityAssociationRequest request) {
        PodIdentityAssociation association = cloud.cluster(request.clusterName())
                .associations
                .read(request.associationId())
                .orElseThrow(() -> missing(request.associationId()));
        return DescribePodIdentityAssociationResponse.builder()
                .association(association)
                .build();
    }

    ListPodIdentityAssociationsResponse list(ListPodIdentityAssociationsRequest request) {
        Page<PodIdentityAssociation> page = cloud.cluster(request.clusterName())
                .associations
                .list(
                        request.nextToken(),
                        request.maxResults(),
                        each -> (request.namespace() == null
                                        || request.namespace().equals(each.namespace()))
                                && (request.serviceAccount() == null
                                        || request.serviceAccount().equals(each.serviceAccount())));
        return ListPodIdentityAssociationsResponse.builder()
                .associations(page.map(each -> PodIdentityAssociationSummary.builder()
                        .clusterName(each.clusterName())
                        .namespace(each.namespace())
                        .serviceAccount(each.serviceAccount())
                        .associationArn(each.associationArn())
                        .associationId(each.associationId())
                        .ownerArn(each.ownerArn())
                        .build()))
                .nextToken(page.next())
                .build();
    }

    /** Makes the add-on's associations exactly these, and returns it with their ARNs. */
    Addon setOwned(ClusterState cluster, Addon addon, List<AddonPodIdentityAssociations> wanted) {
        Map<String, PodIdentityAssociation> unwanted = new TreeMap<>();
        owned(cluster, addon).forEach(each -> unwanted.put(each.serviceAccount(), each));
        List<String> arns = new ArrayList<>();
        for (AddonPodIdentityAssociations each : wanted) {
            PodIdentityAssociation kept = unwanted.remove(each.serviceAccount());
            PodIdentityAssociation.Builder builder = kept != null
                    ? kept.toBuilder()
                    : draft(cluster, addon.namespaceConfig().namespace(), each.serviceAccount());
            arns.add(store(cluster, builder.roleArn(each.roleArn()).ownerArn(addon.addonArn()))
                    .associationArn());
        }
        unwanted.values().forEach(each -> cluster.associations.remove(each.associationId()));
        return addon.toBuilder()
                .podIdentityAssociations(arns.isEmpty() ? null : arns)
                .build();
    }

    void disown(ClusterState cluster, Addon addon) {
        owned(cluster, addon).forEach(each -> store(cluster, each.toBuilder().ownerArn(null)));
    }

    static Optional<PodIdentityAssociation> find(ClusterState cluster, String namespace, String serviceAccount) {
        return cluster.associations.all().stream()
                .filter(each -> each.namespace().equals(namespace)
                        && each.serviceAccount().equals(serviceAccount))
                .findFirst();
    }

    private static List<PodIdentityAssociation> owned(ClusterState cluster, Addon addon) {
        return cluster.associations.all().stream()
                .filter(each -> addon.addonArn().equals(each.ownerArn()))
                .toList();
    }

    private static PodIdentityAssociation standalone(ClusterState cluster, String id) {
        PodIdentityAssociation association = cluster.associations.find(id).orElseThrow(() -> missing(id));
        if (association.ownerArn() != null) {
            throw Refusals.invalidRequest(
                    "Association " + id + " is owned by " + association.ownerArn() + " and must be changed through it");
        }
        return association;
    }

    private void requireRole(@Nullable String roleArn) {
        require(roleArn != null && cloud.seesRole(roleArn), "Role provided in the request does not exist");
    }

    private PodIdentityAssociation.Builder draft(ClusterState cluster, String namespace, String serviceAccount) {
        String id = "a-" + cloud.newHex();
        return PodIdentityAssociation.builder()
                .clusterName(cluster.name)
                .namespace(namespace)
                .serviceAccount(serviceAccount)
                .associationId(id)
                .associationArn(Arns.EKS_PREFIX + "podidentityassociation/" + cluster.name + "/" + id)
                .disableSessionTags(false)
                .tags(Map.of())
                .createdAt(cloud.timestamp());
    }

    private PodIdentityAssociation store(ClusterState cluster, PodIdentityAssociation.Builder builder) {
        PodIdentityAssociation association =
                builder.modifiedAt(cloud.timestamp()).build();
        cluster.associations.put(association.associationId(), association);
        return association;
    }

    private static AwsServiceException missing(String id) {
        return Refusals.notFound("Association not found: " + id);
    }
}
