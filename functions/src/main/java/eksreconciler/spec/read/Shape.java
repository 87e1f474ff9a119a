package eksreconciler.spec.read;

import eksreconciler.spec.Finding;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A spec's tree after it has been checked against the schema.
 *
 *
 * @param tree what is left without the faulty values, so that the rules can still look at the rest
 *
 * @param sound whether nothing had to be left out
 */
record Shape(Source tree, boolean sound, List<Finding> findings) {
    static Shape of(Source written) {
        List<PathFinding> problems = new ArrayList<>();
        Source normal = new Normalizer(problems).normalize(written, SpecSchema.ROOT, List.of());
        Source tree = normal.isAbsent() ? Source.map(written.line(), Map.of()) : normal;
        List<PathFinding> refused = SpecSchema.VALIDATOR.check(tree.json());
        problems.addAll(refused);

        // One finding for each value: the first error, or else the warning.
        Map<List<String>, PathFinding> byPath = new LinkedHashMap<>();
        problems.forEach(
                problem -> byPath.merge(problem.path(), problem, (first, next) -> first.blocks() ? first : next));
        List<Finding> findings =
                byPath.values().stream().map(new FindingLocator(tree)::describe).toList();

        if (refused.size() > Limits.SCHEMA_PROBLEMS / 2) {
            // Little of such a file would be left for the rules.
            return new Shape(Source.ABSENT, false, findings);
        }
        Set<List<String>> faulty = faulty(problems);
        boolean sound = faulty.isEmpty();
        while (!faulty.isEmpty() && !tree.isAbsent()) {
            tree = without(tree, List.of(), faulty);
            List<PathFinding> left = tree.isAbsent() ? List.of() : SpecSchema.VALIDATOR.check(tree.json());
            faulty = faulty(left);
            // A map that has lost a required key goes too.
            left.stream()
                    .filter(problem -> problem.code().equals("MISSING_KEY"))
                    .map(problem -> problem.path().subList(0, problem.path().size() - 1))
                    .forEach(faulty::add);
        }
        return new Shape(tree, sound, findings);
    }

    private static Set<List<String>> faulty(List<PathFinding> problems) {
        return problems.stream()
                .filter(PathFinding::blocks)
                .map(PathFinding::path)
                .collect(Collectors.toCollection(HashSet::new));
    }

    private static Source without(Source node, List<String> path, Set<List<String>> faulty) {
        if (faulty.contains(path)) {
            return Source.ABSENT;
        }
        if (node.isList()) {
            return Source.list(
                    node.line(),
                    IntStream.range(0, node.items().size())
                            .mapToObj(i -> without(node.items().get(i), PathFinding.below(path, i), faulty))
                            .toList());
        }
        Map<String, Source> fields = new LinkedHashMap<>();
        node.fields().forEach((key, value) -> fields.put(key, without(value, PathFinding.below(path, key), faulty)));
        return node.isMap() ? Source.map(node.line(), fields) : node;
    }
}
