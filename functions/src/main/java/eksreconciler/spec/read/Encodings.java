package eksreconciler.spec.read;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Map;

/** Tells a file's encoding from its first bytes, as YAML prescribes: a byte order mark, or the zeros around ASCII. */
final class Encodings {
    private Encodings() {}

    static Charset detect(byte[] file) {
        String start = HexFormat.of().formatHex(file, 0, Math.min(4, file.length));
        if (start.matches("0000feff|000000..")) {
            return Charset.forName("UTF-32BE");
        }
        if (start.matches("fffe0000|..000000")) {
            return Charset.forName("UTF-32LE");
        }
        if (start.matches("(feff|00).*")) {
            return StandardCharsets.UTF_16BE;
        }
        return start.matches("(fffe|..00).*") ? StandardCharsets.UTF_16LE : StandardCharsets.UTF_8;
    }

    /** Bytes that did not decode are harmless in a comment. In a key or a value they would change its meaning. */
    static void checkDecoded(String key, Source value) throws Unreadable {
        if (key.contains("\uFFFD") || value.text().contains("\uFFFD")) {
            throw new Unreadable(
                    "ENCODING",
                    value.line(),
                    "The text holds a character that is not valid UTF-8 or UTF-16.",
                    "Save the file as UTF-8.");
        }
        for (Map.Entry<String, Source> field : value.fields().entrySet()) {
            checkDecoded(field.getKey(), field.getValue());
        }
        for (Source item : value.items()) {
            checkDecoded("", item);
        }
    }
}
