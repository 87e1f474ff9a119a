package eksreconciler.simulator.eks;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One answer of a List call. */
record Page<T>(List<T> items, @Nullable String next) {
    /** Pages a list that never changes. */
    static <T> Page<T> of(Cloud cloud, List<T> all, @Nullable String token, @Nullable Integer maxResults) {
        String position = position(token);
        Refusals.require(position.matches("\\d{0,9}"), "The nextToken is not valid");
        int from = position.isEmpty() ? 0 : Math.min(all.size(), Integer.parseInt(position));
        int to = Math.min(all.size(), from + size(cloud, maxResults));
        return new Page<>(all.subList(from, to), to < all.size() ? token(Integer.toString(to)) : null);
    }

    static int size(Cloud cloud, @Nullable Integer maxResults) {
        int asked = maxResults == null ? 100 : maxResults;
        Refusals.require(asked >= 1 && asked <= 100, "maxResults must be between 1 and 100");
        return Math.min(asked, cloud.settings.pageSize);
    }

    static String token(String position) {
        return Base64.getUrlEncoder().encodeToString(position.getBytes(StandardCharsets.UTF_8));
    }

    static String position(@Nullable String token) {
        try {
            return token == null ? "" : new String(Base64.getUrlDecoder().decode(token), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw Refusals.invalidParameter("The nextToken is not valid");
        }
    }

    <R> List<R> map(Function<T, R> view) {
        return items.stream().map(view).toList();
    }
}
