package eksreconciler.spec.read;

import eksreconciler.spec.rules.Quoted;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds what a mistyped word was meant to be. */
public final class Suggestions {
    private static final int MOST_LISTED = 25;

    private Suggestions() {}

    /** The known word that is a few slips away, or else that begins or ends alike. Case and punctuation don't count. */
    public static Optional<String> closest(String word, Collection<String> known) {
        String typed = squash(word);
        int allowed = Math.min(3, (typed.length() + 2) / 3);
        return known.stream()
                .filter(each -> distance(typed, squash(each)) <= allowed)
                .min(Comparator.comparingInt(each -> distance(typed, squash(each))))
                .or(() -> known.stream()
                        .filter(each -> overlaps(typed, squash(each)))
                        .findFirst());
    }

    /** The known word that this one misses by a slip or two, for sets that are open and whose members look alike. */
    public static Optional<String> mistyped(String word, Collection<String> known) {
        return known.stream()
                .filter(each -> !known.contains(word) && distance(squash(word), squash(each)) <= 2)
                .findFirst();
    }

    static Optional<String> didYouMean(String word, Collection<String> known) {
        return closest(word, known).map(match -> "Did you mean " + Quoted.of(match) + "?");
    }

    static String choices(Collection<String> known) {
        String listed = known.stream().limit(MOST_LISTED).map(Quoted::escape).collect(Collectors.joining(", "));
        return known.size() > MOST_LISTED ? listed + " and " + (known.size() - MOST_LISTED) + " more" : listed;
    }

    /** Makes {@code NoSchedule}, {@code no-schedule} and {@code NO_SCHEDULE} the same. */
    static String squash(String word) {
        StringBuilder letters = new StringBuilder();
        word.codePoints()
                .filter(Character::isLetterOrDigit)
                .map(Character::toLowerCase)
                .forEach(letters::appendCodePoint);
        return letters.toString();
    }

    /** Insertions, deletions, substitutions and swaps of neighbours. Words of very different length are just far. */
    static int distance(String a, String b) {
        if (Math.abs(a.length() - b.length()) > 3 || a.length() > 100) {
            return a.equals(b) ? 0 : Integer.MAX_VALUE;
        }
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int substitution = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(substitution, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }

    private static boolean overlaps(String a, String b) {
        return Math.min(a.length(), b.length()) >= 4
                && (a.startsWith(b) || b.startsWith(a) || a.endsWith(b) || b.endsWith(a));
    }
}
