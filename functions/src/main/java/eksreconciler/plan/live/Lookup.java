package eksreconciler.plan.live;

import eksreconciler.spec.Finding;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** The answer to a lookup: a value, not found, or access denied. */
public record Lookup<T>(Optional<T> value, Optional<String> denial) {
    public static <T> Lookup<T> of(Optional<T> value) {
        return new Lookup<>(value, Optional.empty());
    }

    public static <T> Lookup<T> denied(String reason) {
        return new Lookup<>(Optional.empty(), Optional.of(reason));
    }

    public boolean missing() {
        return value.isEmpty() && denial.isEmpty();
    }

    /** The value. Without one, reports {@code ifMissing}, or a warning in its place if the check could not be made. */
    public Optional<T> orReport(Consumer<Finding> findings, Finding ifMissing) {
        if (value.isEmpty()) {
            findings.accept(denial.map(reason -> unchecked(ifMissing, reason)).orElse(ifMissing));
        }
        return value;
    }

    private static Finding unchecked(Finding check, String reason) {
        String field = Objects.requireNonNullElse(check.field(), "this resource");
        return Finding.warning(
                        "NOT_CHECKED",
                        check.resource(),
                        "Could not check " + field + ": " + reason,
                        "Allow that read, or check it yourself before you apply.")
                .at(field);
    }
}
