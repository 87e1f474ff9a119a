package eksreconciler.spec.read;

import eksreconciler.spec.rules.Quoted;
import eksreconciler.spec.rules.Spelling;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gives one scalar the type and the spelling that its place in the schema asks for. */
record ScalarNormalizer(SpecSchema schema, List<String> path, List<PathFinding> problems) {
    private static final Pattern WHOLE = Pattern.compile("([-+]?\\d{1,18})(\\.0+)?");

    Source normalize(Source value) {
        boolean free = schema.allows("string") && !schema.has("pattern") && !schema.has("enum");
        String text = free ? value.text() : respell(value.text().strip());
        Optional<String> placeholder = Placeholders.find(text);
        if (placeholder.isPresent()) {
            error("PLACEHOLDER", Placeholders.message(placeholder.get()), Placeholders.FIX);
            return value;
        }
        if (schema.allows("string")) {
            checkText(text, value.form() == Source.Form.ROUNDED);
            return value.withText(text);
        }
        Matcher whole = WHOLE.matcher(text);
        if (schema.allows("integer") && whole.matches()) {
            return typed(value, whole.group(1));
        }
        if (schema.allows("boolean") && text.matches("(?i)true|yes|on|false|no|off")) {
            return typed(value, String.valueOf(text.matches("(?i)true|yes|on")));
        }
        return value;
    }

    private static Source typed(Source value, String text) {
        return Source.scalar(Source.Form.SCALAR, value.line(), text, Scalars.plain(text));
    }

    private String respell(String text) {
        if (schema.is("time") && text.matches("\\d:\\d\\d")) {
            return "0" + text;
        }
        boolean weekday = schema.is("day")
                && Stream.of(DayOfWeek.values()).anyMatch(day -> day.name().equalsIgnoreCase(text));
        String normalized = Spelling.normalized(weekday ? text.substring(0, 3) : text);
        // A word in brackets is a placeholder, even if it is <latest>.
        return schema.words().stream()
                .filter(word -> Spelling.normalized(word).equals(normalized) && !text.matches("<.*>|\\$\\{.*"))
                .findFirst()
                .orElse(text);
    }

    private void checkText(String text, boolean rounded) {
        if (schema.is("kubernetesVersion")) {
            if (text.matches("1\\.[1-9]")) {
                error(
                        "AMBIGUOUS",
                        "The version reads as " + text + ", which is what a JSON or YAML tool makes of an unquoted "
                                + text + "0.",
                        "Write it in quotes, as \"" + text + "0\".");
            }
        } else if (rounded) {
            error(
                    "AMBIGUOUS",
                    PathFinding.subject(path) + " is the number " + text + ", which may have lost trailing zeros.",
                    "Put it in quotes.");
        } else if (schema.is("timezone")) {
            checkZone(text);
        } else if (path.get(path.size() - 1).matches("amiType|capacityType")
                && schema.has("examples")
                && !schema.words().contains(text)) {
            checkUnknownWord(text);
        }
    }

    private void checkZone(String zone) {
        try {
            ZoneId unused = ZoneId.of(zone);
        } catch (DateTimeException e) {
            error(
                    "INVALID_VALUE",
                    Quoted.of(zone) + " is not a time zone.",
                    Suggestions.didYouMean(zone, new TreeSet<>(ZoneId.getAvailableZoneIds()))
                            .orElse("Write an IANA name, such as Europe/Berlin or UTC."));
        }
    }

    /** AWS adds values, so one that is new to us passes, unless it is a known one mistyped or cut short. */
    private void checkUnknownWord(String text) {
        String typed = withoutYear(text);
        String message = PathFinding.subject(path) + " is " + Quoted.of(text) + ", which is not a known value.";
        List<String> near = schema.words().stream()
                .filter(word -> withoutYear(word).startsWith(typed) || Spelling.distance(withoutYear(word), typed) <= 2)
                .toList();
        if (!near.isEmpty() && near.stream().noneMatch(word -> withoutYear(word).equals(typed))) {
            error(
                    "INVALID_VALUE",
                    message,
                    "Did you mean " + Quoted.of(Suggestions.closest(text, near).orElse(near.get(0))) + "?");
        } else {
            problems.add(PathFinding.warning(
                    path,
                    "UNKNOWN_VALUE",
                    message + " It is sent to EKS as it is.",
                    "If it is not a new one, write one of " + Suggestions.choices(schema.words()) + "."));
        }
    }

    private static String withoutYear(String word) {
        return Spelling.normalized(word).replaceFirst("20[2-9]\\d", "2000");
    }

    private void error(String code, String message, String fix) {
        problems.add(PathFinding.error(path, code, message, fix));
    }
}
