package eksreconciler.permissions;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Evaluates the template's alarms as CloudWatch documents it. CloudWatch fetches some periods more than it evaluates, and
 * does not say how many, so each test tries several numbers.
 */
class AlarmsTest {
    private static final Template TEMPLATE = Template.allowing(List.of("*"), List.of("*"));
    private static final int DAY = 24 * 60;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5})
    void theFailuresAlarmIsOnForTheHourAfterAFailure(int extraPeriods) {
        assertThat(minutesInAlarm("FailuresAlarm", extraPeriods, minute -> minute == 0))
                .isEqualTo(minutes(1, 60));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5})
    void theSweepAlarmFiresTwoHoursAfterTheLastSweep(int extraPeriods) {
        assertThat(minutesInAlarm("SweepStoppedAlarm", extraPeriods, minute -> minute <= 0 && minute % 5 == 0))
                .isEqualTo(minutes(121, DAY));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5, 60})
    void theSweepAlarmIsQuietAtEverySweepInterval(int sweepMinutes) {
        assertThat(minutesInAlarm("SweepStoppedAlarm", 2, minute -> minute % sweepMinutes == 0))
                .isEmpty();
    }

    /** {@code counted} says in which minutes the metric gets a 1. In the others it gets nothing. */
    private static List<Integer> minutesInAlarm(String name, int extraPeriods, IntPredicate counted) {
        JsonNode alarm = TEMPLATE.properties(name);
        return minutes(0, DAY).stream()
                .filter(now -> inAlarm(alarm, extraPeriods, counted, now))
                .toList();
    }

    private static boolean inAlarm(JsonNode alarm, int extraPeriods, IntPredicate counted, int now) {
        int period = alarm.findValue("Period").asInt() / 60;
        int evaluated = alarm.required("EvaluationPeriods").asInt();
        boolean filled = alarm.path("Metrics")
                .valueStream()
                .anyMatch(query -> query.path("ReturnData").asBoolean()
                        && query.path("Expression")
                                .asText()
                                .equals("FILL(" + alarm.at("/Metrics/0/Id").asText() + ", 0)"));
        List<Long> newest = IntStream.range(0, evaluated + extraPeriods)
                .mapToObj(age -> IntStream.range(now - (age + 1) * period, now - age * period)
                        .filter(counted)
                        .count())
                .filter(sum -> filled || sum > 0)
                .limit(evaluated)
                .toList();
        int side = switch (alarm.required("ComparisonOperator").asText()) {
            case "GreaterThanThreshold" -> 1;
            case "LessThanThreshold" -> -1;
            default -> throw new IllegalArgumentException("This comparison is not modelled");
        };
        long breaching = newest.stream()
                .filter(sum -> Long.compare(sum, alarm.required("Threshold").asLong()) == side)
                .count();
        if (alarm.required("TreatMissingData").asText().equals("breaching")) {
            breaching += evaluated - newest.size();
        }
        return breaching >= alarm.path("DatapointsToAlarm").asInt(evaluated);
    }

    private static List<Integer> minutes(int first, int last) {
        return IntStream.rangeClosed(first, last).boxed().toList();
    }
}
