package eksreconciler.spec.read;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Merges {@code nodegroupDefaults} into each node group. */
final class Defaults {
    /** Two ways to say one thing: a group that uses either inherits neither. */
    private static final List<Set<String>> ALTERNATIVES = List.of(
            Set.of("id", "name"),
            Set.of("maxUnavailable", "maxUnavailablePercentage"),
            Set.of("maxUnhealthyNodeThresholdCount", "maxUnhealthyNodeThresholdPercentage"),
            Set.of("maxParallelNodesRepairedCount", "maxParallelNodesRepairedPercentage"));

    private static final Set<String> FREE_MAPS = Set.of("labels", "tags");
    static final String MERGED = " with nodegroupDefaults merged in";

    private Defaults() {}

    static Source apply(Source spec) throws Unreadable {
        List<Source> groups = new ArrayList<>();
        long size = 0;
        for (Source group : spec.get("nodegroups").items()) {
            Source merged = merge(
                    forGroup(spec.get("nodegroupDefaults"), group.get("name").text()), group, false);
            size += merged.size();
            Limits.checkSpec(size, MERGED);
            groups.add(merged);
        }
        return spec.with("nodegroups", Source.list(spec.get("nodegroups").line(), groups));
    }

    /** With {@code rollAfter: [canary]} among the defaults, the canary does not wait for itself. */
    private static Source forGroup(Source defaults, String name) {
        Source after = defaults.get("rollAfter");
        List<Source> others =
                after.items().stream().filter(item -> !item.text().equals(name)).toList();
        return others.size() == after.items().size()
                ? defaults
                : defaults.with("rollAfter", Source.list(after.line(), others));
    }

    private static Source merge(Source defaults, Source own, boolean freeKeys) {
        Map<String, Source> fields = new LinkedHashMap<>(defaults.fields());
        if (!freeKeys) {
            ALTERNATIVES.stream()
                    .filter(keys -> !Collections.disjoint(keys, own.fields().keySet()))
                    .forEach(fields.keySet()::removeAll);
        }
        own.fields()
                .forEach((key, value) -> fields.put(
                        key,
                        value.fields().isEmpty() ? value : merge(defaults.get(key), value, FREE_MAPS.contains(key))));
        // Empty labels mean "remove ours", and are kept. An empty block, such as a launch template, counts as omitted.
        fields.entrySet()
                .removeIf(field -> field.getValue().isMap()
                        && field.getValue().fields().isEmpty()
                        && !FREE_MAPS.contains(field.getKey()));
        return Source.map(own.line(), fields);
    }
}
