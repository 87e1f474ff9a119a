package eksreconciler.cli.term;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/** Standard output or standard error, always in UTF-8. */
public final class Screen {
    private final PrintStream stream;
    private final boolean seen;
    private final boolean terminal;
    private final boolean colour;
    private int footerHeight;

    public Screen(OutputStream stream, boolean terminal, Map<String, String> environment) {
        this.stream = new PrintStream(stream, false, StandardCharsets.UTF_8);
        this.seen = terminal;
        this.terminal = terminal && !"dumb".equals(environment.get("TERM"));
        this.colour = this.terminal && environment.getOrDefault("NO_COLOR", "").isEmpty();
    }

    /** Also true of a terminal that is too dumb to redraw. */
    boolean seen() {
        return seen;
    }

    public boolean redraws() {
        return terminal;
    }

    public boolean hasColour() {
        return colour;
    }

    public void print(Line line) {
        print(List.of(line));
    }

    public void print(List<Line> lines) {
        print(lines, List.of());
    }

    /** Prints lines that stay and, on a terminal, a footer below them that the next print replaces. */
    public void print(List<Line> lines, List<Line> footer) {
        StringBuilder text = new StringBuilder(footerHeight == 0 ? "" : "\r\033[" + footerHeight + "A\033[J");
        lines.forEach(line -> text.append(line.render(colour)).append('\n'));
        footerHeight = terminal ? footer.size() : 0;
        if (footerHeight > 0) {
            // Wrapping is off meanwhile, so that the footer's height is known on a terminal of any width.
            text.append("\033[?7l");
            footer.forEach(line -> text.append(line.render(colour)).append('\n'));
            text.append("\033[?7h");
        }
        document(text.toString());
    }

    void prompt(Line question) {
        document(question.render(colour) + " ");
    }

    /** For text that its own format has escaped. */
    public void document(String text) {
        stream.print(text);
        stream.flush();
    }

    public boolean broken() {
        return stream.checkError();
    }
}
