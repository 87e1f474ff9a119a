package eksreconciler.spec.eksctl;

import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.read.Source;
import eksreconciler.spec.read.Suggestions;
import eksreconciler.spec.rules.Quoted;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One map of an eksctl file. It remembers which keys were taken, so that every other key can be named. */
final class Section {
    /** More could never fit into a spec, and would only take time to convert. */
    private static final int MOST_ITEMS = 3000;

    private final Source source;
    private final String path;
    private final List<Finding> findings;
    private final Set<String> asked = new LinkedHashSet<>();
    private final List<Section> children = new ArrayList<>();
    private @Nullable ResourceId resource;

    Section(Source source, String path, @Nullable ResourceId resource, List<Finding> findings) {
        this.source = source;
        this.path = path;
        this.resource = resource;
        this.findings = findings;
        if (!source.isMap() && !source.isAbsent()) {
            wrongType(source, path.substring(0, path.length() - 1), "a map");
        }
    }

    /** Names the resource that this section's findings are about. */
    void describes(ResourceKind kind, String name) {
        resource = name.isEmpty() ? null : new ResourceId(kind, name);
    }

    Source peek(String key) {
        Source value = source.get(key);
        return value.isNull() ? Source.ABSENT : value;
    }

    boolean has(String key) {
        return !peek(key).isAbsent();
    }

    /** eksctl reads empty text as an omitted key. */
    Source take(String key) {
        asked.add(key);
        Source value = peek(key);
        return value.isMap() || value.isList() || !value.text().isEmpty() ? value : Source.ABSENT;
    }

    Optional<Boolean> takeFlag(String key) {
        Source value = take(key);
        if (value.text().matches("(?i)true|yes|on|false|no|off")) {
            return Optional.of(value.text().matches("(?i)true|yes|on"));
        }
        if (!value.isAbsent()) {
            wrongType(value, path + key, "true or false");
        }
        return Optional.empty();
    }

    Section section(String key) {
        return child(take(key), path + key + ".");
    }

    /** Converts each map of a list. Absent if the key is. */
    Source each(String key, Function<Section, Source> convert) {
        Source list = take(key);
        if (!list.isList()) {
            if (!list.isAbsent()) {
                wrongType(list, path + key, "a list");
            }
            return Source.ABSENT;
        }
        if (list.items().size() > MOST_ITEMS) {
            wrongType(list, path + key, "a list of at most " + MOST_ITEMS + " items");
            return Source.ABSENT;
        }
        return Source.list(
                list.line(),
                list.items().stream()
                        .filter(item -> !item.isNull())
                        .map(item -> convert.apply(child(item, path + key + ".")))
                        .toList());
    }

    /** A map on this section's line, from pairs of "ourKey" or "ourKey=theirKey". */
    Source copy(String... keys) {
        Map<String, Source> fields = new LinkedHashMap<>();
        for (String key : keys) {
            String[] names = key.split("=");
            fields.put(names[0], take(names[names.length - 1]));
        }
        return Source.map(source.line(), fields);
    }

    /** Text that eksctl would fill in, placed on this section's line. */
    Source implied(String text) {
        return source.withText(text);
    }

    void warn(String code, String key, String what, String fix) {
        asked.add(key);
        Source place = has(key) ? peek(key) : source;
        findings.add(Finding.warning(code, resource, Quoted.of(path + key) + " " + what, fix)
                .at(key)
                .onLine(place.line()));
    }

    void ignore(String key, String why, String fix) {
        warn("EKSCTL_IGNORED", key, "is not acted on" + why + ".", fix);
    }

    /** Warns of every key, here and below, that nothing took. */
    void reportRest() {
        List<String> known = List.copyOf(asked);
        for (String key : source.fields().keySet()) {
            if (has(key) && !known.contains(key) && !key.startsWith("x-")) {
                Optional<String> meant = Suggestions.closest(key, known)
                        .filter(match -> !has(match) && Math.abs(match.length() - key.length()) <= 1);
                ignore(
                        key,
                        "",
                        meant.map(match -> "Did you mean " + Quoted.of(match) + "?")
                                .orElseGet(() -> Advice.on(path, key)));
            }
        }
        children.forEach(Section::reportRest);
    }

    private Section child(Source value, String below) {
        Section child = new Section(value, below, resource, findings);
        children.add(child);
        return child;
    }

    private void wrongType(Source value, String field, String wanted) {
        findings.add(Finding.error(
                        "WRONG_TYPE",
                        resource,
                        Quoted.of(field) + " must be " + wanted + ".",
                        "Write it as eksctl takes it.")
                .at(field)
                .onLine(value.line()));
    }
}
