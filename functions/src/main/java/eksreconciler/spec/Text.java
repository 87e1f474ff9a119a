package eksreconciler.spec;

import java.util.Collection;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Makes text from users and from AWS fit to show. */
public final class Text {
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private Text() {}

    /** One line, in which control and direction characters are spelled out and so cannot act. */
    public static String plain(String text) {
        return UNPRINTABLE
                .matcher(text)
                .replaceAll(match -> "\\\\u%04x".formatted(match.group().codePointAt(0)));
    }

    public static String cut(String text, int length) {
        if (text.length() <= length) {
            return text;
        }
        int end = length - 3;
        return text.substring(0, Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end) + "...";
    }

    /** The first few items, and how many more there are. */
    public static String some(Collection<?> items, int most) {
        String head = items.stream().limit(most).map(String::valueOf).collect(Collectors.joining(", "));
        return items.size() <= most ? head : head + " and " + (items.size() - most) + " more";
    }

    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
