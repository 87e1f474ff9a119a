package eksreconciler.aws;

import eksreconciler.plan.Call;
import eksreconciler.plan.SdkJson;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Problem;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eks.model.Cluster;

/** The cluster itself. It also has the tagging calls, which serve every kind. */
final class ClusterAdapter implements KindAdapter {
    @Override
    public Optional<Live> describe(EksClient eks, String cluster, String name) {
        return Readings.read(
                () -> flatten(eks.describeCluster(request -> request.name(name)).cluster()));
    }

    @Override
    public Map<ResourceId, Supplier<Optional<Live>>> list(EksClient eks, String cluster) {
        return byName(eks, cluster, ResourceKind.CLUSTER, List.of(cluster));
    }

    @Override
    public Map<Call, Write> writes(EksClient eks) {
        return Map.of(
                Call.UpdateClusterConfig,
                json -> eks.updateClusterConfig(request -> SdkJson.read(json, request))
                        .update()
                        .id(),
                Call.UpdateClusterVersion,
                json -> eks.updateClusterVersion(request -> SdkJson.read(json, request))
                        .update()
                        .id(),
                Call.StartInsightsRefresh,
                json -> KindAdapter.noReference(eks.startInsightsRefresh(request -> SdkJson.read(json, request))),
                Call.TagResource,
                json -> KindAdapter.noReference(eks.tagResource(request -> SdkJson.read(json, request))),
                Call.UntagResource,
                json -> KindAdapter.noReference(eks.untagResource(request -> SdkJson.read(json, request))));
    }

    static Live flatten(Cluster cluster) {
        Fields.Builder fields = Readings.tagged(cluster.tags())
                .put(Field.VERSION, cluster.version())
                .put(Field.AUTHENTICATION_MODE, "CONFIG_MAP")
                .put(
                        Field.AUTHENTICATION_MODE,
                        cluster.accessConfig() == null
                                ? null
                                : cluster.accessConfig().authenticationModeAsString());
        if (cluster.resourcesVpcConfig() != null) {
            fields.put(Field.VPC, cluster.resourcesVpcConfig().vpcId())
                    .list(Field.SUBNETS, cluster.resourcesVpcConfig().subnetIds());
        }
        if (cluster.computeConfig() != null
                && Boolean.TRUE.equals(cluster.computeConfig().enabled())) {
            fields.put(Field.AUTO_MODE, true);
        }
        if (cluster.logging() != null) {
            cluster.logging().clusterLogging().stream()
                    .filter(setup -> Boolean.TRUE.equals(setup.enabled()))
                    .forEach(setup ->
                            setup.typesAsStrings().forEach(type -> fields.put(Field.LOGGING + type, "enabled")));
        }
        List<Problem> issues = cluster.health() == null
                ? List.of()
                : cluster.health().issues().stream()
                        .map(issue -> Readings.problem(issue.codeAsString(), issue.message(), issue.resourceIds()))
                        .toList();
        return Readings.live(
                new ResourceId(ResourceKind.CLUSTER, cluster.name()),
                cluster.arn(),
                cluster.statusAsString(),
                cluster.createdAt(),
                fields,
                issues);
    }
}
