package eksreconciler.bench;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A Markdown table under a heading. */
final class ResultTable {
    private final StringBuilder text;

    ResultTable(String heading, String... columns) {
        text = new StringBuilder("### " + heading + "\n\n");
        row((Object[]) columns);
        text.append("|---".repeat(columns.length)).append("|\n");
    }

    ResultTable row(Object... cells) {
        text.append(Arrays.stream(cells)
                .map(cell -> cell instanceof Long || cell instanceof Integer ? format("%,d", cell) : cell.toString())
                .collect(Collectors.joining(" | ", "| ", " |\n")));
        return this;
    }

    @Override
    public String toString() {
        return text + "\n";
    }

    static String goal(String goal, boolean met) {
        return goal + (met ? ": met" : ": **missed**");
    }

    static String time(Duration time) {
        double seconds = time.toMillis() / 1000.0;
        if (seconds < 600) {
            return format(seconds < 10 ? "%.2f s" : "%.1f s", seconds);
        }
        return seconds < 86_400 ? format("%.1f min", seconds / 60) : format("%.2f days", seconds / 86_400);
    }

    static String size(long bytes) {
        return bytes < 1 << 20 ? format("%.1f KB", bytes / 1024.0) : format("%,d MB", bytes >> 20);
    }

    static double ratio(Duration time, Duration base) {
        return (double) time.toNanos() / base.toNanos();
    }

    static <T, V extends Comparable<V>> V median(List<T> samples, Function<T, V> value) {
        return samples.stream().map(value).sorted().toList().get(samples.size() / 2);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
