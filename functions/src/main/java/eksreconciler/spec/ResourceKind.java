package eksreconciler.spec;

import java.util.Locale;

/** The first half of {@code KIND/NAME}. */
public enum ResourceKind {
    CLUSTER,
    ACCESS,
    PODIDENTITY,
    NODEGROUP,
    ADDON;

    private final String text = name().toLowerCase(Locale.ROOT);

    @Override
    public String toString() {
        return text;
    }
}
