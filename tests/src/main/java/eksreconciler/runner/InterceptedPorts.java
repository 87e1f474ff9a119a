package eksreconciler.runner;

import eksreconciler.plan.live.Catalog;
import eksreconciler.run.Ports;
import eksreconciler.run.port.Eks;
import eksreconciler.run.port.Executions;
import eksreconciler.run.port.Notifier;
import eksreconciler.run.port.Queue;
import eksreconciler.run.port.Table;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Ports whose every call passes through one gate. */
final class InterceptedPorts {
    interface Gate {
        @Nullable
        Object pass(Class<?> port, String method, List<Object> arguments, Supplier<@Nullable Object> call);
    }

    private InterceptedPorts() {}

    static Ports of(Ports real, Gate gate) {
        return new Ports(
                real.planner(),
                real.settings(),
                watched(Eks.class, real.eks(), gate),
                () -> watched(Catalog.class, real.catalogs().get(), gate),
                watched(Table.class, real.table(), gate),
                watched(Executions.class, real.executions(), gate),
                watched(Notifier.class, real.notifier(), gate),
                watched(Queue.class, real.queue(), gate),
                real.telemetry(),
                real.clock(),
                real.tokens(),
                real.readers());
    }

    private static <P> P watched(Class<P> port, P real, Gate gate) {
        return port.cast(Proxy.newProxyInstance(
                port.getClassLoader(), new Class<?>[] {port}, (proxy, method, given) -> {
                    List<Object> arguments = given == null ? List.of() : Arrays.asList(given);
                    Object answer = gate.pass(port, method.getName(), arguments, () -> call(real, method, given));
                    return port == Eks.class && answer instanceof Map<?, ?> readers
                            ? watchedReaders(arguments.get(0), readers, gate)
                            : answer;
                }));
    }

    /** A list answers with a way to describe each resource, and each of those is a call too. */
    private static Map<Object, Supplier<@Nullable Object>> watchedReaders(
            Object cluster, Map<?, ?> readers, Gate gate) {
        Map<Object, Supplier<@Nullable Object>> watched = new LinkedHashMap<>();
        readers.forEach((id, reader) -> watched.put(
                id, () -> gate.pass(Eks.class, "describe", List.of(cluster, id), ((Supplier<?>) reader)::get)));
        return watched;
    }

    private static @Nullable Object call(Object real, Method method, Object @Nullable [] arguments) {
        try {
            return method.invoke(real, arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
