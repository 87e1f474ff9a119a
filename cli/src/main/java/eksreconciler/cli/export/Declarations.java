package eksreconciler.cli.export;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.AccessEntrySpec;
import eksreconciler.spec.Json;
import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.Spec;
import eksreconciler.spec.read.SpecReader;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One live resource in the spec's words, without what EKS fills in by itself. */
final class Declarations {
    /** Tags that start with aws: are left out too, but our reads never hold them. */
    private static final Pattern BOOKKEEPING_TAG =
            Pattern.compile("eks:.*|(alpha\\.)?eksctl\\.(io|cluster\\.k8s\\.io)/.*");

    private static final Map<String, String> BLOCK_DEFAULTS = Map.of(
            Field.UPDATE_CONFIG + "maxUnavailable", "1",
            Field.UPDATE_CONFIG + "updateStrategy", "DEFAULT",
            Field.WARM_POOL_CONFIG + "minSize", "0",
            Field.WARM_POOL_CONFIG + "maxGroupPreparedCapacity", "-1",
            Field.WARM_POOL_CONFIG + "poolState", "STOPPED",
            Field.WARM_POOL_CONFIG + "reuseOnScaleIn", "false");

    private final Fields fields;
    private final ObjectNode node = Json.MAPPER.createObjectNode();

    private Declarations(Live live) {
        Fields.Builder kept = live.fields().toBuilder();
        BLOCK_DEFAULTS.forEach((field, value) -> {
            if (value.equals(live.fields().get(field))) {
                kept.remove(field);
            }
        });
        fields = kept.build();
    }

    static ObjectNode cluster(Live live) {
        Declarations cluster = new Declarations(live);
        cluster.put("cluster", live.id().name());
        cluster.copy(Field.VERSION, Field.AUTHENTICATION_MODE);
        cluster.put("logging", cluster.fields.family(Field.LOGGING).keySet());
        return cluster.node;
    }

    static ObjectNode nodegroup(Live live, String name, String clusterVersion) {
        Declarations group = new Declarations(live);
        Fields fields = group.fields;
        group.put("name", name);
        group.copy(Field.NODE_ROLE, Field.AMI_TYPE, Field.CAPACITY_TYPE);
        group.put(Field.SUBNETS, fields.list(Field.SUBNETS));
        group.put(Field.INSTANCE_TYPES, fields.list(Field.INSTANCE_TYPE_ORDER));
        ObjectNode template = Json.MAPPER.valueToTree(fields.family("launchTemplate."));
        if (template.isEmpty()) {
            group.put(Field.DISK_SIZE, fields.has(Field.DISK_SIZE) ? fields.number(Field.DISK_SIZE) : null);
            group.put("remoteAccess", remoteAccess(fields));
        } else {
            group.put("launchTemplate", template.has("name") ? template.without("id") : template);
        }
        if (!live.customAmi()) {
            group.copyUnless(Field.VERSION, clusterVersion);
            group.copy(Field.RELEASE);
        }
        group.put("scalingConfig", fields.block("scalingConfig.").without("desiredSize"));
        group.put("labels", fields.family(Field.LABELS));
        group.put("taints", each(fields.family(Field.TAINTS), Declarations::taint));
        group.put("updateConfig", fields.block(Field.UPDATE_CONFIG));
        group.put("nodeRepairConfig", ifEnabled(fields.block(Field.REPAIR_CONFIG)));
        group.put("warmPoolConfig", ifEnabled(fields.block(Field.WARM_POOL_CONFIG)));
        return group.tagged();
    }

    /** Values that cannot be parsed stay text, so that the spec's own check says what is wrong with them. */
    static ObjectNode addon(Live live) {
        Declarations addon = new Declarations(live);
        Fields fields = addon.fields;
        String values = fields.get(Field.CONFIGURATION_TEXT);
        addon.put("name", live.id().name());
        addon.copy(Field.VERSION, Field.SERVICE_ACCOUNT_ROLE);
        if (values != null) {
            addon.put(
                    "configurationValues",
                    SpecReader.values(values).map(Object.class::cast).orElse(values));
        }
        addon.put(
                "podIdentityAssociations",
                each(
                        fields.family(Field.POD_IDENTITIES),
                        (account, role) -> Map.of("serviceAccount", account, "roleArn", role)));
        if (fields.has(Field.NAMESPACE) && !fields.text(Field.NAMESPACE).equals("kube-system")) {
            addon.put("namespaceConfig", Map.of("namespace", fields.text(Field.NAMESPACE)));
        }
        return addon.tagged();
    }

    static ObjectNode accessEntry(Live live) {
        Declarations entry = new Declarations(live);
        String principal = live.id().name();
        entry.put("principalArn", principal);
        entry.copyUnless(Field.TYPE, "STANDARD");
        if (!entry.node.has(Field.TYPE)) {
            entry.copyUnless(
                    Field.USERNAME,
                    principal.replaceFirst(
                            ":iam::(\\d+):role/(?:.*/)?(.+)", ":sts::$1:assumed-role/$2/{{SessionName}}"));
            entry.put(Field.GROUPS, entry.fields.list(Field.GROUPS));
        }
        entry.put("accessPolicies", each(entry.fields.family(Field.POLICIES), Declarations::policy));
        return entry.tagged();
    }

    static ObjectNode podIdentity(Live live) {
        Declarations association = new Declarations(live);
        String[] parts = live.id().name().split("/", 2);
        association.put("namespace", parts[0]);
        association.put("serviceAccount", parts[1]);
        association.copy(Field.ROLE, Field.TARGET_ROLE);
        if (Boolean.parseBoolean(association.fields.get(Field.NO_SESSION_TAGS))) {
            association.put(Field.NO_SESSION_TAGS, true);
        }
        return association.tagged();
    }

    private static @Nullable Object remoteAccess(Fields fields) {
        if (!fields.has(Field.SSH_KEY)) {
            return null;
        }
        List<String> sources = fields.list(Field.SSH_SOURCES);
        return new NodegroupSpec.RemoteAccess(fields.get(Field.SSH_KEY), sources.isEmpty() ? null : sources);
    }

    private static Object taint(String identity, String value) {
        int colon = identity.lastIndexOf(':');
        return new NodegroupSpec.Taint(
                identity.substring(0, colon), value.isEmpty() ? null : value, identity.substring(colon + 1));
    }

    private static Object policy(String arn, String scope) {
        String[] parts = scope.split(":", 2);
        return new AccessEntrySpec.AccessPolicy(
                arn, new AccessEntrySpec.Scope(parts[0], parts.length == 1 ? null : List.of(parts[1].split(","))));
    }

    private static @Nullable ObjectNode ifEnabled(ObjectNode block) {
        return block.path("enabled").asBoolean() ? block : null;
    }

    private static List<Object> each(Map<String, String> family, BiFunction<String, String, Object> item) {
        return family.entrySet().stream()
                .map(member -> item.apply(member.getKey(), member.getValue()))
                .toList();
    }

    private ObjectNode tagged() {
        Map<String, String> tags = fields.family(Field.TAGS);
        tags.keySet()
                .removeIf(key -> key.equals(Field.OWNER_TAG_KEY)
                        || key.equals(Spec.NAME_TAG_KEY)
                        || BOOKKEEPING_TAG.matcher(key).matches());
        put("tags", tags);
        return node;
    }

    private void copy(String... keys) {
        Stream.of(keys).forEach(key -> put(key, fields.get(key)));
    }

    private void copyUnless(String key, String implied) {
        if (!implied.equals(fields.get(key))) {
            copy(key);
        }
    }

    /** Skips what is absent or empty. */
    private void put(String key, @Nullable Object value) {
        JsonNode tree = Json.MAPPER.valueToTree(value);
        if (value != null && (tree.isValueNode() || !tree.isEmpty())) {
            node.set(key, tree);
        }
    }
}
