package eksreconciler.spec.read;

import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.rules.Quoted;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds what a template or a tutorial left for someone to fill in. */
public final class Placeholders {
    static final String FIX = "Put the real value in its place. Nothing in a spec is substituted.";

    private static final Pattern BRACED = Pattern.compile("\\$\\{[^{}]{0,100}}");
    private static final Pattern PLACEHOLDER =
            Pattern.compile(BRACED.pattern() + "|<[A-Za-z.\u2026][^<>]{0,100}>|\\$[A-Z][A-Z0-9_]++(?![a-z])");

    private Placeholders() {}

    static Optional<String> find(String text) {
        Matcher match = PLACEHOLDER.matcher(text);
        return match.find() ? Optional.of(match.group()) : Optional.empty();
    }

    /** In free-form settings, {@code <name>} and {@code $NAME} inside a longer text are mostly markup or shell. */
    static Optional<String> findInSettings(String text) {
        return PLACEHOLDER.matcher(text).matches()
                ? Optional.of(text)
                : BRACED.matcher(text).results().map(MatchResult::group).findFirst();
    }

    /** For a value that the reader never sees. */
    public static Optional<Finding> check(ResourceId resource, String key, String text) {
        return find(text)
                .map(found -> Finding.error("PLACEHOLDER", resource, "In " + key + ", " + message(found), FIX));
    }

    static String message(String placeholder) {
        return Quoted.of(placeholder) + " is a placeholder that was not filled in.";
    }
}
