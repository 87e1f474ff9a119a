package eksreconciler.simulator.eks;

import static eksreconciler.simulator.eks.Refusals.require;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import eksreconciler.simulator.Quirk;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import software.amazon.awssdk.services.eks.model.AddonPodIdentityAssociations;
import software.amazon.awssdk.services.eks.model.PodIdentityAssociation;

/** What EKS checks in an add-on's settings, at creation and on update alike. */
record AddonRules(Cloud cloud, AddonProduct product) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Map<String, Schema> SCHEMAS = new ConcurrentHashMap<>();

    /** The version asked for, or else the default. */
    String version(ClusterState cluster, @Nullable String version) {
        if (version == null) {
            return product.defaultVersion(cluster.version())
                    .orElseThrow(() -> Refusals.invalidParameter("Addon " + product.name()
                            + " specified is not supported in " + cluster.version() + " kubernetes version"));
        }
        require(product.versionsFor(cluster.version()).contains(version), "Addon version specified is not supported");
        return version;
    }

    void role(@Nullable String roleArn) {
        if (roleArn != null) {
            require(
                    roleArn.startsWith("arn:") && roleArn.length() <= 255,
                    "serviceAccountRoleArn must be the ARN of an IAM role, 1 to 255 characters long");
            require(cloud.seesRole(roleArn), "Role provided in the request does not exist");
        }
    }

    /** Returns the values as they read back. None at all must fit the schema too, which may require some. */
    @Nullable
    String configuration(@Nullable String values) {
        String given = (values == null || values.isBlank()) ? null : values;
        Schema schema = SCHEMAS.computeIfAbsent(
                product.schema(),
                text -> SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_6)
                        .getSchema(text));
        List<?> errors = schema.validate(given == null ? JSON.createObjectNode() : parse(given));
        require(
                errors.isEmpty(),
                "ConfigurationValue provided in request is not supported: Json schema validation failed with error: "
                        + errors);
        return (given != null && cloud.has(Quirk.CONFIGURATION_ECHO_TRIMMED)) ? given.strip() : given;
    }

    void podIdentities(ClusterState cluster, @Nullable String ownerArn, List<AddonPodIdentityAssociations> wanted) {
        for (AddonPodIdentityAssociations each : wanted) {
            require(
                    product.serviceAccount() != null,
                    "Pod Identity feature is not supported for addon " + product.name());
            require(
                    Objects.equals(each.serviceAccount(), product.serviceAccount()),
                    "Service account " + each.serviceAccount()
                            + " in pod identity configuration is not supported for addon " + product.name());
            require(
                    each.roleArn() != null && cloud.seesRole(each.roleArn()),
                    "Role provided in the request does not exist");
            Optional<PodIdentityAssociation> existing =
                    PodIdentities.find(cluster, product.namespace(), each.serviceAccount());
            if (existing.isPresent()
                    && (ownerArn == null || !ownerArn.equals(existing.get().ownerArn()))) {
                throw Refusals.inUse(
                        "Association already exists: " + existing.get().associationId());
            }
        }
    }

    static boolean requiresValues(String schema) {
        JsonNode root = parse(schema);
        String reference = root.path("$ref").asText();
        return !(reference.startsWith("#/") ? root.at(reference.substring(1)) : root)
                .path("required")
                .isEmpty();
    }

    private static JsonNode parse(String values) {
        try {
            return values.stripLeading().startsWith("{\"")
                    ? JSON.readTree(values)
                    : JSON.valueToTree(new Load(LoadSettings.builder().build()).loadFromString(values));
        } catch (JsonProcessingException | YamlEngineException | IllegalArgumentException e) {
            throw Refusals.invalidParameter(
                    "ConfigurationValue provided in request is not in valid JSON or YAML format");
        }
    }
}
