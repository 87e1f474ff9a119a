package eksreconciler.spec;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A Kubernetes minor version, such as 1.33. */
public record KubernetesVersion(int major, int minor) implements Comparable<KubernetesVersion> {
    private static final Pattern PREFIX = Pattern.compile("(\\d{1,3})\\.(\\d{1,3})(\\..*)?");

    @JsonCreator
    public static KubernetesVersion of(String text) {
        return leading(text).orElseThrow(() -> new IllegalArgumentException("Not a Kubernetes version: " + text));
    }

    /** The version that the text starts with, as an AMI release such as {@code 1.33.0-20250519} does. */
    public static Optional<KubernetesVersion> leading(String text) {
        Matcher match = PREFIX.matcher(text);
        return match.matches()
                ? Optional.of(new KubernetesVersion(Integer.parseInt(match.group(1)), Integer.parseInt(match.group(2))))
                : Optional.empty();
    }

    public KubernetesVersion next() {
        return new KubernetesVersion(major, minor + 1);
    }

    public boolean after(KubernetesVersion other) {
        return compareTo(other) > 0;
    }

    /** This version and each later minor up to {@code last}. */
    public List<KubernetesVersion> through(KubernetesVersion last) {
        return IntStream.rangeClosed(minor, Math.max(minor, last.minor))
                .mapToObj(each -> new KubernetesVersion(major, each))
                .toList();
    }

    @Override
    public int compareTo(KubernetesVersion other) {
        return major == other.major ? Integer.compare(minor, other.minor) : Integer.compare(major, other.major);
    }

    @JsonValue
    @Override
    public String toString() {
        return major + "." + minor;
    }
}
