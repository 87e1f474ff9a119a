package eksreconciler.spec.rules;

/** Shows a user's text inside a message: on one line, of bounded length, and with nothing invisible in it. */
public final class Quoted {
    private static final int LONGEST = 160;

    private Quoted() {}

    public static String of(String text) {
        return "'" + escape(text) + "'";
    }

    public static String escape(String text) {
        StringBuilder shown = new StringBuilder();
        text.codePoints()
                .limit(LONGEST)
                .forEach(c -> shown.append(isVisible(c) ? Character.toString(c) : "\\u%04X".formatted(c)));
        return text.codePointCount(0, text.length()) > LONGEST ? shown + "..." : shown.toString();
    }

    private static boolean isVisible(int c) {
        int type = Character.getType(c);
        return c == ' '
                || !(Character.isSpaceChar(c)
                        || type == Character.CONTROL
                        || type == Character.FORMAT
                        || type == Character.SURROGATE);
    }
}
