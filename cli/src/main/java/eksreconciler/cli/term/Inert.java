package eksreconciler.cli.term;

import eksreconciler.spec.Text;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Keeps text from acting on a terminal, or on the CI runner that reads a job's log. */
public final class Inert {
    /** GitHub and Azure runners obey these anywhere in a line. */
    private static final Pattern LOG_COMMAND = Pattern.compile("#(?=#(?:vso)?\\[)");

    private static final Pattern LEADING_COLONS = Pattern.compile("^(\\p{Z}*)::");
    private static final Pattern UNSAFE_IN_JSON =
            Pattern.compile("[\\x7f-\\x9f\\p{Cf}\\p{Zl}\\p{Zp}]|" + LOG_COMMAND.pattern());

    private Inert() {}

    static String text(String text) {
        return LOG_COMMAND.matcher(Text.plain(text)).replaceAll(match -> escaped(match.group()));
    }

    /** A GitHub runner takes a line that starts with two colons for a command, however far it is indented. */
    static String lineStart(String text) {
        return LEADING_COLONS.matcher(text).replaceFirst(match -> match.group(1) + escaped(":") + ":");
    }

    /** The same JSON value. What is escaped here can only stand inside a string. */
    public static String json(String json) {
        return UNSAFE_IN_JSON.matcher(json).replaceAll(match -> escaped(match.group()));
    }

    private static String escaped(String text) {
        return Matcher.quoteReplacement(
                text.chars().mapToObj(unit -> "\\u%04x".formatted(unit)).collect(Collectors.joining()));
    }
}
