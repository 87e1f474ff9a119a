package eksreconciler.simulation.oracle;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.simulator.account.MemoryAccount;
import eksreconciler.spec.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.util.Collections;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A spec in the simulation's own flat form, which shares no code with the planner's: fields by {@code KIND/NAME}. */
public record DesiredState(SortedMap<String, SortedMap<String, String>> resources) {
    public static final String NAME = "prod";
    public static final String CLUSTER = "cluster/" + NAME;

    public static final String POLICY_ARN = "arn:aws:eks::aws:cluster-access-policy/";
    /** A field of the cluster: when the roll window opens each day, in UTC. It lasts an hour. */
    public static final String WINDOW = "rollWindow";

    /** Keys of a spec that say how to work, and are no value in EKS. */
    private static final Set<String> SETTINGS = Set.of(WINDOW, "autoPatch", "drift", "releaseVersion", "preserve");

    public static String kind(String resource) {
        return resource.substring(0, resource.indexOf('/'));
    }

    public static String name(String resource) {
        return resource.substring(resource.indexOf('/') + 1);
    }

    /** What EKS is to hold. */
    public SortedMap<String, String> fields(String resource) {
        SortedMap<String, String> fields = new TreeMap<>(declared(resource));
        fields.keySet().removeAll(SETTINGS);
        return fields;
    }

    public boolean followsLatest(String group) {
        return declared(group).containsKey("releaseVersion");
    }

    boolean patches() {
        return declared(CLUSTER).containsKey("autoPatch");
    }

    /** The first moment from {@code time} on at which the roll window is open. */
    public Instant opening(Instant time) {
        String start = declared(CLUSTER).get(WINDOW);
        if (start == null) {
            return time;
        }
        long day = Duration.ofDays(1).toMillis();
        long open = Math.floorMod(time.toEpochMilli() - LocalTime.parse(start).toSecondOfDay() * 1000L, day);
        return open < Duration.ofHours(1).toMillis() ? time : time.plusMillis(day - open);
    }

    boolean allowsDisruption(ReadInterval span) {
        return !opening(span.from()).isAfter(span.to());
    }

    private SortedMap<String, String> declared(String resource) {
        return resources.getOrDefault(resource, Collections.emptySortedMap());
    }

    /** For a trace: each resource that differs from the earlier spec's, on a line of its own. */
    public String since(DesiredState earlier) {
        String edits = Stream.concat(earlier.resources.keySet().stream(), resources.keySet().stream())
                .distinct()
                .filter(resource -> !Objects.equals(resources.get(resource), earlier.resources.get(resource)))
                .map(resource ->
                        "\n           " + resource + " " + Objects.toString(resources.get(resource), "dropped"))
                .collect(Collectors.joining());
        return edits.isEmpty() ? "the same spec" : "a spec with these edits:" + edits;
    }

    /** As a person would write it. */
    public ObjectNode spec() {
        ObjectNode spec = Json.MAPPER.createObjectNode().put("cluster", NAME);
        resources.forEach((resource, fields) -> {
            ObjectNode node = declare(spec, resource);
            fields.forEach((field, value) -> set(node, field, value));
        });
        return spec;
    }

    private static ObjectNode declare(ObjectNode spec, String resource) {
        if (resource.equals(CLUSTER)) {
            return spec;
        }
        String name = name(resource);
        ObjectNode node = switch (kind(resource)) {
            case "nodegroup" -> {
                ObjectNode group = spec.withArrayProperty("nodegroups")
                        .addObject()
                        .put("name", name)
                        .put("nodeRole", MemoryAccount.NODE_ROLE);
                MemoryAccount.SUBNETS.forEach(group.putArray("subnets")::add);
                group.putObject("labels");
                group.putArray("taints");
                yield group;
            }
            case "addon" ->
                spec.withArrayProperty("addons").addObject().put("name", name).put("version", "default");
            case "access" -> {
                ObjectNode entry =
                        spec.withArrayProperty("accessEntries").addObject().put("principalArn", name);
                entry.putArray("accessPolicies");
                yield entry;
            }
            default ->
                spec.withArrayProperty("podIdentityAssociations")
                        .addObject()
                        .put("namespace", kind(name))
                        .put("serviceAccount", name(name));
        };
        node.putObject("tags");
        return node;
    }

    private static void set(ObjectNode node, String field, String value) {
        String[] parts = field.split("[.:]", -1);
        switch (parts[0]) {
            case "tags", "labels" -> node.withObjectProperty(parts[0]).put(parts[1], value);
            case "taints" ->
                node.withArrayProperty("taints")
                        .addObject()
                        .put("key", parts[1])
                        .put("effect", parts[2])
                        .put("value", value);
            case "policies" -> {
                ObjectNode scope = node.withArrayProperty("accessPolicies")
                        .addObject()
                        .put("policyArn", POLICY_ARN + parts[1])
                        .putObject("accessScope")
                        .put("type", value);
                if (value.equals("namespace")) {
                    scope.putArray("namespaces").add("data");
                }
            }
            case "logging" ->
                Pattern.compile(",")
                        .splitAsStream(value)
                        .filter(type -> !type.isEmpty())
                        .forEach(node.putArray("logging")::add);
            case "minSize", "maxSize" ->
                node.withObjectProperty("scalingConfig").put(field, Integer.parseInt(value));
            case "template" ->
                node.putObject("launchTemplate").put("name", "workers").put("version", value);
            case WINDOW ->
                node.withObjectProperty("policy")
                        .putObject(WINDOW)
                        .put("start", value)
                        .put("hours", 1);
            case "autoPatch" -> node.withObjectProperty("policy").put(field, true);
            case "drift" -> node.withObjectProperty("policy").put(field, value);
            case "preserve" -> node.put(field, false);
            case "role" -> node.put("serviceAccountRoleArn", value);
            case "group" -> node.putArray("kubernetesGroups").add(value);
            case "configuration" -> node.put("configurationValues", value);
            case "addonVersion" -> node.put("version", value);
            default -> node.put(field, value);
        }
    }
}
