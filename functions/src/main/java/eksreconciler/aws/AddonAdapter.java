package eksreconciler.aws;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.plan.Call;
import eksreconciler.plan.SdkJson;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Problem;
import eksreconciler.spec.Json;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.read.SpecReader;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eks.model.Addon;
import software.amazon.awssdk.services.eks.model.PodIdentityAssociation;

/** Add-ons, with the pod identity associations that they own. */
final class AddonAdapter implements KindAdapter {
    @Override
    public Optional<Live> describe(EksClient eks, String cluster, String name) {
        return Readings.read(() -> {
            Addon addon = eks.describeAddon(
                            request -> request.clusterName(cluster).addonName(name))
                    .addon();
            return flatten(
                    addon,
                    addon.podIdentityAssociations().stream()
                            .flatMap(arn ->
                                    PodIdentityAdapter.byId(eks, cluster, arn.substring(arn.lastIndexOf('/') + 1))
                                            .stream())
                            .toList());
        });
    }

    @Override
    public Map<ResourceId, Supplier<Optional<Live>>> list(EksClient eks, String cluster) {
        return byName(
                eks,
                cluster,
                ResourceKind.ADDON,
                eks.listAddonsPaginator(request -> request.clusterName(cluster)).addons());
    }

    @Override
    public Map<Call, Write> writes(EksClient eks) {
        return Map.of(
                Call.CreateAddon,
                json -> eks.createAddon(request -> SdkJson.read(json, request))
                        .addon()
                        .addonArn(),
                Call.UpdateAddon,
                json -> eks.updateAddon(request -> SdkJson.read(json, request))
                        .update()
                        .id(),
                Call.DeleteAddon,
                json -> KindAdapter.noReference(eks.deleteAddon(request -> SdkJson.read(json, request))));
    }

    static Live flatten(Addon addon, List<PodIdentityAssociation> identities) {
        Fields.Builder fields = Readings.tagged(addon.tags())
                .put(Field.VERSION, addon.addonVersion())
                .put(Field.SERVICE_ACCOUNT_ROLE, Readings.nullIfBlank(addon.serviceAccountRoleArn()))
                .put(
                        Field.NAMESPACE,
                        addon.namespaceConfig() == null
                                ? null
                                : addon.namespaceConfig().namespace());
        String values = Readings.nullIfBlank(addon.configurationValues());
        if (values != null) {
            ObjectNode unreadable = Json.MAPPER.createObjectNode().put("(unreadable)", values);
            fields.put(Field.CONFIGURATION_TEXT, values)
                    .tree(Field.CONFIGURATION, SpecReader.values(values).orElse(unreadable));
        }
        identities.forEach(
                identity -> fields.put(Field.POD_IDENTITIES + identity.serviceAccount(), identity.roleArn()));
        List<Problem> issues = addon.health() == null
                ? List.of()
                : addon.health().issues().stream()
                        .map(issue -> Readings.problem(issue.codeAsString(), issue.message(), issue.resourceIds()))
                        .toList();
        return Readings.live(
                new ResourceId(ResourceKind.ADDON, addon.addonName()),
                addon.addonArn(),
                addon.statusAsString(),
                addon.createdAt(),
                fields,
                issues);
    }
}
