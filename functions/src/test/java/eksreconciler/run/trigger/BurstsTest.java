package eksreconciler.run.trigger;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BurstsTest {
    private final Bursts bursts = new Bursts();

    @Test
    void threeQuietLooksMakeAClusterNoisyUntilItsBurstEnds() {
        Stream.of(true, false, true).forEach(quiet -> bursts.recordCheck("prod", quiet, Instant.EPOCH));
        assertThat(bursts.noisy("prod")).isFalse();

        bursts.recordCheck("prod", true, Instant.ofEpochSecond(9));
        bursts.expire(Instant.ofEpochSecond(10));
        assertThat(bursts.noisy("prod")).isTrue();
        assertThat(bursts.recheckQueued("prod")).isTrue();
        assertThat(bursts.noisy("test")).isFalse();

        bursts.expire(Instant.ofEpochSecond(11));
        assertThat(bursts.recheckQueued("prod")).isFalse();
    }
}
