package eksreconciler.simulation;

import eksreconciler.simulation.oracle.DesiredState;
import eksreconciler.simulator.Arns;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A random chain of specs, each a few edits away from the last. The pools are small, so that edits collide. */
final class Edits {
    static final String TEMPLATE = "workers";
    static final List<String> ROLES = List.of(Arns.role("one"), Arns.role("two"));
    static final List<String> CNI_VERSIONS = List.of("v1.19.2-eksbuild.1", "v1.19.5-eksbuild.1");
    /** Comes with the move to API, and is never edited, so that there is always an admin to declare. */
    static final String ADMIN = "access/" + ROLES.get(1);

    static final List<String> GROUPS = List.of("nodegroup/a", "nodegroup/b");
    static final List<String> RESOURCES = List.of(
            GROUPS.get(0),
            GROUPS.get(1),
            "addon/vpc-cni",
            "addon/coredns",
            "access/" + ROLES.get(0),
            "podidentity/data/loader");

    private final SeededRandom dice;
    private final NavigableMap<String, NavigableMap<String, String>> resources = new TreeMap<>();
    private final NavigableMap<String, String> cluster = new TreeMap<>();

    Edits(SeededRandom dice) {
        this.dice = dice;
        cluster.putAll(Map.of("version", "1.32", "authenticationMode", "API_AND_CONFIG_MAP"));
        resources.put(DesiredState.CLUSTER, cluster);
        add(RESOURCES.get(0));
        if (dice.chance(0.3)) {
            add(dice.pick(RESOURCES));
        }
        if (dice.chance(0.2)) {
            cluster.put("drift", "report");
        }
    }

    DesiredState next() {
        for (int edits = 1 + dice.below(2); edits > 0; edits--) {
            String resource = dice.pick(dice.chance(0.55) ? editable() : RESOURCES);
            NavigableMap<String, String> fields = resources.get(resource);
            if (fields == null) {
                add(resource);
            } else if (!resource.equals(DesiredState.CLUSTER)
                    && !groups().equals(List.of(resource))
                    && dice.chance(0.3)) {
                resources.remove(resource);
            } else {
                change(resource, fields);
            }
        }
        return current();
    }

    /** An edit that takes a person. If {@code rolls}, one that a disruption budget can block. */
    DesiredState nextRisky(boolean rolls) {
        String group = dice.pick(groups());
        NavigableMap<String, String> fields = Objects.requireNonNull(resources.get(group));
        switch (rolls ? 0 : dice.below(9)) {
            case 0 -> alter(fields, "template", "1", "2", "3");
            case 1, 2 -> alter(fields, "capacityType", "ON_DEMAND", "SPOT");
            case 3, 4 -> fields.putAll(Map.of("minSize", "1", "maxSize", dice.pick("2", "4")));
            case 5 -> alter(fields, "taints.batch:NO_EXECUTE", "x", "y");
            case 6 -> rename(group);
            case 7 -> moveToApi();
            default ->
                editable().stream()
                        .filter(resource -> resource.matches("access/.*|podidentity/.*|addon/vpc-cni"))
                        .forEach(resource -> change(resource, Objects.requireNonNull(resources.get(resource))));
        }
        return dice.chance(0.4) ? next() : current();
    }

    /** From now on specs have this roll window, and perhaps follow the newest AMI in it. */
    void keepToWindow(String start) {
        cluster.put(DesiredState.WINDOW, start);
        if (dice.chance(0.4)) {
            cluster.put("autoPatch", "true");
            groups().forEach(group ->
                    Objects.requireNonNull(resources.get(group)).put("releaseVersion", "latest"));
        }
    }

    void dropWindow() {
        cluster.remove(DesiredState.WINDOW);
        cluster.remove("autoPatch");
    }

    DesiredState current() {
        SortedMap<String, SortedMap<String, String>> copy = new TreeMap<>();
        resources.forEach((resource, fields) -> copy.put(resource, new TreeMap<>(fields)));
        return new DesiredState(copy);
    }

    private List<String> editable() {
        return resources.keySet().stream()
                .filter(resource -> !resource.equals(ADMIN))
                .toList();
    }

    private List<String> groups() {
        return GROUPS.stream().filter(resources::containsKey).toList();
    }

    /** Beside another group, there is no name to spare, and it is only dropped. */
    private void rename(String group) {
        resources.putIfAbsent(GROUPS.get(1 - GROUPS.indexOf(group)), resources.remove(group));
    }

    private void moveToApi() {
        cluster.put("authenticationMode", "API");
        resources.put(ADMIN, new TreeMap<>(Map.of("policies.AmazonEKSClusterAdminPolicy", "cluster")));
    }

    private void add(String resource) {
        NavigableMap<String, String> fields = new TreeMap<>(
                switch (DesiredState.kind(resource)) {
                    case "nodegroup" ->
                        Map.of("template", "1", "capacityType", "ON_DEMAND", "minSize", "1", "maxSize", "20");
                    case "podidentity" -> Map.of("roleArn", dice.pick(ROLES));
                    case "access" -> Map.of("group", "viewers");
                    default -> Map.<String, String>of();
                });
        resources.put(resource, fields);
        change(resource, fields);
    }

    private void change(String resource, NavigableMap<String, String> fields) {
        if (resource.equals(DesiredState.CLUSTER)) {
            if (dice.chance(0.3)) {
                cluster.put("version", "1.32".equals(cluster.get("version")) && dice.chance(0.8) ? "1.33" : "1.34");
            } else if (dice.chance(0.15)) {
                moveToApi();
            } else {
                cluster.put("logging", dice.pick("", "api", "api,audit"));
            }
        } else if (dice.chance(0.2)) {
            toggle(fields, "tags." + dice.pick("cost", "team"), "x", "y");
        } else if (DesiredState.kind(resource).equals("nodegroup")) {
            changeGroup(resource, fields);
        } else if (DesiredState.kind(resource).equals("podidentity")) {
            fields.put("roleArn", dice.pick(ROLES));
        } else if (DesiredState.kind(resource).equals("access") && dice.chance(0.3)) {
            fields.put("group", dice.pick("viewers", "editors"));
        } else if (DesiredState.kind(resource).equals("access")) {
            toggle(
                    fields,
                    "policies." + dice.pick("AmazonEKSViewPolicy", "AmazonEKSEditPolicy"),
                    "cluster",
                    "namespace");
        } else if (resource.equals("addon/coredns")) {
            fields.put("configuration", "{\"replicaCount\":" + (2 + dice.below(3)) + "}");
            if (dice.chance(0.3)) {
                fields.put("preserve", "false");
            }
        } else if (dice.chance(0.5)) {
            alter(fields, "role", ROLES.get(0), ROLES.get(1));
        } else {
            fields.put("addonVersion", dice.pick(CNI_VERSIONS));
        }
    }

    private void changeGroup(String group, NavigableMap<String, String> fields) {
        switch (dice.below(10)) {
            case 0, 1, 2 -> fields.put("template", dice.pick("1", "2", "3"));
            case 3 -> fields.put("capacityType", dice.pick("ON_DEMAND", "SPOT"));
            case 4 -> fields.putAll(Map.of("minSize", dice.pick("1", "2"), "maxSize", dice.pick("2", "6", "40")));
            case 5 -> toggle(fields, "taints.batch:" + dice.pick("NO_SCHEDULE", "NO_EXECUTE"), "x", "y");
            case 6 -> rename(group);
            case 7 -> toggle(fields, "releaseVersion", "latest");
            default -> toggle(fields, "labels." + dice.pick("tier", "team"), "x", "y");
        }
    }

    private void alter(Map<String, String> fields, String field, String... values) {
        fields.put(
                field,
                dice.pick(Stream.of(values)
                        .filter(value -> !value.equals(fields.get(field)))
                        .toList()));
    }

    private void toggle(Map<String, String> fields, String field, String... values) {
        if (fields.containsKey(field) && dice.chance(0.5)) {
            fields.remove(field);
        } else {
            fields.put(field, dice.pick(values));
        }
    }
}
