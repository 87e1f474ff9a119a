package eksreconciler.spec.rules;

import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** {@code rollAfter} must name declared groups, and let each of them roll in the end. */
final class RollOrderRules {
    static final String UNKNOWN = "UNKNOWN_NODEGROUP";
    private static final int MOST_SUGGESTIONS = 50;

    private RollOrderRules() {}

    static void check(List<NodegroupSpec> groups, SpecRules.Speller speller, List<Finding> findings) {
        Map<String, List<String>> after = new LinkedHashMap<>();
        groups.forEach(group -> after.put(group.name(), Json.listOrEmpty(group.rollAfter())));
        int unknown = 0;
        for (NodegroupSpec group : groups) {
            for (String name : Json.listOrEmpty(group.rollAfter())) {
                if (!after.containsKey(name)) {
                    // Each suggestion compares with every group, which would be quadratic in a huge spec.
                    Optional<String> meant =
                            unknown++ < MOST_SUGGESTIONS ? speller.closest(name, after.keySet()) : Optional.empty();
                    new RuleFindings(group.id(), findings)
                            .error(
                                    UNKNOWN,
                                    "rollAfter." + name,
                                    "rollAfter names " + Quoted.of(name) + ", which is not a node group of this spec.",
                                    meant.map(match -> "Did you mean " + Quoted.of(match) + "?")
                                            .orElse("Declare that group, or remove the name."));
                }
            }
        }
        Set<String> seen = new HashSet<>();
        after.keySet().forEach(start -> findCycles(start, after, seen, findings));
    }

    /** Depth first, without recursion, as a chain may be thousands of groups long. */
    private static void findCycles(
            String start, Map<String, List<String>> after, Set<String> seen, List<Finding> findings) {
        List<String> trail = new ArrayList<>();
        Set<String> onTrail = new HashSet<>();
        Deque<Iterator<String>> pending =
                new ArrayDeque<>(List.of(List.of(start).iterator()));
        boolean reported = false;
        while (!pending.isEmpty()) {
            if (!pending.element().hasNext()) {
                pending.pop();
                if (!trail.isEmpty()) {
                    onTrail.remove(trail.remove(trail.size() - 1));
                }
                continue;
            }
            String next = pending.element().next();
            if (seen.add(next)) {
                trail.add(next);
                onTrail.add(next);
                pending.push(after.getOrDefault(next, List.of()).iterator());
            } else if (onTrail.contains(next) && !reported) {
                reported = true;
                String cycle =
                        String.join(" after ", trail.subList(trail.indexOf(next), trail.size())) + " after " + next;
                new RuleFindings(new ResourceId(ResourceKind.NODEGROUP, next), findings)
                        .error(
                                "ROLL_CYCLE",
                                "rollAfter",
                                "rollAfter goes round in a circle, so no roll could start: " + Quoted.escape(cycle)
                                        + ".",
                                "Remove one of these links.");
            }
        }
    }
}
