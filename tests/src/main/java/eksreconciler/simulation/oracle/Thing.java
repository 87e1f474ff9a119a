package eksreconciler.simulation.oracle;

import java.util.SortedMap;
import java.util.regex.Pattern;

/** A resource as it truly is, with fields named as in a {@link Wish}. */
public record Thing(String resource, String arn, String status, SortedMap<String, String> fields) {
    private static final Pattern SUCCESSOR = Pattern.compile("-[0-9a-f]{6}$");

    /** The spec's name for a resource, which a node group shares with its successors. */
    static String declaredAs(String resource) {
        return resource.startsWith("nodegroup/") ? SUCCESSOR.matcher(resource).replaceFirst("") : resource;
    }

    public String kind() {
        return Wish.kind(resource);
    }

    public String name() {
        return Wish.name(resource);
    }
}
