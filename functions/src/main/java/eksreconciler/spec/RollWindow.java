package eksreconciler.spec;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When disruptive steps may start. It opens by the local clock and lasts elapsed hours, so daylight saving neither
 * skips nor shortens it.
 *
 * @param days three-letter English names; every day if omitted
 * @param timezone UTC if omitted
 */
public record RollWindow(
        @Nullable List<String> days,
        String start,
        int hours,
        @Nullable String timezone) {
    /** The start of the window that holds {@code now}, or else of the next one. */
    public Instant opening(Instant now) {
        ZoneId zone = timezone == null ? ZoneOffset.UTC : ZoneId.of(timezone);
        return Stream.iterate(LocalDate.ofInstant(now, zone).minusDays(8), day -> day.plusDays(1))
                .limit(17)
                .filter(this::opensOn)
                .map(day -> ZonedDateTime.of(day, LocalTime.parse(start), zone).toInstant())
                .filter(opening -> opening.plus(Duration.ofHours(hours)).isAfter(now))
                .findFirst()
                .orElseThrow();
    }

    private boolean opensOn(LocalDate day) {
        return days == null || days.stream().anyMatch(day.getDayOfWeek().name().substring(0, 3)::equalsIgnoreCase);
    }
}
