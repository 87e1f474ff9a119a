package eksreconciler.cli.term;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One line of output. All text in it is escaped, so that no view has to remember to do that. */
public final class Line {
    public static final Line BLANK = new Line(List.of());

    private record Span(Style style, String text) {}

    private final List<Span> spans;

    private Line(List<Span> spans) {
        this.spans = spans;
    }

    public static Line of(String text) {
        return BLANK.add(text);
    }

    public static Line of(Style style, String text) {
        return BLANK.add(style, text);
    }

    public Line add(String text) {
        return add(Style.PLAIN, text);
    }

    public Line add(Style style, String text) {
        return add(new Line(List.of(new Span(style, Inert.text(text)))));
    }

    public Line add(Line more) {
        List<Span> all = new ArrayList<>(spans);
        all.addAll(more.spans);
        return new Line(all);
    }

    /** Lines up the cells of rows that are equally long. */
    public static List<Line> columns(List<List<Line>> rows) {
        int[] widths = new int[rows.isEmpty() ? 0 : rows.get(0).size()];
        rows.forEach(row -> Arrays.setAll(
                widths, column -> Math.max(widths[column], row.get(column).width())));
        List<Line> lines = new ArrayList<>();
        for (List<Line> row : rows) {
            Line line = BLANK;
            for (int column = 0; column < widths.length; column++) {
                Line cell = row.get(column);
                line = widths[column] == 0 ? line : line.add(cell).add(" ".repeat(widths[column] - cell.width() + 2));
            }
            lines.add(line);
        }
        return lines;
    }

    String render(boolean colour) {
        StringBuilder text = new StringBuilder();
        spans.forEach(span -> text.append(colour ? span.style().paint(span.text()) : span.text()));
        return Inert.lineStart(text.toString().stripTrailing());
    }

    private int width() {
        return spans.stream()
                .mapToInt(span -> span.text().codePointCount(0, span.text().length()))
                .sum();
    }

    @Override
    public String toString() {
        return render(false);
    }
}
