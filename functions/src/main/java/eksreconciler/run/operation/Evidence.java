package eksreconciler.run.operation;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.plan.Call;
import eksreconciler.plan.Intent;
import eksreconciler.run.port.Eks;
import java.util.Map;

/** Tells whether an update that appeared in EKS can be the one that a call in doubt started. */
final class Evidence {
    /** Where a request holds what each of an update's parameters repeats. */
    private static final Map<String, String> PARAMETERS = Map.of(
            "Version", "/version",
            "ReleaseVersion", "/releaseVersion",
            "LaunchTemplateVersion", "/launchTemplate/version",
            "AddonVersion", "/addonVersion",
            "MinSize", "/scalingConfig/minSize",
            "MaxSize", "/scalingConfig/maxSize",
            "DesiredSize", "/scalingConfig/desiredSize",
            "AuthenticationMode", "/accessConfig/authenticationMode");

    /** Parameters that an update has only if its request had the part. */
    private static final Map<String, String> PARTS = Map.of(
            "LabelsToAdd", "/labels/addOrUpdateLabels",
            "LabelsToRemove", "/labels/removeLabels",
            "TaintsToAdd", "/taints/addOrUpdateTaints",
            "TaintsToRemove", "/taints/removeTaints");

    private Evidence() {}

    /** An update carries no token, so the most that can be asked is that nothing in it contradicts the request. */
    static boolean fits(Eks.Update update, Intent intent) {
        return update.type().equals(type(intent))
                && update.parameters().entrySet().stream()
                        .allMatch(parameter -> agrees(parameter.getKey(), parameter.getValue(), intent));
    }

    private static boolean agrees(String parameter, String value, Intent intent) {
        if (PARTS.containsKey(parameter)) {
            JsonNode sent = intent.request().at(PARTS.get(parameter));
            return value.matches("|\\[]|\\{}|null")
                    || (!sent.isEmpty()
                            && (!sent.isObject()
                                    || sent.properties().stream()
                                            .allMatch(label -> value.contains(label.getKey())
                                                    && value.contains(
                                                            label.getValue().asText()))));
        }
        JsonNode sent = intent.request().at(PARAMETERS.getOrDefault(parameter, "/nothing"));
        boolean size = PARAMETERS.getOrDefault(parameter, "").startsWith("/scalingConfig");
        return (sent.isMissingNode() && (!size || intent.request().has("scalingConfig")))
                || value.replace("\"", "").equals(sent.asText());
    }

    private static String type(Intent intent) {
        if (intent.call() == Call.UpdateClusterConfig) {
            return intent.request().has("logging") ? "LoggingUpdate" : "AccessConfigUpdate";
        }
        if (intent.call() == Call.UpdateAddon) {
            return "AddonUpdate";
        }
        return intent.call() == Call.UpdateNodegroupConfig ? "ConfigUpdate" : "VersionUpdate";
    }
}
