package eksreconciler.cli.term;

import java.time.Duration;

/** Waits between polls. */
public interface Pacer {
    /** False if the user pressed Ctrl-C, now or earlier. */
    boolean pause(Duration duration);
}
