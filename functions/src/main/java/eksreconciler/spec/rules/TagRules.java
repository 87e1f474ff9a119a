package eksreconciler.spec.rules;

import eksreconciler.spec.Spec;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The limits of AWS tags, and the keys that are not the spec's to set. */
final class TagRules {
    private static final int MOST = 49;
    private static final Pattern PORTABLE = Pattern.compile("[\\p{L}\\p{Z}\\p{N}_.:/=+@-]*");

    private TagRules() {}

    static void check(@Nullable Map<String, String> tags, RuleFindings report) {
        if (tags == null) {
            return;
        }
        if (tags.size() > MOST) {
            report.error(
                    "INVALID_TAG",
                    "tags",
                    "There are " + tags.size() + " tags. EKS allows 50, and one marks the owner.",
                    "Keep at most " + MOST + ".");
        }
        tags.forEach((key, value) -> {
            String field = "tags." + key;
            if (key.regionMatches(true, 0, "aws:", 0, 4)) {
                report.error(
                        "RESERVED_TAG",
                        field,
                        "Only AWS may set the tag " + Quoted.of(key) + ".",
                        "Remove it. Tags that start with aws: are left alone.");
            } else if (key.equals(Spec.OWNER_TAG_KEY) || key.equals(Spec.NAME_TAG_KEY)) {
                report.error(
                        "RESERVED_TAG",
                        field,
                        "The tag " + key + " marks what this tool owns.",
                        "Remove it. It is set for you.");
            } else if (key.isEmpty() || length(key) > 128 || length(value) > 256) {
                report.error(
                        "INVALID_TAG",
                        field,
                        "The tag " + Quoted.of(key) + " has a key of " + length(key) + " and a value of "
                                + length(value) + " characters.",
                        "Use 1 to 128 for the key, and at most 256 for the value.");
            } else if (!PORTABLE.matcher(key + value).matches()) {
                report.warning(
                        "UNUSUAL_TAG",
                        field,
                        "The tag " + Quoted.of(key) + " holds characters that AWS may refuse.",
                        "Keep to letters, digits, spaces and _ . : / = + - @");
            }
        });
    }

    private static int length(String text) {
        return text.codePointCount(0, text.length());
    }
}
