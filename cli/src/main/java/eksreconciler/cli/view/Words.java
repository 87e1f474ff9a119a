package eksreconciler.cli.view;

import eksreconciler.cli.term.Line;
import eksreconciler.cli.term.Style;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.spec.ResourceId;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Formatting that several views share. */
public final class Words {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private static final Map<String, String> CONSOLES = Map.of(
            "aws", "console.aws.amazon.com",
            "aws-cn", "console.amazonaws.cn",
            "aws-us-gov", "console.amazonaws-us-gov.com");

    private Words() {}

    public static String time(Instant time) {
        return TIME.format(time);
    }

    /** In its two largest units. Clocks differ, so an end before the start counts as no time. */
    public static String between(Instant start, Instant end) {
        Duration span = end.isAfter(start) ? Duration.between(start, end) : Duration.ZERO;
        if (span.toDays() > 0) {
            return String.format(Locale.ROOT, "%dd%02dh", span.toDays(), span.toHoursPart());
        }
        if (span.toHours() > 0) {
            return String.format(Locale.ROOT, "%dh%02dm", span.toHours(), span.toMinutesPart());
        }
        return span.toMinutes() > 0
                ? String.format(Locale.ROOT, "%dm%02ds", span.toMinutes(), span.toSecondsPart())
                : span.toSeconds() + "s";
    }

    public static String name(ResourceId resource, @Nullable String physicalName) {
        return physicalName == null || physicalName.equals(resource.name())
                ? resource.toString()
                : resource + " (" + physicalName + ")";
    }

    /** One word for a POSIX shell. */
    public static String quoted(String argument) {
        return argument.matches("[\\w@%+=:,./-]+") ? argument : "'" + argument.replace("'", "'\\''") + "'";
    }

    /** The execution's page, or its ARN in a partition whose console has no public address. */
    public static String consoleLink(String executionArn) {
        String[] parts = executionArn.split(":");
        String console = CONSOLES.get(parts[1]);
        return console == null
                ? executionArn
                : "https://" + console + "/states/home?region=" + parts[3] + "#/v2/executions/details/" + executionArn;
    }

    public static Line verdict(Result result) {
        return outcome(result.outcome())
                .add((result.cluster() == null ? "" : " " + result.cluster()) + ": " + result.summary());
    }

    static Line outcome(Outcome outcome) {
        Style style = switch (outcome) {
            case CONVERGED -> Style.GREEN;
            case PLANNED -> Style.BOLD;
            case WAITING, DRIFTED, SUPERSEDED -> Style.YELLOW;
            case FAILED, REJECTED -> Style.RED;
        };
        return Line.of(style, outcome.name());
    }

    static String lower(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
