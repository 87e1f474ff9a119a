package eksreconciler.spec.rules;

import eksreconciler.spec.Internal;
import java.util.Collection;
import java.util.Optional;

/** How far apart two words are. */
@Internal
public final class Spelling {
    private Spelling() {}

    /** The known word that this one misses by a typo or two. For open sets, whose members look alike. */
    public static Optional<String> mistyped(String word, Collection<String> known) {
        return known.stream()
                .filter(each -> !known.contains(word) && distance(normalized(word), normalized(each)) <= 2)
                .findFirst();
    }

    /** Makes {@code NoSchedule}, {@code no-schedule} and {@code NO_SCHEDULE} the same. */
    public static String normalized(String word) {
        StringBuilder letters = new StringBuilder();
        word.codePoints()
                .filter(Character::isLetterOrDigit)
                .map(Character::toLowerCase)
                .forEach(letters::appendCodePoint);
        return letters.toString();
    }

    /** Insertions, deletions, substitutions and swaps of neighbours. Words of very different length are just far. */
    public static int distance(String a, String b) {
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
}
