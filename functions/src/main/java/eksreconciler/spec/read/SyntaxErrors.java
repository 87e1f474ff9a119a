package eksreconciler.spec.read;

import eksreconciler.spec.rules.Quoted;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;

/** Turns the YAML parser's complaints into a line and a likely cause. */
final class SyntaxErrors {
    private static final Pattern TAB_INDENT = Pattern.compile("^[ -]*+\t");
    private static final Pattern SLASH_COMMENT = Pattern.compile("\\s*+/[/*]");
    private static final Pattern CONFLICT = Pattern.compile("^(<{7}|={7}|>{7})", Pattern.MULTILINE);

    private SyntaxErrors() {}

    static Unreadable explain(RuntimeException error, String text) {
        if (error instanceof ReaderException reader) {
            return new Unreadable(
                    "ENCODING",
                    lineAt(text, text.indexOf(reader.getCodePoint())),
                    "The text holds the control character U+%04X.".formatted(reader.getCodePoint()),
                    "Remove it, and save the file as plain UTF-8 text.");
        }
        Matcher conflict = CONFLICT.matcher(text);
        if (conflict.find()) {
            return new Unreadable(
                    "SYNTAX",
                    lineAt(text, conflict.start()),
                    "The file holds a merge conflict marker.",
                    "Resolve the conflict.");
        }
        Optional<Unreadable> comment = JsonComments.first(text, "#");
        if (comment.isPresent()) {
            return comment.get();
        }
        if (!(error instanceof MarkedYamlEngineException marked)) {
            return new Unreadable(
                    "SYNTAX",
                    0,
                    "This is not valid YAML or JSON: " + Quoted.of(String.valueOf(error.getMessage())) + ".",
                    "Check the escapes and any %YAML directive.");
        }
        int line = marked.getProblemMark().map(mark -> mark.getLine() + 1).orElse(0);
        int start = marked.getContextMark().map(mark -> mark.getLine() + 1).orElse(line);
        String content = text.lines().skip(Math.max(0, line - 1)).findFirst().orElse("");
        Optional<String> placeholder = Placeholders.find(content);
        if (placeholder.isPresent()) {
            return new Unreadable("PLACEHOLDER", line, Placeholders.message(placeholder.get()), Placeholders.FIX);
        }
        Optional<Unreadable> slashes = slashComment(text, line - 1, line).or(() -> slashComment(text, start, start));
        if (slashes.isPresent()) {
            return slashes.get();
        }
        String context = start == line ? "" : ", " + marked.getContext() + " that starts on line " + start;
        String problem = Quoted.escape(String.valueOf(marked.getProblem()).strip());
        return new Unreadable(
                "SYNTAX", line, "This is not valid YAML or JSON: " + problem + context + ".", fix(content, text));
    }

    /** The parser reads such a line as text, and may stumble only on the next one. */
    private static Optional<Unreadable> slashComment(String text, int firstLine, int lastLine) {
        List<String> lines = text.lines().limit(lastLine).toList();
        return IntStream.rangeClosed(Math.max(1, firstLine), lines.size())
                .filter(line -> SLASH_COMMENT.matcher(lines.get(line - 1)).lookingAt())
                .mapToObj(line -> JsonComments.named(lines.get(line - 1), line))
                .findFirst();
    }

    private static String fix(String content, String text) {
        if (content.startsWith("```")) {
            return "Remove the Markdown fences around the spec.";
        }
        if (TAB_INDENT.matcher(content).find()) {
            return "Indent with spaces: YAML does not allow tabs.";
        }
        int nonBreaking = text.indexOf('\u00A0');
        return nonBreaking >= 0
                ? "Line " + lineAt(text, nonBreaking) + " holds a non-breaking space. Use plain ones."
                : "Check the indentation, quotes and brackets here and just above. A key needs a space after its ':'.";
    }

    static int lineAt(String text, int index) {
        return (int) text.substring(0, index + 1).lines().count();
    }
}
