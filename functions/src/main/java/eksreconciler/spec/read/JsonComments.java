package eksreconciler.spec.read;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import eksreconciler.spec.rules.Quoted;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds a comment in what is otherwise JSON. */
final class JsonComments {
    private static final JsonFactory LENIENT = JsonFactory.builder()
            .enable(
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_YAML_COMMENTS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();
    private static final Pattern STRING_OR_COMMENT = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|(?://|/\\*|#).*+");

    private JsonComments() {}

    /** The first that starts with one of the {@code marks}. Empty if the text is not JSON even without its comments. */
    static Optional<Unreadable> first(String text, String marks) {
        if (!isJsonWithoutComments(text)) {
            return Optional.empty();
        }
        return STRING_OR_COMMENT
                .matcher(text)
                .results()
                .filter(match -> marks.indexOf(text.charAt(match.start())) >= 0)
                .findFirst()
                .map(match -> named(match.group(), SyntaxErrors.lineAt(text, match.start())));
    }

    static Unreadable named(String comment, int line) {
        return new Unreadable(
                "SYNTAX",
                line,
                "The comment " + Quoted.of(comment.strip())
                        + " cannot be read: JSON has no comments, and YAML's start with '#' after a space.",
                "Remove it, or write the spec as YAML with '#' comments.");
    }

    private static boolean isJsonWithoutComments(String text) {
        try (JsonParser parser = LENIENT.createParser(text)) {
            return parser.nextToken() == JsonToken.START_OBJECT
                    && parser.skipChildren().nextToken() == null;
        } catch (IOException notJson) {
            return false;
        }
    }
}
