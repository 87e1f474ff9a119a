package eksreconciler.simulator.eks;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Faults of one sort. Each strikes the names that match its pattern, a number of times. */
final class InjectedFaults<T> {
    private record Order<V>(String scope, String pattern, V value, int times) {
        boolean matches(String otherScope, String name) {
            return scope.equals(otherScope)
                    && (pattern.endsWith("*")
                            ? name.regionMatches(0, pattern, 0, pattern.length() - 1)
                            : pattern.equals(name));
        }
    }

    private final List<Order<T>> orders = new ArrayList<>();

    void add(String scope, String pattern, T value, int times) {
        if (times > 0) {
            orders.add(new Order<>(scope, pattern, value, times));
        }
    }

    /** Uses up one occurrence of the oldest fault that matches. */
    Optional<T> take(String scope, String name) {
        for (int i = 0; i < orders.size(); i++) {
            Order<T> order = orders.get(i);
            if (order.matches(scope, name)) {
                if (order.times() == 1) {
                    orders.remove(i);
                } else {
                    orders.set(i, new Order<>(scope, order.pattern(), order.value(), order.times() - 1));
                }
                return Optional.of(order.value());
            }
        }
        return Optional.empty();
    }

    boolean has(String scope, String name) {
        return orders.stream().anyMatch(order -> order.matches(scope, name));
    }

    void remove(String scope, String pattern) {
        orders.removeIf(order -> order.scope().equals(scope) && order.pattern().equals(pattern));
    }

    void clear() {
        orders.clear();
    }
}
