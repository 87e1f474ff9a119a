package eksreconciler.spec.read;

import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Translates between places in a spec's tree and the resources and fields that findings name. */
final class FindingLocator {
    /** Keys by which a field may name a list's item, besides its index. */
    private static final List<String> ITEM_NAMES = List.of("key", "policyArn", "serviceAccount");

    private final Source root;
    private final Map<ResourceId, Source> resources = new HashMap<>();

    FindingLocator(Source root) {
        this.root = root;
        root.fields()
                .forEach((key, list) ->
                        list.items().forEach(item -> id(key, item).ifPresent(id -> resources.put(id, item))));
        cluster().ifPresent(id -> resources.put(id, root));
    }

    Finding describe(PathFinding problem) {
        List<String> path = problem.path();
        Optional<ResourceId> member =
                path.size() < 2 ? Optional.empty() : id(path.get(0), child(root.get(path.get(0)), path.get(1)));
        List<String> field = member.isPresent() ? path.subList(2, path.size()) : path;
        Source node = root;
        int line = root.line();
        for (String step : path) {
            node = child(node, step);
            line = node.line() > 0 ? node.line() : line;
        }
        return new Finding(
                problem.severity(),
                problem.code(),
                member.or(this::cluster).orElse(null),
                problem.message(),
                problem.fix(),
                null,
                field.isEmpty() ? null : String.join(".", field),
                line > 0 ? line : null);
    }

    Finding locate(Finding finding) {
        ResourceId resource = finding.resource();
        String field = finding.field();
        Source start = resource == null ? root : resources.get(resource);
        if (finding.line() != null || start == null || (resource == null && field == null)) {
            return finding;
        }
        boolean wholeCluster = field == null && resource != null && resource.is(ResourceKind.CLUSTER);
        String key =
                wholeCluster ? "cluster" : Objects.requireNonNullElse(field, "").replaceAll("\\[(\\d+)]", ".$1");
        int line = nearest(start, key).line();
        return line > 0 ? finding.onLine(line) : finding;
    }

    /** Whether the finding is about a value that its node group took from {@code nodegroupDefaults}. */
    @SuppressWarnings("ReferenceEquality") // Merging shares the node, and a group may have an equal value of its own.
    boolean isInherited(Finding finding) {
        Source resource = resources.get(finding.resource());
        String field = finding.field();
        return resource != null
                && field != null
                && nearest(resource, field) == nearest(root.get("nodegroupDefaults"), field);
    }

    /** Keys may hold dots themselves, so the longest key that fits is taken. A known line is never given up. */
    private static Source nearest(Source node, String field) {
        for (int end = field.length(); end > 0; end = field.lastIndexOf('.', end - 1)) {
            Source child = named(node, field.substring(0, end));
            if (!child.isAbsent() && (child.line() > 0 || node.line() == 0)) {
                return nearest(child, field.substring(Math.min(end + 1, field.length())));
            }
        }
        return node;
    }

    private static Source named(Source node, String name) {
        Source child = child(node, name);
        return !child.isAbsent()
                ? child
                : node.items().stream()
                        .filter(item -> item.text().equals(name)
                                || ITEM_NAMES.stream()
                                        .anyMatch(key -> item.get(key).text().equals(name)))
                        .findFirst()
                        .orElse(Source.ABSENT);
    }

    private static Source child(Source node, String step) {
        boolean index = node.isList()
                && step.matches("\\d{1,9}")
                && Integer.parseInt(step) < node.items().size();
        return index ? node.items().get(Integer.parseInt(step)) : node.get(step);
    }

    private Optional<ResourceId> cluster() {
        return id(ResourceKind.CLUSTER, root.get("cluster").text());
    }

    private static Optional<ResourceId> id(String list, Source item) {
        return switch (list) {
            case "nodegroups" -> id(ResourceKind.NODEGROUP, item.get("name").text());
            case "addons" -> id(ResourceKind.ADDON, item.get("name").text());
            case "accessEntries" ->
                id(ResourceKind.ACCESS, item.get("principalArn").text());
            case "podIdentityAssociations" ->
                Optional.of(ResourceId.podIdentity(
                        item.get("namespace").text(), item.get("serviceAccount").text()));
            default -> Optional.empty();
        };
    }

    private static Optional<ResourceId> id(ResourceKind kind, String name) {
        return name.isEmpty() ? Optional.empty() : Optional.of(new ResourceId(kind, name));
    }
}
