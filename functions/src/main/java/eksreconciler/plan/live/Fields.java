package eksreconciler.plan.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import eksreconciler.spec.Digest;
import eksreconciler.spec.Json;
import eksreconciler.spec.Text;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A resource as flat, normalised text, so that equal meaning is equal text. The spec and EKS are both put in this form.
 * One diff then serves every kind, and a list of changes is enough both to predict a step's effect and to confirm it.
 */
public record Fields(SortedMap<String, String> values) {
    public static final Fields NONE = new Fields(new TreeMap<>());
    private static final int LONGEST_LEAF = 200;

    public Fields {
        values = Collections.unmodifiableSortedMap(values);
    }

    public static Builder builder() {
        return new Builder();
    }

    public Builder toBuilder() {
        return new Builder().family("", values);
    }

    public @Nullable String get(String field) {
        return values.get(field);
    }

    public String text(String field) {
        return values.getOrDefault(field, "");
    }

    public boolean has(String field) {
        return values.containsKey(field);
    }

    public int number(String field) {
        return Integer.parseInt(values.getOrDefault(field, "0"));
    }

    public List<String> list(String field) {
        return text(field).isEmpty() ? List.of() : List.of(text(field).split(","));
    }

    /** The members of a family, without the prefix. */
    public SortedMap<String, String> family(String prefix) {
        SortedMap<String, String> members = new TreeMap<>();
        values.subMap(prefix, prefix + Character.MAX_VALUE)
                .forEach((field, value) -> members.put(field.substring(prefix.length()), value));
        return members;
    }

    /** The reverse of {@link Builder#block}. A block's strings are all enum names. */
    public ObjectNode block(String prefix) {
        ObjectNode block = Json.MAPPER.createObjectNode();
        family(prefix)
                .forEach((key, value) -> block.set(
                        key, value.matches("[A-Z].*") ? TextNode.valueOf(value) : Json.read(value, JsonNode.class)));
        return block;
    }

    static String join(Collection<String> unordered) {
        return String.join(",", new TreeSet<>(unordered));
    }

    /** Skips nulls, which stand for omitted fields. */
    public static final class Builder {
        private final SortedMap<String, String> values = new TreeMap<>();

        public Builder put(String field, @Nullable Object value) {
            if (value != null) {
                values.put(field, value.toString());
            }
            return this;
        }

        public Builder remove(String field) {
            values.remove(field);
            return this;
        }

        public Builder list(String field, @Nullable Collection<String> unordered) {
            return put(field, unordered == null ? null : join(unordered));
        }

        public Builder family(String prefix, @Nullable Map<String, String> members) {
            if (members != null) {
                members.forEach((key, value) -> put(prefix + key, value));
            }
            return this;
        }

        /** One field for each key of a flat block of the EKS API. */
        public Builder block(String prefix, @Nullable JsonNode block) {
            if (block != null) {
                block.properties()
                        .forEach(entry -> put(
                                prefix + entry.getKey(),
                                entry.getValue().isTextual()
                                        ? entry.getValue().asText()
                                        : canonical(entry.getValue())));
            }
            return this;
        }

        /** One field for each leaf. Long ones are cut to a head and a digest, which keeps stored items small. */
        public Builder tree(String prefix, JsonNode tree) {
            for (Map.Entry<String, JsonNode> entry : tree.properties()) {
                String field =
                        prefix + (entry.getKey().contains(".") ? TextNode.valueOf(entry.getKey()) : entry.getKey());
                if (entry.getValue().isObject() && !entry.getValue().isEmpty()) {
                    tree(field + ".", entry.getValue());
                } else {
                    String leaf = canonical(entry.getValue());
                    put(field, leaf.length() <= LONGEST_LEAF ? leaf : Text.cut(leaf, 80) + " #" + Digest.of(leaf));
                }
            }
            return this;
        }

        public Fields build() {
            return new Fields(new TreeMap<>(values));
        }

        private static String canonical(JsonNode node) {
            if (node.isObject()) {
                return node.properties().stream()
                        .sorted(Map.Entry.comparingByKey())
                        .map(entry -> TextNode.valueOf(entry.getKey()) + ":" + canonical(entry.getValue()))
                        .collect(Collectors.joining(",", "{", "}"));
            }
            if (node.isArray()) {
                return node.valueStream().map(Builder::canonical).collect(Collectors.joining(",", "[", "]"));
            }
            boolean fraction = node.isFloatingPointNumber() && Double.isFinite(node.doubleValue());
            return fraction ? node.decimalValue().stripTrailingZeros().toPlainString() : node.toString();
        }
    }
}
