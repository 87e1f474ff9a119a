package eksreconciler.simulation.oracle;

import java.util.SortedMap;
import java.util.regex.Pattern;

/** A resource as it truly is, with fields named as in a {@link DesiredState}. */
public record ResourceSnapshot(String resource, String arn, String status, SortedMap<String, String> fields) {
    /** A field that is "yes" for whatever was made. One whose creation failed has still to be. */
    public static final String EXISTS = "exists";

    private static final Pattern SUCCESSOR = Pattern.compile("-[0-9a-f]{6}$");

    /** The spec's name for a resource, which a node group shares with its successors. */
    static String declaredAs(String resource) {
        return resource.startsWith("nodegroup/") ? SUCCESSOR.matcher(resource).replaceFirst("") : resource;
    }

    /** Empty if the field is absent. */
    public String value(String field) {
        return field.equals(EXISTS) && !status.equals("CREATE_FAILED") ? "yes" : fields.getOrDefault(field, "");
    }

    public int number(String field) {
        return Integer.parseInt(value(field));
    }

    public String kind() {
        return DesiredState.kind(resource);
    }

    public String name() {
        return DesiredState.name(resource);
    }
}
