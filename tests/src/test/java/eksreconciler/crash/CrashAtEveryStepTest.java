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

/** Reruns the scenarios with one fault each. {@code -Dcrash=REGEX} runs every fault on the stories that it matches. */
class CrashAtEveryStepTest {
    private static final Optional<Pattern> IN_FULL =
            Optional.ofNullable(System.getProperty("crash")).map(Pattern::compile);
    private static final int ONE_STORY_IN = 4;
    private static final int SAMPLE = 3;
    private static final int SAMPLE_OF_LARGE = 40;

    @TestFactory
    Stream<DynamicTest> aFaultAtAnyCallChangesNothingInTheEnd() throws IOException, ClassNotFoundException {
        List<Story> stories = Story.all().stream()
                .filter(story -> IN_FULL.map(
                                pattern -> pattern.matcher(story.toString()).find())
                        .orElse(founding(story)
                                || (!story.large() && story.toString().hashCode() % ONE_STORY_IN == 0)))
                .toList();

        assertThat(stories)
                .withFailMessage(
                        "-Dcrash matches no scenario. Give a regular expression over Class.method, such as LoggingTest.anEmpty")
                .isNotEmpty();
        return stories.stream().map(story -> DynamicTest.dynamicTest(story.toString(), () -> crash(story)));
    }

    private static void crash(Story story) {
        Crashes crashes = new Crashes(story);
        List<Crashes.Judgement> judgements = chosen(story, crashes.points()).parallelStream()
                .map(crashes::judge)
                .toList();
        Map<Crashes.Verdict, Long> verdicts = judgements.stream()
                .collect(Collectors.groupingBy(Crashes.Judgement::verdict, TreeMap::new, Collectors.counting()));

        if (IN_FULL.isPresent()) {
            System.out.println(story + " " + verdicts);
            judgements.stream()
                    .filter(each -> each.verdict() != Crashes.Verdict.SAME)
                    .forEach(each -> System.out.print("  " + each.verdict() + " " + each.detail()));
        }
        assertThat(judgements.stream()
                        .filter(each -> founding(story)
                                ? each.verdict() != Crashes.Verdict.SAME
                                : each.verdict() == Crashes.Verdict.WRONG)
                        .limit(5))
                .as("%s: %s", story, verdicts)
                .isEmpty();
    }

    private static List<Crashes.Point> chosen(Story story, List<Crashes.Point> points) {
        if (IN_FULL.isPresent() && !story.large()) {
            return points;
        }
        List<Crashes.Point> atWrites = new ArrayList<>(points.stream()
                .filter(point -> point.site().writes() || point.fault() == Fault.QUERY_TORN_BY_TWIN)
                .toList());
        if (founding(story)) {
            return atWrites.isEmpty() ? points : atWrites;
        }
        Collections.shuffle(atWrites, new Random(story.toString().hashCode()));
        return Stream.concat(atWrites.stream(), points.stream())
                .limit(story.large() ? SAMPLE_OF_LARGE : SAMPLE)
                .toList();
    }

    private static boolean founding(Story story) {
        return story.type().getSimpleName().equals("FoundingCasesTest");
    }
}
