package eksreconciler.cli.term;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Tells for each standard stream whether it is a terminal. The JDK only knows about input and output together. */
public final class Terminals {
    private static final int FILE_TYPE = 0xf000;
    private static final int CHARACTER_DEVICE = 0x2000;

    private Terminals() {}

    @SuppressWarnings("SystemConsoleNull") // Only a fallback, for systems without /dev/fd.
    public static boolean isTerminal(int descriptor) {
        try {
            // Pipes and files are told apart without the cost of a process.
            int mode = (Integer) Files.getAttribute(Path.of("/dev/fd/" + descriptor), "unix:mode");
            return (mode & FILE_TYPE) == CHARACTER_DEVICE
                    && new ProcessBuilder("/bin/sh", "-c", "test -t " + descriptor)
                                    .inheritIO()
                                    .start()
                                    .waitFor()
                            == 0;
        } catch (IOException | UnsupportedOperationException e) {
            return System.console() != null;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
