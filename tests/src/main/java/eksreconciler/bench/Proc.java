package eksreconciler.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What Linux's /proc says about processes and the machine. */
final class Proc {
    private static final int CHILDREN_USER_TICKS = 13;
    private static final int MILLIS_PER_TICK = 10;

    private Proc() {}

    /** Zero once the process is gone. */
    static long peakRss(long pid) {
        return bytes(pid + "/status", "VmHWM");
    }

    /** Used by every child that has ended, and by theirs. */
    static Duration childrenCpu() {
        String stat = read("self/stat");
        List<String> fields = List.of(stat.substring(stat.lastIndexOf(')') + 2).split(" "));
        return Duration.ofMillis(MILLIS_PER_TICK
                * (Long.parseLong(fields.get(CHILDREN_USER_TICKS))
                        + Long.parseLong(fields.get(CHILDREN_USER_TICKS + 1))));
    }

    static String machine() {
        return ResultTable.format(
                "%d cores (%s), %d GB, %s %s, JDK %s; load average %s at the start",
                Runtime.getRuntime().availableProcessors(),
                field("cpuinfo", "model name").orElse("unknown model"),
                Math.round(bytes("meminfo", "MemTotal") / (double) (1 << 30)),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                System.getProperty("java.version"),
                read("loadavg").replaceAll("(?s) .*", ""));
    }

    private static long bytes(String file, String name) {
        return field(file, name)
                .map(value -> Long.parseLong(value.replace(" kB", "")) << 10)
                .orElse(0L);
    }

    private static Optional<String> field(String file, String name) {
        return read(file)
                .lines()
                .filter(line -> line.startsWith(name))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst();
    }

    private static String read(String file) {
        try {
            return Files.readString(Path.of("/proc", file));
        } catch (IOException gone) {
            return "";
        }
    }
}
