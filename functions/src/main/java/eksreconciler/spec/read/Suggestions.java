package eksreconciler.spec.read;

import static eksreconciler.spec.rules.Spelling.distance;
import static eksreconciler.spec.rules.Spelling.normalized;

import eksreconciler.spec.rules.Quoted;
import eksreconciler.spec.rules.Spelling;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds what a mistyped word was meant to be. */
public final class Suggestions {
    private static final int MOST_LISTED = 25;

    private Suggestions() {}

    /** The known word that is a few typos away, or else that begins or ends alike. Case and punctuation don't count. */
    public static Optional<String> closest(String word, Collection<String> known) {
        String typed = normalized(word);
        int allowed = Math.min(3, (typed.length() + 2) / 3);
        return known.stream()
                .filter(each -> distance(typed, normalized(each)) <= allowed)
                .min(Comparator.comparingInt(each -> distance(typed, normalized(each))))
                .or(() -> known.stream()
                        .filter(each -> overlaps(typed, normalized(each)))
                        .findFirst());
    }

    /** The known word that this one misses by a typo or two, for open sets whose members look alike. */
    public static Optional<String> mistyped(String word, Collection<String> known) {
        return Spelling.mistyped(word, known);
    }

    static Optional<String> didYouMean(String word, Collection<String> known) {
        return closest(word, known).map(match -> "Did you mean " + Quoted.of(match) + "?");
    }

    static String choices(Collection<String> known) {
        String listed = known.stream().limit(MOST_LISTED).map(Quoted::escape).collect(Collectors.joining(", "));
        return known.size() > MOST_LISTED ? listed + " and " + (known.size() - MOST_LISTED) + " more" : listed;
    }

    private static boolean overlaps(String a, String b) {
        return Math.min(a.length(), b.length()) >= 4
                && (a.startsWith(b) || b.startsWith(a) || a.endsWith(b) || b.endsWith(a));
    }
}
