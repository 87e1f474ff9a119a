package eksreconciler.crash;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.simulation.Fault;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Reruns the scenarios with one fault each. {@code -Dcrash=REGEX} runs every fault on the scenarios that it matches. */
class CrashAtEveryStepTest {
    private static final Optional<Pattern> IN_FULL =
            Optional.ofNullable(System.getProperty("crash")).map(Pattern::compile);
    private static final int ONE_SCENARIO_IN = 4;
    private static final int SAMPLE = 3;
    private static final int SAMPLE_OF_LARGE = 40;

    @TestFactory
    Stream<DynamicTest> aFaultAtAnyCallChangesNothingInTheEnd() throws IOException, ClassNotFoundException {
        List<ScenarioMethod> scenarios = ScenarioMethod.all().stream()
                .filter(scenario -> IN_FULL.map(
                                pattern -> pattern.matcher(scenario.toString()).find())
                        .orElse(founding(scenario)
                                || (!scenario.large() && scenario.toString().hashCode() % ONE_SCENARIO_IN == 0)))
                .toList();

        assertThat(scenarios)
                .withFailMessage(
                        "-Dcrash matches no scenario. Give a regular expression over Class.method, such as LoggingTest.anEmpty")
                .isNotEmpty();
        return scenarios.stream().map(scenario -> DynamicTest.dynamicTest(scenario.toString(), () -> crash(scenario)));
    }

    private static void crash(ScenarioMethod scenario) {
        Crashes crashes = new Crashes(scenario);
        List<Crashes.Judgement> judgements = chosen(scenario, crashes.points()).parallelStream()
                .map(crashes::judge)
                .toList();
        Map<Crashes.Verdict, Long> verdicts = judgements.stream()
                .collect(Collectors.groupingBy(Crashes.Judgement::verdict, TreeMap::new, Collectors.counting()));

        if (IN_FULL.isPresent()) {
            System.out.println(scenario + " " + verdicts);
            judgements.stream()
                    .filter(each -> each.verdict() != Crashes.Verdict.SAME)
                    .forEach(each -> System.out.print("  " + each.verdict() + " " + each.detail()));
        }
        assertThat(judgements.stream()
                        .filter(each -> founding(scenario)
                                ? each.verdict() != Crashes.Verdict.SAME
                                : each.verdict() == Crashes.Verdict.WRONG)
                        .limit(5))
                .as("%s: %s", scenario, verdicts)
                .isEmpty();
    }

    private static List<Crashes.Point> chosen(ScenarioMethod scenario, List<Crashes.Point> points) {
        if (IN_FULL.isPresent() && !scenario.large()) {
            return points;
        }
        List<Crashes.Point> atWrites = new ArrayList<>(points.stream()
                .filter(point -> point.site().writes() || point.fault() == Fault.QUERY_TORN_BY_DUPLICATE)
                .toList());
        if (founding(scenario)) {
            return atWrites.isEmpty() ? points : atWrites;
        }
        Collections.shuffle(atWrites, new Random(scenario.toString().hashCode()));
        return Stream.concat(atWrites.stream(), points.stream())
                .limit(scenario.large() ? SAMPLE_OF_LARGE : SAMPLE)
                .toList();
    }

    private static boolean founding(ScenarioMethod scenario) {
        return scenario.type().getSimpleName().equals("FoundingCasesTest");
    }
}
