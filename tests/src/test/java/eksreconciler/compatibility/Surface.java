package eksreconciler.compatibility;

import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * What users can depend on, as lines of text. A line names a subject, such as a type or a command, and may add one thing
 * that the subject offers or requires. A later release may offer more and require less, but not the reverse.
 */
final class Surface {
    private static final String SEPARATOR = " | ";
    private static final String REQUIRES = SEPARATOR + "requires ";

    private final SortedSet<String> lines = new TreeSet<>();

    static Surface of(Collection<String> lines) {
        Surface surface = new Surface();
        surface.lines.addAll(lines);
        return surface;
    }

    void has(String subject) {
        lines.add(subject);
    }

    void offers(String subject, String what) {
        lines.add(subject + SEPARATOR + what);
    }

    void requires(String subject, String what) {
        lines.add(subject + REQUIRES + what);
    }

    List<String> lines() {
        return List.copyOf(lines);
    }

    /** Every way in which this would break a user of the release. */
    List<String> breaks(Surface released) {
        SortedSet<String> breaks = new TreeSet<>();
        released.lines.stream()
                .filter(line -> !line.contains(REQUIRES) && !lines.contains(line))
                .forEach(line -> breaks.add("Removed or changed: " + line));
        lines.stream()
                .filter(line -> line.contains(REQUIRES) && !released.lines.contains(line))
                .filter(line -> released.lines.contains(line.substring(0, line.indexOf(SEPARATOR))))
                .forEach(line -> breaks.add("Newly required: " + line));
        return List.copyOf(breaks);
    }

    List<String> subjectsAddedSince(Surface released) {
        return lines.stream()
                .filter(line -> !line.contains(SEPARATOR) && !released.lines.contains(line))
                .toList();
    }
}
