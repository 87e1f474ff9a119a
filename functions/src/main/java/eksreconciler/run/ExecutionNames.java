package eksreconciler.run;

import eksreconciler.spec.Digest;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Names that say cluster and cause, within Step Functions' 80 characters. */
public final class ExecutionNames {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private ExecutionNames() {}

    public static String of(String cluster, String cause, Instant now, String random) {
        return of(cluster, cause, TIME.format(now) + "-" + Digest.of(random).substring(0, 8));
    }

    static String of(String cluster, String cause, String unique) {
        return cluster.substring(0, Math.min(cluster.length(), 40)) + "-" + cause + "-" + unique;
    }
}
