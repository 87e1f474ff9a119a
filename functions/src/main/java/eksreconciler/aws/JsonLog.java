package eksreconciler.aws;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.run.port.Telemetry;
import eksreconciler.spec.Json;
import java.time.InstantSource;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes logs, and metrics in CloudWatch's embedded format, as one JSON object a line. */
public final class JsonLog implements Telemetry {
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private final Consumer<String> lines;
    private final InstantSource clock;
    private final String stack;

    public JsonLog(Consumer<String> lines, InstantSource clock, String stack) {
        this.lines = lines;
        this.clock = clock;
        this.stack = stack;
    }

    @Override
    public void log(String message, Map<String, String> context) {
        write("INFO", message, context);
    }

    @Override
    public void warn(String message, Map<String, String> context) {
        write("WARN", message, context);
    }

    /** The only dimension is the stack: each further value would be a metric to pay for. */
    @Override
    public void count(Metric metric) {
        ObjectNode line = Json.MAPPER.createObjectNode().put("Stack", stack).put(metric.name(), 1);
        ObjectNode directive = line.putObject("_aws")
                .put("Timestamp", clock.millis())
                .putArray("CloudWatchMetrics")
                .addObject()
                .put("Namespace", "EksReconciler");
        directive.putArray("Dimensions").addArray().add("Stack");
        directive.putArray("Metrics").addObject().put("Name", metric.name()).put("Unit", "Count");
        lines.accept(line.toString());
    }

    private void write(String level, String message, Map<String, String> context) {
        ObjectNode line = Json.MAPPER
                .createObjectNode()
                .put("timestamp", clock.instant().toString())
                .put("level", level)
                .put("message", message);
        new TreeMap<>(context).forEach(line::put);
        // JSON escapes only the lowest control characters. A terminal or a log viewer acts on others too.
        lines.accept(UNPRINTABLE
                .matcher(line.toString())
                .replaceAll(match ->
                        match.group().chars().mapToObj("\\\\u%04x"::formatted).collect(Collectors.joining())));
    }
}
