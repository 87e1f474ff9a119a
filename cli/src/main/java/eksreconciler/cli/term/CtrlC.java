package eksreconciler.cli.term;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Once a command is following a run, Ctrl-C lets it print how to rejoin that run before the process ends. */
public final class CtrlC implements Pacer {
    public static final int EXIT_CODE = 130;
    private static final Duration GRACE = Duration.ofSeconds(5);

    private final CountDownLatch pressed = new CountDownLatch(1);
    private final CountDownLatch finished = new CountDownLatch(1);
    private boolean armed;

    @Override
    public boolean pause(Duration duration) {
        if (!armed) {
            armed = true;
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                pressed.countDown();
                await(finished, GRACE);
            }));
        }
        return !await(pressed, duration);
    }

    /** Lets the process end, and gives the code that it should end with. */
    public int finish(int exitCode) {
        finished.countDown();
        return pressed.getCount() == 0 ? EXIT_CODE : exitCode;
    }

    private static boolean await(CountDownLatch latch, Duration duration) {
        try {
            return latch.await(duration.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return true;
        }
    }
}
