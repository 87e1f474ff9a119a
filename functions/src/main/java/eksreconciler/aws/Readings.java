package eksreconciler.aws;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.plan.SdkJson;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Problem;
import eksreconciler.run.port.Eks;
import eksreconciler.spec.Json;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.read.SpecReader;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.services.eks.model.AccessEntry;
import software.amazon.awssdk.services.eks.model.Addon;
import software.amazon.awssdk.services.eks.model.AssociatedAccessPolicy;
import software.amazon.awssdk.services.eks.model.Cluster;
import software.amazon.awssdk.services.eks.model.ErrorDetail;
import software.amazon.awssdk.services.eks.model.Nodegroup;
import software.amazon.awssdk.services.eks.model.PodIdentityAssociation;
import software.amazon.awssdk.services.eks.model.Update;

/** EKS's descriptions in the planner's form. Enums are read as text, so values newer than the SDK survive. */
final class Readings {
    private Readings() {}

    static Live of(Cluster cluster) {
        Fields.Builder fields = tagged(cluster.tags())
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
                        .map(issue -> problem(issue.codeAsString(), issue.message(), issue.resourceIds()))
                        .toList();
        return live(
                new ResourceId(ResourceKind.CLUSTER, cluster.name()),
                cluster.arn(),
                cluster.statusAsString(),
                cluster.createdAt(),
                fields,
                issues);
    }

    static Live of(Nodegroup group) {
        Fields.Builder fields = tagged(group.tags())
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
                .block("scalingConfig.", json(group.scalingConfig()))
                .block("launchTemplate.", json(group.launchTemplate()))
                // EKS may leave out what is at its default, and a spec that spells the default out is no change.
                .put(Field.UPDATE_CONFIG + "updateStrategy", "DEFAULT")
                .put(Field.REPAIR_CONFIG + "enabled", false)
                .put(Field.WARM_POOL_CONFIG + "enabled", false)
                .block(Field.UPDATE_CONFIG, json(group.updateConfig()))
                .block(Field.REPAIR_CONFIG, json(group.nodeRepairConfig()))
                .block(Field.WARM_POOL_CONFIG, json(group.warmPoolConfig()));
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
                        .map(issue -> problem(issue.codeAsString(), issue.message(), issue.resourceIds()))
                        .toList();
        return live(
                new ResourceId(ResourceKind.NODEGROUP, group.nodegroupName()),
                group.nodegroupArn(),
                group.statusAsString(),
                group.createdAt(),
                fields,
                issues);
    }

    static Live of(Addon addon, List<PodIdentityAssociation> identities) {
        Fields.Builder fields = tagged(addon.tags())
                .put(Field.VERSION, addon.addonVersion())
                .put(Field.SERVICE_ACCOUNT_ROLE, blankless(addon.serviceAccountRoleArn()))
                .put(
                        Field.NAMESPACE,
                        addon.namespaceConfig() == null
                                ? null
                                : addon.namespaceConfig().namespace());
        String values = blankless(addon.configurationValues());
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
                        .map(issue -> problem(issue.codeAsString(), issue.message(), issue.resourceIds()))
                        .toList();
        return live(
                new ResourceId(ResourceKind.ADDON, addon.addonName()),
                addon.addonArn(),
                addon.statusAsString(),
                addon.createdAt(),
                fields,
                issues);
    }

    static Live of(AccessEntry entry, List<AssociatedAccessPolicy> policies) {
        Fields.Builder fields = tagged(entry.tags())
                .put(Field.TYPE, entry.type())
                .put(Field.USERNAME, entry.username())
                .list(Field.GROUPS, entry.kubernetesGroups());
        policies.forEach(policy -> fields.put(
                Field.POLICIES + policy.policyArn(),
                Field.scope(
                        policy.accessScope().typeAsString(),
                        policy.accessScope().namespaces())));
        return live(
                new ResourceId(ResourceKind.ACCESS, entry.principalArn()),
                entry.accessEntryArn(),
                Live.ACTIVE,
                entry.createdAt(),
                fields,
                List.of());
    }

    static Live of(PodIdentityAssociation association) {
        Fields.Builder fields = tagged(association.tags())
                .put(Field.ASSOCIATION_ID, association.associationId())
                .put(Field.ROLE, association.roleArn())
                .put(Field.TARGET_ROLE, blankless(association.targetRoleArn()))
                .put(Field.NO_SESSION_TAGS, Boolean.TRUE.equals(association.disableSessionTags()))
                .put(Field.SESSION_POLICY, blankless(association.policy()))
                .put(Field.OWNING_ADDON, blankless(association.ownerArn()));
        return live(
                ResourceId.podIdentity(association.namespace(), association.serviceAccount()),
                association.associationArn(),
                Live.ACTIVE,
                association.createdAt(),
                fields,
                List.of());
    }

    static Eks.Update of(Update update) {
        Map<String, String> parameters = new TreeMap<>();
        update.params()
                .forEach(parameter -> parameters.put(
                        String.valueOf(parameter.typeAsString()), Objects.requireNonNullElse(parameter.value(), "")));
        List<Problem> errors = update.errors().stream().map(Readings::problem).toList();
        return new Eks.Update(
                update.id(),
                String.valueOf(update.typeAsString()),
                String.valueOf(update.statusAsString()),
                parameters,
                errors,
                Objects.requireNonNullElse(update.createdAt(), Instant.EPOCH));
    }

    private static Live live(
            ResourceId id,
            String arn,
            String status,
            @Nullable Instant createdAt,
            Fields.Builder fields,
            List<Problem> issues) {
        return new Live(
                id,
                arn,
                status,
                Objects.requireNonNullElse(createdAt, Instant.EPOCH),
                fields.build(),
                issues,
                status.equals("UPDATING"));
    }

    /** AWS's own tags can be neither set nor removed. */
    private static Fields.Builder tagged(Map<String, String> tags) {
        Map<String, String> ours = new TreeMap<>(tags);
        ours.keySet().removeIf(key -> key.regionMatches(true, 0, "aws:", 0, 4));
        return Fields.builder().family(Field.TAGS, ours);
    }

    private static Problem problem(ErrorDetail error) {
        return problem(error.errorCodeAsString(), error.errorMessage(), error.resourceIds());
    }

    private static Problem problem(@Nullable String code, @Nullable String message, List<String> ids) {
        return new Problem(
                Objects.requireNonNullElse(code, "Unknown"),
                Objects.requireNonNullElse(message, ""),
                ids.stream().filter(Objects::nonNull).toList());
    }

    private static @Nullable ObjectNode json(@Nullable SdkPojo block) {
        return block == null ? null : SdkJson.write(block);
    }

    private static @Nullable String blankless(@Nullable String text) {
        return text == null || text.isBlank() ? null : text;
    }
}
