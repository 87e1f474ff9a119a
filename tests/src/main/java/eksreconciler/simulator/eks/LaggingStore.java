package eksreconciler.simulator.eks;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Resources of one kind, by name: what is true now, and what readers were shown in the recent past. */
final class LaggingStore<T> {
    private record Shown<V>(Instant since, @Nullable V value) {}

    private final Cloud cloud;
    private final Map<String, T> truth = new TreeMap<>();
    private final NavigableMap<String, List<Shown<T>>> history = new TreeMap<>();
    private final Map<String, UnaryOperator<T>> masks = new HashMap<>();

    LaggingStore(Cloud cloud) {
        this.cloud = cloud;
    }

    Optional<T> find(@Nullable String name) {
        return name == null ? Optional.empty() : Optional.ofNullable(truth.get(name));
    }

    T get(String name) {
        return find(name).orElseThrow();
    }

    List<T> all() {
        return List.copyOf(truth.values());
    }

    int size() {
        return truth.size();
    }

    void put(String name, T value) {
        truth.put(name, value);
        show(name, masks.getOrDefault(name, UnaryOperator.identity()).apply(value));
    }

    void change(String name, UnaryOperator<T> change) {
        put(name, change.apply(get(name)));
    }

    void remove(String name) {
        truth.remove(name);
        masks.remove(name);
        show(name, null);
    }

    /** From the next write on, readers see the resource through this function. */
    void mask(String name, UnaryOperator<T> mask) {
        masks.put(name, mask);
    }

    void unmask(String name) {
        masks.remove(name);
    }

    /** What a Describe call gets, which may be stale. */
    Optional<T> read(@Nullable String name) {
        List<Shown<T>> past = name == null ? null : history.get(name);
        return past == null ? Optional.empty() : Optional.ofNullable(at(past, cloud.readTime()));
    }

    /** What a List call gets, which may be stale. */
    Page<T> list(@Nullable String token, @Nullable Integer maxResults, Predicate<T> filter) {
        Instant time = cloud.readTime();
        int size = Page.size(cloud, maxResults);
        List<T> items = new ArrayList<>();
        String last = "";
        for (Map.Entry<String, List<Shown<T>>> entry :
                history.tailMap(Page.position(token), false).entrySet()) {
            T value = at(entry.getValue(), time);
            if (value != null && filter.test(value)) {
                if (items.size() == size) {
                    return new Page<>(items, Page.token(last));
                }
                items.add(value);
                last = entry.getKey();
            }
        }
        return new Page<>(items, null);
    }

    private void show(String name, @Nullable T value) {
        List<Shown<T>> past = history.computeIfAbsent(name, absent -> new ArrayList<>());
        past.add(new Shown<>(cloud.isSetup() ? Instant.MIN : cloud.now(), value));
        Instant horizon = cloud.now().minus(cloud.settings.readLag);
        while (past.size() > 1 && !past.get(1).since().isAfter(horizon)) {
            past.remove(0);
        }
        // What no reader can predate has always been so, even if the lag is raised later.
        if (!past.get(0).since().isAfter(horizon)) {
            past.set(0, new Shown<>(Instant.MIN, past.get(0).value()));
        }
    }

    private @Nullable T at(List<Shown<T>> past, Instant time) {
        for (int i = past.size() - 1; i >= 0; i--) {
            if (!past.get(i).since().isAfter(time)) {
                return past.get(i).value();
            }
        }
        return null;
    }
}
