package eksreconciler.simulation;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Random;

/** One seed's choices. */
record SeededRandom(Random random) {
    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    <T> T pick(Collection<T> options) {
        return List.copyOf(options).get(below(options.size()));
    }

    String pick(String... options) {
        return options[below(options.length)];
    }

    /** Short times are likelier, as races are. */
    Duration upTo(int seconds) {
        double share = random.nextDouble();
        return Duration.ofMillis((long) (share * share * seconds * 1000));
    }
}
