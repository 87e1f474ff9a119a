package eksreconciler.spec.rules;

import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.ResourceId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Collects the findings about one resource. */
record RuleFindings(ResourceId resource, List<Finding> findings) {
    static final String CONFLICT = "CONFLICTING_KEYS";
    static final String DUPLICATE = "DUPLICATE";
    static final String MISSING = "MISSING_KEY";

    void error(String code, String field, String message, String fix) {
        findings.add(Finding.error(code, resource, message, fix).at(field));
    }

    void warning(String code, String field, String message, String fix) {
        findings.add(Finding.warning(code, resource, message, fix).at(field));
    }

    /** Reports each item that has the identity of an earlier one. */
    <T> void unique(String field, @Nullable List<T> list, Function<T, String> identity) {
        List<T> items = Json.listOrEmpty(list);
        Set<String> seen = new HashSet<>();
        for (int i = 0; i < items.size(); i++) {
            String name = identity.apply(items.get(i));
            if (!seen.add(name)) {
                error(
                        DUPLICATE,
                        field + "." + i,
                        Quoted.of(name) + " appears twice in " + field + ".",
                        "Keep one of them.");
            }
        }
    }

    void quota(String field, int count, int quota, String what) {
        if (count > quota) {
            warning(
                    "DEFAULT_QUOTA",
                    field,
                    count + " is above the default quota of " + quota + " " + what + ".",
                    "Check in Service Quotas that this account's has been raised.");
        }
    }
}
