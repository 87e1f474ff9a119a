package eksreconciler.aws;

import eksreconciler.plan.Call;
import eksreconciler.plan.SdkJson;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eks.model.PodIdentityAssociation;

/** Pod identity associations. EKS describes one only by its id, so finding one by name takes a list first. */
final class PodIdentityAdapter implements KindAdapter {
    @Override
    public Optional<Live> describe(EksClient eks, String cluster, String name) {
        String[] parts = name.split("/", 2);
        return Optional.ofNullable(
                        list(eks, cluster, parts[0], parts[1]).get(new ResourceId(ResourceKind.PODIDENTITY, name)))
                .flatMap(Supplier::get);
    }

    @Override
    public Map<ResourceId, Supplier<Optional<Live>>> list(EksClient eks, String cluster) {
        return list(eks, cluster, null, null);
    }

    @Override
    public Map<Call, Write> writes(EksClient eks) {
        return Map.of(
                Call.CreatePodIdentityAssociation,
                json -> eks.createPodIdentityAssociation(request -> SdkJson.read(json, request))
                        .association()
                        .associationArn(),
                Call.UpdatePodIdentityAssociation,
                json -> KindAdapter.noReference(
                        eks.updatePodIdentityAssociation(request -> SdkJson.read(json, request))),
                Call.DeletePodIdentityAssociation,
                json -> KindAdapter.noReference(
                        eks.deletePodIdentityAssociation(request -> SdkJson.read(json, request))));
    }

    static Optional<PodIdentityAssociation> byId(EksClient eks, String cluster, String id) {
        return Readings.read(() -> eks.describePodIdentityAssociation(
                        request -> request.clusterName(cluster).associationId(id))
                .association());
    }

    private static Map<ResourceId, Supplier<Optional<Live>>> list(
            EksClient eks, String cluster, @Nullable String namespace, @Nullable String account) {
        Map<ResourceId, Supplier<Optional<Live>>> readers = new TreeMap<>();
        Readings.read(() -> eks
                        .listPodIdentityAssociationsPaginator(request -> request.clusterName(cluster)
                                .namespace(namespace)
                                .serviceAccount(account))
                        .associations()
                        .stream()
                        .toList())
                .orElse(List.of())
                .forEach(summary -> readers.put(
                        ResourceId.podIdentity(summary.namespace(), summary.serviceAccount()),
                        () -> byId(eks, cluster, summary.associationId()).map(PodIdentityAdapter::flatten)));
        return readers;
    }

    static Live flatten(PodIdentityAssociation association) {
        Fields.Builder fields = Readings.tagged(association.tags())
                .put(Field.ASSOCIATION_ID, association.associationId())
                .put(Field.ROLE, association.roleArn())
                .put(Field.TARGET_ROLE, Readings.nullIfBlank(association.targetRoleArn()))
                .put(Field.NO_SESSION_TAGS, Boolean.TRUE.equals(association.disableSessionTags()))
                .put(Field.SESSION_POLICY, Readings.nullIfBlank(association.policy()))
                .put(Field.OWNING_ADDON, Readings.nullIfBlank(association.ownerArn()));
        return Readings.live(
                ResourceId.podIdentity(association.namespace(), association.serviceAccount()),
                association.associationArn(),
                Live.ACTIVE,
                association.createdAt(),
                fields,
                List.of());
    }
}
