package eksreconciler.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class PlannerPropertiesTest {
    private static final int SEEDS = Integer.getInteger("planner.seeds", 600);

    private final Set<Action> reached = EnumSet.noneOf(Action.class);

    @Test
    void thePlannerNeverThrowsWhateverTheSpecRecordsAndLiveState() {
        Map<String, String> firstByPlace = new TreeMap<>();
        for (int seed = 1; seed <= SEEDS; seed++) {
            try {
                plan(new RandomSituation(seed));
            } catch (RuntimeException e) {
                firstByPlace.putIfAbsent(place(e), "seed " + seed + ": " + e);
            }
        }

        assertThat(firstByPlace).isEmpty();
        assertThat(reached).containsExactlyInAnyOrder(Action.values());
    }

    /** The second spec meets what the first left open and asked for. */
    private void plan(RandomSituation situation) {
        for (int applies = 0; applies < 2; applies++) {
            String spec = situation.anySpec();
            Situation.next(situation.unattended(spec));
            Preview preview = situation.preview(spec, situation.anyApprovals());
            preview.steps().forEach(step -> reached.add(step.action()));
            situation.consent = preview.consent();
            World world = situation.unattended(spec);
            situation.start(world, Situation.next(world).ready());
            Situation.next(situation.unattended(spec));
        }
    }

    private static String place(RuntimeException e) {
        return Arrays.stream(e.getStackTrace())
                .map(StackTraceElement::toString)
                .filter(frame -> frame.contains("eksreconciler."))
                .limit(2)
                .toList()
                .toString();
    }
}
