package eksreconciler.spec.read;

import eksreconciler.spec.Finding;
import eksreconciler.spec.rules.Quoted;
import java.util.List;
import java.util.Optional;

/**
 * A YAML or JSON file, parsed but not yet understood.
 *
 * @param root absent if the file could not be parsed; the findings then say why
 */
public record Document(Source root, List<Finding> findings) {
    public static Document parse(byte[] file) {
        try {
            Limits.checkFile(file.length);
            Document document = parse(new String(file, Encodings.detect(file)));
            Encodings.checkDecoded("", document.root);
            return document;
        } catch (Unreadable e) {
            return failed(e);
        }
    }

    static Document parse(String text) {
        try {
            Limits.checkFile(text.length());
            String clean = withoutMarks(text);
            // YAML is meant to include JSON, but its parsers trip over tabs and some escapes.
            Optional<Document> json = clean.stripLeading().startsWith("{") ? JsonSource.parse(clean) : Optional.empty();
            if (json.isPresent()) {
                return json.get();
            }
            // YAML could take such a comment for part of a key or a value.
            Optional<Unreadable> comment = JsonComments.first(clean, "/");
            return comment.isPresent() ? failed(comment.get()) : YamlSource.parse(clean);
        } catch (Unreadable e) {
            return failed(e);
        }
    }

    static Document failed(Unreadable cause) {
        return new Document(Source.ABSENT, List.of(cause.finding()));
    }

    static Finding duplicateKey(String key, Source first, int line) {
        String where = first.line() > 0 ? ", first on line " + first.line() : "";
        return Finding.error(
                        "DUPLICATE_KEY",
                        null,
                        "The key " + Quoted.of(key) + " appears twice" + where + ".",
                        "Keep one of them. If a new list item starts here, put '- ' before it.")
                .at(key)
                .onLine(line > 0 ? line : null);
    }

    /** Drops byte order marks and the end-of-file mark that some Windows tools add. */
    private static String withoutMarks(String text) {
        int start = 0;
        while (text.startsWith("\uFEFF", start)) {
            start++;
        }
        return text.substring(start, text.length() - (text.endsWith("\u001A") ? 1 : 0));
    }
}
