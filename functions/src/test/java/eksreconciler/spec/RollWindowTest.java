package eksreconciler.spec;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RollWindowTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            just before it opens         | Sat | 02:00 |   4 | Europe/Berlin    | 2026-01-10T00:59:59Z | 2026-01-10T01:00:00Z
            as it opens                  | Sat | 02:00 |   4 | Europe/Berlin    | 2026-01-10T01:00:00Z | 2026-01-10T01:00:00Z
            in its last second           | Sat | 02:00 |   4 | Europe/Berlin    | 2026-01-10T04:59:59Z | 2026-01-10T01:00:00Z
            as it closes                 | Sat | 02:00 |   4 | Europe/Berlin    | 2026-01-10T05:00:00Z | 2026-01-17T01:00:00Z
            in summer                    | Sat | 02:00 |   4 | Europe/Berlin    | 2026-07-03T12:00:00Z | 2026-07-04T00:00:00Z
            a start that spring skips    | Sun | 02:30 |   1 | Europe/Berlin    | 2026-03-28T12:00:00Z | 2026-03-29T01:30:00Z
            spring does not shorten it   | Sun | 01:00 |   4 | Europe/Berlin    | 2026-03-29T03:59:00Z | 2026-03-29T00:00:00Z
            a start that autumn repeats  | Sun | 02:30 |   1 | Europe/Berlin    | 2026-10-25T00:30:00Z | 2026-10-25T00:30:00Z
            it does not open twice       | Sun | 02:30 |   1 | Europe/Berlin    | 2026-10-25T01:45:00Z | 2026-11-01T01:30:00Z
            autumn does not lengthen it  | Sun | 01:00 |   4 | America/New_York | 2026-11-01T09:00:00Z | 2026-11-08T06:00:00Z
            past midnight                | Fri | 22:00 |   6 |                  | 2026-01-10T03:00:00Z | 2026-01-09T22:00:00Z
            not the night before         | Fri | 22:00 |   6 |                  | 2026-01-09T03:00:00Z | 2026-01-09T22:00:00Z
            a local day ahead of UTC's   | Mon | 00:00 |   2 | Pacific/Auckland | 2026-01-04T11:30:00Z | 2026-01-04T11:00:00Z
            a midnight that spring skips | Sun | 00:00 |   2 | America/Santiago | 2026-09-05T12:00:00Z | 2026-09-06T04:00:00Z
            every day                    |     | 23:00 |   2 |                  | 2026-01-01T00:30:00Z | 2025-12-31T23:00:00Z
            all week                     | Mon | 00:00 | 168 |                  | 2026-01-11T23:59:00Z | 2026-01-05T00:00:00Z
            """)
    void opensByTheLocalClockAndLastsElapsedHours(
            String name,
            @Nullable String day,
            String start,
            int hours,
            @Nullable String zone,
            Instant now,
            Instant opening) {
        RollWindow window = new RollWindow(day == null ? null : List.of(day), start, hours, zone);

        assertThat(window.opening(now)).as(name).isEqualTo(opening);
        assertThat(new Policy(null, null, null, null, window).allowsDisruptionAt(now))
                .isEqualTo(!opening.isAfter(now));
    }
}
