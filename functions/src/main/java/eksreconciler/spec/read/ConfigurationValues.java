package eksreconciler.spec.read;

import eksreconciler.spec.Finding;
import eksreconciler.spec.rules.Quoted;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An add-on's settings. Their schema is the add-on's own, so scalars keep the types that YAML gives them. */
final class ConfigurationValues {
    private static final int DEPTH_IN_SPEC = 3;

    private ConfigurationValues() {}

    static Source normalize(Source value, List<String> path, List<PathFinding> problems) {
        Source values = value;
        if (!value.isMap() && !value.isList()) {
            if (value.text().isBlank()) {
                return Source.ABSENT;
            }
            Document inner = Document.parse(value.text());
            if (!inner.findings().isEmpty()) {
                Finding first = inner.findings().get(0);
                String where = first.line() == null ? "" : ", on its line " + first.line();
                problems.add(PathFinding.error(
                        path,
                        first.code(),
                        "In the text of configurationValues" + where + ": " + first.message(),
                        first.fix()));
                return value;
            }
            if (inner.root().size() > Math.max(4L * value.size(), 16 * 1024)
                    || inner.root().depth() > Limits.DEPTH - DEPTH_IN_SPEC) {
                problems.add(PathFinding.error(
                        path,
                        "TOO_LARGE",
                        "The text of configurationValues expands or nests too far.",
                        "Write it as a map, with fewer aliases and levels."));
                return value;
            }
            values = relocate(inner.root(), value).onLine(value.line());
        }
        if (values.isMap()) {
            check(values, path, problems);
        } else if (Placeholders.find(value.text()).isPresent()) {
            problems.add(PathFinding.error(path, "PLACEHOLDER", Placeholders.message(value.text()), Placeholders.FIX));
        } else {
            problems.add(PathFinding.error(
                    path,
                    "WRONG_TYPE",
                    "'configurationValues' must be a map, or JSON or YAML text that holds one.",
                    "Write 'key: value' pairs. A file name is not followed."));
        }
        return values;
    }

    /** Turns lines of the text into lines of the file. */
    private static Source relocate(Source value, Source text) {
        int line = text.form() == Source.Form.BLOCK ? text.line() + value.line() : text.line();
        if (value.isList()) {
            return Source.list(
                    line,
                    value.items().stream().map(item -> relocate(item, text)).toList());
        }
        Map<String, Source> fields = new LinkedHashMap<>();
        value.fields().forEach((key, field) -> fields.put(key, relocate(field, text)));
        return value.isMap() ? Source.map(line, fields) : value.onLine(line);
    }

    private static void check(Source value, List<String> path, List<PathFinding> problems) {
        value.fields().forEach((key, field) -> check(field, PathFinding.below(path, key), problems));
        for (int i = 0; i < value.items().size(); i++) {
            check(value.items().get(i), PathFinding.below(path, i), problems);
        }
        String text = value.text();
        if (text.startsWith("0") && text.matches("0\\d+") && value.json().isNumber()) {
            problems.add(PathFinding.error(
                    path,
                    "AMBIGUOUS",
                    Quoted.of(text) + " could be text, an octal number or a decimal one.",
                    "Put it in quotes, or write the number in decimal without the leading zero."));
        } else {
            // Only a warning, as log and telemetry agents expand variables in their own settings.
            Placeholders.findInSettings(text)
                    .ifPresent(found -> problems.add(PathFinding.warning(
                            path,
                            "PLACEHOLDER",
                            Quoted.of(found) + " looks like a placeholder, and is sent to EKS as it is.",
                            "Fill it in, unless the add-on expands it.")));
        }
    }
}
