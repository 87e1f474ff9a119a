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
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eks.model.Nodegroup;

/** Managed node groups. */
final class NodegroupAdapter implements KindAdapter {
    @Override
    public Optional<Live> describe(EksClient eks, String cluster, String name) {
        return Readings.read(() -> flatten(
                eks.describeNodegroup(request -> request.clusterName(cluster).nodegroupName(name))
                        .nodegroup()));
    }

    @Override
    public Map<ResourceId, Supplier<Optional<Live>>> list(EksClient eks, String cluster) {
        return byName(
                eks,
                cluster,
                ResourceKind.NODEGROUP,
                eks.listNodegroupsPaginator(request -> request.clusterName(cluster))
                        .nodegroups());
    }

    @Override
    public Map<Call, Write> writes(EksClient eks) {
        return Map.of(
                Call.CreateNodegroup,
                json -> eks.createNodegroup(request -> SdkJson.read(json, request))
                        .nodegroup()
                        .nodegroupArn(),
                Call.UpdateNodegroupConfig,
                json -> eks.updateNodegroupConfig(request -> SdkJson.read(json, request))
                        .update()
                        .id(),
                Call.UpdateNodegroupVersion,
                json -> eks.updateNodegroupVersion(request -> SdkJson.read(json, request))
                        .update()
                        .id(),
                Call.DeleteNodegroup,
                json -> KindAdapter.noReference(eks.deleteNodegroup(request -> SdkJson.read(json, request))));
    }

    static Live flatten(Nodegroup group) {
        Fields.Builder fields = Readings.tagged(group.tags())
                .put(Field.NODE_ROLE, group.nodeRole())
                .list(Field.SUBNETS, group.subnets())
                .list(Field.INSTANCE_TYPES, group.instanceTypes().isEmpty() ? null : group.instanceTypes())
                .put(
                        Field.INSTANCE_TYPE_ORDER,
                        group.instanceTypes().isEmpty() ? null : String.join(",", group.instanceTypes()))
                .put(Field.AMI_TYPE, group.amiTypeAsString())
                .put(Field.CAPACITY_TYPE, Objects.requireNonNullElse(group.capacityTypeAsString(), "ON_DEMAND"))
                .put(Field.DISK_SIZE, group.diskSize())
                .put(Field.VERSION, group.version())
                .put(Field.RELEASE, group.releaseVersion())
                .family(Field.LABELS, group.labels())
                .block("scalingConfig.", Readings.json(group.scalingConfig()))
                .block("launchTemplate.", Readings.json(group.launchTemplate()))
                // EKS may leave out what is at its default, and a spec that spells the default out is no change.
                .put(Field.UPDATE_CONFIG + "updateStrategy", "DEFAULT")
                .put(Field.REPAIR_CONFIG + "enabled", false)
                .put(Field.WARM_POOL_CONFIG + "enabled", false)
                .block(Field.UPDATE_CONFIG, Readings.json(group.updateConfig()))
                .block(Field.REPAIR_CONFIG, Readings.json(group.nodeRepairConfig()))
                .block(Field.WARM_POOL_CONFIG, Readings.json(group.warmPoolConfig()));
        if (group.remoteAccess() != null) {
            fields.put(Field.SSH_KEY, group.remoteAccess().ec2SshKey())
                    .list(Field.SSH_SOURCES, group.remoteAccess().sourceSecurityGroups());
        }
        group.taints()
                .forEach(taint -> fields.put(
                        Field.TAINTS + taint.key() + ":" + taint.effectAsString(),
                        Objects.requireNonNullElse(taint.value(), "")));
        List<Problem> issues = group.health() == null
                ? List.of()
                : group.health().issues().stream()
                        .map(issue -> Readings.problem(issue.codeAsString(), issue.message(), issue.resourceIds()))
                        .toList();
        return Readings.live(
                new ResourceId(ResourceKind.NODEGROUP, group.nodegroupName()),
                group.nodegroupArn(),
                group.statusAsString(),
                group.createdAt(),
                fields,
                issues);
    }
}
