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
import java.util.function.Supplier;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eks.model.AccessEntry;
import software.amazon.awssdk.services.eks.model.AssociatedAccessPolicy;

/** Access entries, with their policies. */
final class AccessEntryAdapter implements KindAdapter {
    @Override
    public Optional<Live> describe(EksClient eks, String cluster, String name) {
        return Readings.read(() -> flatten(
                eks.describeAccessEntry(request -> request.clusterName(cluster).principalArn(name))
                        .accessEntry(),
                eks
                        .listAssociatedAccessPoliciesPaginator(
                                request -> request.clusterName(cluster).principalArn(name))
                        .associatedAccessPolicies()
                        .stream()
                        .toList()));
    }

    @Override
    public Map<ResourceId, Supplier<Optional<Live>>> list(EksClient eks, String cluster) {
        return byName(
                eks,
                cluster,
                ResourceKind.ACCESS,
                eks.listAccessEntriesPaginator(request -> request.clusterName(cluster))
                        .accessEntries());
    }

    @Override
    public Map<Call, Write> writes(EksClient eks) {
        return Map.of(
                Call.CreateAccessEntry,
                json -> eks.createAccessEntry(request -> SdkJson.read(json, request))
                        .accessEntry()
                        .accessEntryArn(),
                Call.UpdateAccessEntry,
                json -> KindAdapter.noReference(eks.updateAccessEntry(request -> SdkJson.read(json, request))),
                Call.DeleteAccessEntry,
                json -> KindAdapter.noReference(eks.deleteAccessEntry(request -> SdkJson.read(json, request))),
                Call.AssociateAccessPolicy,
                json -> KindAdapter.noReference(eks.associateAccessPolicy(request -> SdkJson.read(json, request))),
                Call.DisassociateAccessPolicy,
                json -> KindAdapter.noReference(eks.disassociateAccessPolicy(request -> SdkJson.read(json, request))));
    }

    static Live flatten(AccessEntry entry, List<AssociatedAccessPolicy> policies) {
        Fields.Builder fields = Readings.tagged(entry.tags())
                .put(Field.TYPE, entry.type())
                .put(Field.USERNAME, entry.username())
                .list(Field.GROUPS, entry.kubernetesGroups());
        policies.forEach(policy -> fields.put(
                Field.POLICIES + policy.policyArn(),
                Field.scope(
                        policy.accessScope().typeAsString(),
                        policy.accessScope().namespaces())));
        return Readings.live(
                new ResourceId(ResourceKind.ACCESS, entry.principalArn()),
                entry.accessEntryArn(),
                Live.ACTIVE,
                entry.createdAt(),
                fields,
                List.of());
    }
}
