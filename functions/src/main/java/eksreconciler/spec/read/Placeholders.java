package eksreconciler.spec.read;

import eksreconciler.spec.rules.Quoted;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds what a template or a tutorial left for someone to fill in. */
final class Placeholders {
    static final String FIX = "Put the real value in its place. Nothing in a spec is substituted.";

    private static final Pattern PLACEHOLDER =
            Pattern.compile("\\$\\{[^{}]{0,100}}|<[A-Za-z.\u2026][^<>]{0,100}>|\\$[A-Z][A-Z0-9_]++(?![a-z])");

    private Placeholders() {}

    static Optional<String> find(String text) {
        Matcher match = PLACEHOLDER.matcher(text);
        return match.find() ? Optional.of(match.group()) : Optional.empty();
    }

    static String message(String placeholder) {
        return Quoted.of(placeholder) + " is a placeholder that was not filled in.";
    }
}
