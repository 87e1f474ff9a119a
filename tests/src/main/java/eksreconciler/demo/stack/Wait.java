package eksreconciler.demo.stack;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits for conditions. The limit only turns a hang into a failure, so it is far above what a busy machine needs. */
public final class Wait {
    private static final Duration LIMIT = Duration.ofMinutes(5);
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private Wait() {}

    public static void until(String what, BooleanSupplier condition) {
        forValue(what, () -> Optional.of(true).filter(yes -> condition.getAsBoolean()));
    }

    public static <T> T forValue(String what, Supplier<Optional<T>> look) {
        Instant deadline = Instant.now().plus(LIMIT);
        while (Instant.now().isBefore(deadline)) {
            Optional<T> found = look.get();
            if (found.isPresent()) {
                return found.get();
            }
            try {
                Thread.sleep(PAUSE.toMillis());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                break;
            }
        }
        throw new IllegalStateException("Gave up waiting until " + what);
    }
}
