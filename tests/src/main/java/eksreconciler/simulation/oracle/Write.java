package eksreconciler.simulation.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.simulator.Arns;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A call of ours that changed EKS.
 *
 * @param subject the resource just before the call, or just after one that made it
 * @param planned the reads that it rests on
 * @param requests those in force when it was sent
 */
record Write(
        String token,
        String operation,
        JsonNode request,
        ResourceSnapshot subject,
        Instant landedAt,
        ReadInterval planned,
        List<Requests.Accepted> requests) {
    private static final Map<String, String> FIELDS = Map.of(
            "/launchTemplate/version", "template",
            "/version", "version",
            "/releaseVersion", "release",
            "/accessConfig/authenticationMode", "authenticationMode",
            "/scalingConfig/minSize", "minSize",
            "/scalingConfig/maxSize", "maxSize",
            "/scalingConfig/desiredSize", "desiredSize",
            "/addonVersion", "addonVersion",
            "/serviceAccountRoleArn", "role",
            "/roleArn", "roleArn");

    String resource() {
        return subject.resource();
    }

    String declaredAs() {
        return ResourceSnapshot.declaredAs(resource());
    }

    DesiredState desired() {
        return requests.get(0).desired();
    }

    boolean rolls() {
        return operation.equals("UpdateNodegroupVersion");
    }

    boolean creates() {
        return operation.startsWith("Create");
    }

    /** What it sets, of the fields whose change can disturb workloads or grant access. Empty text is absence. */
    Map<String, String> targets() {
        if (creates() || operation.startsWith("Delete")) {
            return Map.of(ResourceSnapshot.EXISTS, creates() ? "yes" : "");
        }
        Map<String, String> targets = new TreeMap<>();
        FIELDS.forEach((path, field) -> {
            if (request.at(path).isValueNode()) {
                targets.put(field, request.at(path).asText());
            }
        });
        request.path("taints").properties().forEach(part -> {
            for (JsonNode taint : part.getValue()) {
                if (taint.path("effect").asText().equals("NO_EXECUTE")) {
                    targets.put(
                            "taints." + taint.path("key").asText() + ":NO_EXECUTE",
                            part.getKey().equals("removeTaints")
                                    ? ""
                                    : taint.path("value").asText());
                }
            }
        });
        if (request.has("policyArn")) {
            targets.put(
                    "policies." + Arns.lastSegment(request.path("policyArn").asText()),
                    request.at("/accessScope/type").asText());
        }
        if (operation.equals("UpdateAccessEntry")) {
            targets.put("group", request.at("/kubernetesGroups/0").asText());
        }
        return targets;
    }

    /** The value that it gives a field, if it gives one. A create gives every field its first. */
    Optional<String> sets(String field) {
        return creates() && !field.equals(ResourceSnapshot.EXISTS)
                ? Optional.of(subject.value(field))
                : Optional.ofNullable(targets().get(field));
    }

    /** How many nodes it takes from a group in this state. */
    int removes(ResourceSnapshot group) {
        int nodes = group.number("desiredSize");
        JsonNode sizes = request.path("scalingConfig");
        return creates()
                ? 0
                : Math.max(
                        0,
                        nodes
                                - Math.min(
                                        sizes.path("desiredSize").asInt(nodes),
                                        sizes.path("maxSize").asInt(nodes)));
    }

    @Override
    public String toString() {
        return operation + " of " + resource();
    }
}
