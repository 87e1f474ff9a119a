package eksreconciler.permissions;

import eksreconciler.simulator.Arns;
import java.util.Map;
import java.util.TreeMap;

/** One question put to IAM. {@code context} holds the condition keys. */
record Access(String action, String resource, Map<String, String> context) {
    static Access to(String action, String resource) {
        return new Access(action, resource, Map.of("aws:RequestedRegion", Arns.REGION));
    }

    Access with(String key, String value) {
        Map<String, String> more = new TreeMap<>(context);
        more.put(key, value);
        return new Access(action, resource, more);
    }
}
