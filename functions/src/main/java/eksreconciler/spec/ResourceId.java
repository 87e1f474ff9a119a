package eksreconciler.spec;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;

/** {@code KIND/NAME}. An access entry's name is its principal's ARN. */
public record ResourceId(ResourceKind kind, String name) implements Comparable<ResourceId> {
    public static ResourceId podIdentity(String namespace, String serviceAccount) {
        return new ResourceId(ResourceKind.PODIDENTITY, namespace + "/" + serviceAccount);
    }

    @JsonCreator
    public static ResourceId parse(String text) {
        for (ResourceKind kind : ResourceKind.values()) {
            String prefix = kind + "/";
            if (text.startsWith(prefix) && text.length() > prefix.length()) {
                return new ResourceId(kind, text.substring(prefix.length()));
            }
        }
        throw new IllegalArgumentException(
                "'" + text + "' is not KIND/NAME, where KIND is one of " + Arrays.toString(ResourceKind.values()));
    }

    public boolean is(ResourceKind other) {
        return kind == other;
    }

    @Override
    public int compareTo(ResourceId other) {
        return kind == other.kind ? name.compareTo(other.name) : kind.compareTo(other.kind);
    }

    @JsonValue
    @Override
    public String toString() {
        return kind + "/" + name;
    }
}
