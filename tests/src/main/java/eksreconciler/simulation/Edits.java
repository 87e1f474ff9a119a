package eksreconciler.simulation;

import eksreconciler.simulation.oracle.Wish;
import eksreconciler.simulator.Arns;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;

/** A random chain of specs, each a few edits away from the last. The pools are small, so that edits collide. */
final class Edits {
    static final String TEMPLATE = "workers";
    static final List<String> ROLES = List.of(Arns.role("one"), Arns.role("two"));
    static final List<String> RESOURCES = List.of(
            "nodegroup/a",
            "nodegroup/b",
            "addon/vpc-cni",
            "addon/coredns",
            "access/" + ROLES.get(0),
            "podidentity/data/loader");

    private final Dice dice;
    private final SortedMap<String, NavigableMap<String, String>> resources = new TreeMap<>();
    private final NavigableMap<String, String> cluster = new TreeMap<>();

    Edits(Dice dice) {
        this.dice = dice;
        cluster.putAll(Map.of("version", "1.32", "authenticationMode", "API_AND_CONFIG_MAP"));
        resources.put(Wish.CLUSTER, cluster);
        add(RESOURCES.get(0));
    }

    Wish next() {
        for (int edits = 1 + dice.below(2); edits > 0; edits--) {
            String resource = dice.pick(dice.chance(0.55) ? resources.keySet() : RESOURCES);
            NavigableMap<String, String> fields = resources.get(resource);
            if (fields == null) {
                add(resource);
            } else if (!resource.equals(Wish.CLUSTER) && !resource.equals(RESOURCES.get(0)) && dice.chance(0.3)) {
                resources.remove(resource);
            } else {
                change(resource, fields);
            }
        }
        return current();
    }

    Wish current() {
        SortedMap<String, SortedMap<String, String>> copy = new TreeMap<>();
        resources.forEach((resource, fields) -> copy.put(resource, new TreeMap<>(fields)));
        return new Wish(copy);
    }

    private void add(String resource) {
        NavigableMap<String, String> fields = new TreeMap<>(
                switch (Wish.kind(resource)) {
                    case "nodegroup" ->
                        Map.of("template", "1", "capacityType", "ON_DEMAND", "minSize", "1", "maxSize", "4");
                    case "podidentity" -> Map.of("roleArn", dice.pick(ROLES));
                    case "access" -> Map.of("group", "viewers");
                    default -> Map.<String, String>of();
                });
        resources.put(resource, fields);
        change(resource, fields);
    }

    private void change(String resource, NavigableMap<String, String> fields) {
        if (resource.equals(Wish.CLUSTER)) {
            if (dice.chance(0.3)) {
                cluster.put("version", "1.32".equals(cluster.get("version")) && dice.chance(0.8) ? "1.33" : "1.34");
            } else {
                cluster.put("logging", dice.pick("", "api", "api,audit"));
            }
        } else if (dice.chance(0.2)) {
            toggle(fields, "tags." + dice.pick("cost", "team"), "x", "y");
        } else if (Wish.kind(resource).equals("nodegroup")) {
            changeGroup(fields);
        } else if (Wish.kind(resource).equals("podidentity")) {
            fields.put("roleArn", dice.pick(ROLES));
        } else if (Wish.kind(resource).equals("access") && dice.chance(0.3)) {
            fields.put("group", dice.pick("viewers", "editors"));
        } else if (Wish.kind(resource).equals("access")) {
            toggle(
                    fields,
                    "policies." + dice.pick("AmazonEKSViewPolicy", "AmazonEKSEditPolicy"),
                    "cluster",
                    "namespace");
        } else if (resource.equals("addon/coredns")) {
            fields.put("configuration", "{\"replicaCount\":" + (2 + dice.below(3)) + "}");
        } else {
            fields.put("addonVersion", dice.pick("v1.19.2-eksbuild.1", "v1.19.5-eksbuild.1"));
        }
    }

    private void changeGroup(NavigableMap<String, String> fields) {
        switch (dice.below(8)) {
            case 0, 1, 2 -> fields.put("template", dice.pick("1", "2", "3"));
            case 3 -> fields.put("capacityType", dice.pick("ON_DEMAND", "SPOT"));
            case 4 -> fields.putAll(Map.of("minSize", dice.pick("1", "2"), "maxSize", dice.pick("2", "4", "6")));
            case 5 -> toggle(fields, "taints.batch:" + dice.pick("NO_SCHEDULE", "NO_EXECUTE"), "x", "y");
            default -> toggle(fields, "labels." + dice.pick("tier", "team"), "x", "y");
        }
    }

    private void toggle(Map<String, String> fields, String field, String... values) {
        if (fields.containsKey(field) && dice.chance(0.5)) {
            fields.remove(field);
        } else {
            fields.put(field, dice.pick(values));
        }
    }
}
