package eksreconciler.spec.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * An immutable value from a file, with its line and its spelling. Lines travel with the values through anchors,
 * defaults and conversion. Aliases share nodes, and each node knows its expanded size, so limits are checked before
 * anything is expanded.
 */
public final class Source {
    public static final Source ABSENT = scalar(Form.ABSENT, 0, "", MissingNode.getInstance());

    enum Form {
        ABSENT,
        MAP,
        LIST,
        SCALAR,
        /** A literal block, whose text starts on the next line and keeps its line breaks. */
        BLOCK,
        /** A decimal that another parser has read, so that trailing zeros may be lost. */
        ROUNDED
    }

    private final Form form;
    private final int line;
    private final String text;
    private final JsonNode scalar;
    private final Map<String, Source> fields;
    private final List<Source> items;
    private final long size;
    private final int depth;

    private Source(Form form, int line, String text, JsonNode scalar, Map<String, Source> fields, List<Source> items) {
        this.form = form;
        this.line = line;
        this.text = text;
        this.scalar = scalar;
        this.fields = fields;
        this.items = items;
        long total = text.length() + 1L;
        int deepest = 0;
        for (String key : fields.keySet()) {
            total += key.length() + 3;
        }
        for (Source child : children()) {
            total += child.size;
            deepest = Math.max(deepest, child.depth);
        }
        this.size = total;
        this.depth = deepest + 1;
    }

    static Source scalar(Form form, int line, String text, JsonNode value) {
        return new Source(form, line, text, value, Map.of(), List.of());
    }

    public static Source map(int line, Map<String, Source> fields) {
        Map<String, Source> present = new LinkedHashMap<>(fields);
        present.values().removeIf(Source::isAbsent);
        return new Source(Form.MAP, line, "", ABSENT.scalar, Collections.unmodifiableMap(present), List.of());
    }

    public static Source list(int line, List<Source> items) {
        List<Source> present = items.stream().filter(item -> !item.isAbsent()).toList();
        return new Source(Form.LIST, line, "", ABSENT.scalar, Map.of(), present);
    }

    /** Other text on the same line. */
    public Source withText(String other) {
        return scalar(Form.SCALAR, line, other, TextNode.valueOf(other));
    }

    /** This map with a key set, or removed if the value is absent. */
    public Source with(String key, Source value) {
        Map<String, Source> changed = new LinkedHashMap<>(fields);
        changed.put(key, value);
        return map(line, changed);
    }

    Source onLine(int number) {
        return new Source(form, number, text, scalar, fields, items);
    }

    /** Counted from 1, or 0 if unknown. A map's value stands on the line of its key. */
    public int line() {
        return line;
    }

    /** A scalar as it was written, so {@code 1.30} keeps its zero. Empty for anything else. */
    public String text() {
        return text;
    }

    public Map<String, Source> fields() {
        return fields;
    }

    public List<Source> items() {
        return items;
    }

    public Source get(String key) {
        return fields.getOrDefault(key, ABSENT);
    }

    public boolean isAbsent() {
        return form == Form.ABSENT;
    }

    public boolean isNull() {
        return scalar.isNull();
    }

    public boolean isMap() {
        return form == Form.MAP;
    }

    public boolean isList() {
        return form == Form.LIST;
    }

    Form form() {
        return form;
    }

    Collection<Source> children() {
        return isMap() ? fields.values() : items;
    }

    /** About the length of {@link #json} as compact text. */
    long size() {
        return size;
    }

    /** This value and all below it. */
    int count() {
        int count = 1;
        for (Source child : children()) {
            count += child.count();
        }
        return count;
    }

    int depth() {
        return depth;
    }

    JsonNode json() {
        if (isMap()) {
            ObjectNode object = JsonNodeFactory.instance.objectNode();
            fields.forEach((key, value) -> object.set(key, value.json()));
            return object;
        }
        if (isList()) {
            ArrayNode array = JsonNodeFactory.instance.arrayNode();
            items.forEach(item -> array.add(item.json()));
            return array;
        }
        return scalar;
    }
}
