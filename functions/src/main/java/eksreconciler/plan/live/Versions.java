package eksreconciler.plan.live;

import java.util.Arrays;
import java.util.regex.Pattern;

/** Orders add-on versions and AMI releases by the numbers in them: v1.9.3-eksbuild.10 follows v1.9.3-eksbuild.9. */
public final class Versions {
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");

    private Versions() {}

    public static int compare(String left, String right) {
        return Arrays.compare(numbers(left), numbers(right));
    }

    /** Compares major and minor alone. */
    public static int compareMinors(String left, String right) {
        return Arrays.compare(Arrays.copyOf(numbers(left), 2), Arrays.copyOf(numbers(right), 2));
    }

    private static long[] numbers(String version) {
        return NUMBER.matcher(version)
                .results()
                .mapToLong(match -> Long.parseLong(match.group()))
                .toArray();
    }
}
