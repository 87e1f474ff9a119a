package eksreconciler.run.calls;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.plan.Intent;
import eksreconciler.run.port.Eks;
import eksreconciler.spec.Json;
import eksreconciler.spec.read.SpecReader;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/** Tells whether an update in EKS can be the result of a call whose answer was lost. An update carries no token, but its parameters list what its request held. */
final class UpdateMatcher {
    /**
     * One type of parameter.
     *
     * @param path where a request holds the value
     * @param owner the part of a request without which EKS does not list it; empty if EKS may fill it in
     * @param required whether real updates show that EKS lists it whenever it is sent. Any other may be absent, as
     *     missing our own call is worse than waiting for someone else's
     */
    private record Parameter(
            String type, String path, String owner, boolean required, BiPredicate<JsonNode, String> same) {
        boolean agrees(JsonNode request, Map<String, String> listed) {
            JsonNode sent = request.at(path);
            String value = listed.getOrDefault(type, "");
            if (blank(value)) {
                return !required || blank(sent.isTextual() ? sent.asText() : sent.toString());
            }
            return sent.isMissingNode() ? !request.at(owner).isMissingNode() : same.test(sent, value);
        }
    }

    private static final List<Parameter> PARAMETERS = List.of(
            new Parameter("Version", "/version", "", true, UpdateMatcher::sameText),
            new Parameter("ReleaseVersion", "/releaseVersion", "", true, UpdateMatcher::sameText),
            new Parameter("LaunchTemplateVersion", "/launchTemplate/version", "", true, UpdateMatcher::sameText),
            new Parameter("AddonVersion", "/addonVersion", "", true, UpdateMatcher::sameText),
            new Parameter("ResolveConflicts", "/resolveConflicts", "", false, UpdateMatcher::sameText),
            exact("ServiceAccountRoleArn", "/serviceAccountRoleArn", UpdateMatcher::sameText),
            exact("ConfigurationValues", "/configurationValues", UpdateMatcher::sameValues),
            exact("LabelsToAdd", "/labels/addOrUpdateLabels", UpdateMatcher::sameItems),
            exact("LabelsToRemove", "/labels/removeLabels", UpdateMatcher::sameItems),
            exact("TaintsToAdd", "/taints/addOrUpdateTaints", UpdateMatcher::sameItems),
            exact("TaintsToRemove", "/taints/removeTaints", UpdateMatcher::sameItems),
            exact("ClusterLogging", "/logging", UpdateMatcher::sameLogging),
            inBlock("MinSize", "/scalingConfig", "minSize", true),
            inBlock("MaxSize", "/scalingConfig", "maxSize", true),
            inBlock("DesiredSize", "/scalingConfig", "desiredSize", true),
            inBlock("MaxUnavailable", "/updateConfig", "maxUnavailable", true),
            inBlock("MaxUnavailablePercentage", "/updateConfig", "maxUnavailablePercentage", false),
            inBlock("UpdateStrategy", "/updateConfig", "updateStrategy", false),
            inBlock("NodeRepairEnabled", "/nodeRepairConfig", "enabled", false),
            inBlock("WarmPoolEnabled", "/warmPoolConfig", "enabled", false),
            inBlock("WarmPoolMinSize", "/warmPoolConfig", "minSize", false),
            inBlock("WarmPoolMaxGroupPreparedCapacity", "/warmPoolConfig", "maxGroupPreparedCapacity", false),
            inBlock("WarmPoolState", "/warmPoolConfig", "poolState", false),
            inBlock("WarmPoolReuseOnScaleIn", "/warmPoolConfig", "reuseOnScaleIn", false),
            inBlock("AuthenticationMode", "/accessConfig", "authenticationMode", false),
            ofUnknownForm("NodeRepairConfig", "/nodeRepairConfig"),
            ofUnknownForm("PodIdentityAssociations", "/podIdentityAssociations"));

    /** By the one setting that the request holds. */
    private static final Map<String, String> CLUSTER_UPDATE_TYPES =
            Map.of("logging", "LoggingUpdate", "accessConfig", "AccessConfigUpdate");

    private UpdateMatcher() {}

    static boolean fits(Eks.Update update, Intent intent) {
        return update.type().equals(type(intent))
                && PARAMETERS.stream().allMatch(parameter -> parameter.agrees(intent.request(), update.parameters()));
    }

    private static String type(Intent intent) {
        return switch (intent.call()) {
            case UpdateNodegroupVersion, UpdateClusterVersion -> "VersionUpdate";
            case UpdateNodegroupConfig -> "ConfigUpdate";
            case UpdateAddon -> "AddonUpdate";
            case UpdateClusterConfig ->
                CLUSTER_UPDATE_TYPES.keySet().stream()
                        .filter(intent.request()::has)
                        .map(CLUSTER_UPDATE_TYPES::get)
                        .findFirst()
                        .orElseThrow();
            default -> throw new IllegalArgumentException("No type of update is known for " + intent.call());
        };
    }

    private static Parameter exact(String type, String path, BiPredicate<JsonNode, String> same) {
        return new Parameter(type, path, path, true, same);
    }

    /** EKS may fill in the rest of a block that was sent in part. */
    private static Parameter inBlock(String type, String block, String key, boolean required) {
        return new Parameter(type, block + "/" + key, block, required, UpdateMatcher::sameText);
    }

    private static Parameter ofUnknownForm(String type, String path) {
        return new Parameter(type, path, path, false, (sent, listed) -> true);
    }

    private static boolean blank(String value) {
        return value.strip().matches("|\\[]|\\{}|null");
    }

    private static boolean sameText(JsonNode sent, String listed) {
        return listed.replace("\"", "").equalsIgnoreCase(sent.asText());
    }

    private static boolean sameValues(JsonNode sent, String listed) {
        return SpecReader.values(sent.asText()).equals(SpecReader.values(listed));
    }

    private static boolean sameItems(JsonNode sent, String listed) {
        return json(listed)
                .map(items -> unordered(items).equals(unordered(sent)))
                .orElse(true);
    }

    private static boolean sameLogging(JsonNode sent, String listed) {
        return json(listed)
                .map(logging -> logTypes(logging).containsAll(logTypes(sent)))
                .orElse(true);
    }

    /** Such as "api=true", however the types are grouped. */
    private static Set<String> logTypes(JsonNode logging) {
        return logging.path("clusterLogging")
                .valueStream()
                .flatMap(setup -> setup.path("types")
                        .valueStream()
                        .map(type -> type.asText() + "=" + setup.path("enabled").asBoolean()))
                .collect(Collectors.toSet());
    }

    /** A taint's empty value equals none. */
    private static Object unordered(JsonNode node) {
        if (node.isObject()) {
            return node.propertyStream()
                    .filter(field -> !field.getValue().asText("").isEmpty())
                    .collect(Collectors.toMap(
                            Map.Entry::getKey, field -> field.getValue().asText()));
        }
        return node.isArray()
                ? node.valueStream().map(UpdateMatcher::unordered).collect(Collectors.toSet())
                : node.asText();
    }

    /** Empty if the text is not JSON. An unknown form neither confirms nor rules out a match. */
    private static Optional<JsonNode> json(String text) {
        try {
            return Optional.of(Json.MAPPER.readTree(text));
        } catch (JsonProcessingException e) {
            return Optional.empty();
        }
    }
}
