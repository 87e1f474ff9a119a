package eksreconciler.runner;

import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import com.amazonaws.services.lambda.runtime.events.SQSBatchResponse;
import com.amazonaws.services.lambda.runtime.events.SQSEvent;
import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.lambda.ApplyHandler;
import eksreconciler.lambda.ReconcileHandler;
import eksreconciler.lambda.TriggerHandler;
import eksreconciler.plan.live.Catalog;
import eksreconciler.run.Ports;
import eksreconciler.run.port.Eks;
import eksreconciler.run.port.Executions;
import eksreconciler.run.port.Notifier;
import eksreconciler.run.port.Queue;
import eksreconciler.run.port.Table;
import eksreconciler.simulator.Arns;
import eksreconciler.spec.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Lambda, in process: pools of the real handlers, with every call that they make open to an {@link Interceptor}. */
public final class Functions {
    /** What one invocation adds to the virtual clock. */
    static final Duration LATENCY = Duration.ofMillis(100);

    public enum Name {
        RECONCILE(300),
        APPLY(30),
        TRIGGER(120);

        /** As in template.yaml. */
        public final Duration timeout;

        Name(int seconds) {
            timeout = Duration.ofSeconds(seconds);
        }

        public String role() {
            return name().toLowerCase(Locale.ROOT);
        }

        /** Who the simulator sees calling. */
        public String caller() {
            return "arn:aws:sts::" + Arns.ACCOUNT + ":assumed-role/" + role() + "/lambda";
        }

        static Name in(String resource) {
            return valueOf(resource.replaceAll("\\$\\{(\\w+)Function}", "$1").toUpperCase(Locale.ROOT));
        }
    }

    /** With an error, the payload is its message. */
    public record Reply(String payload, @Nullable String error) {}

    /** A call that a function is about to make through one of its ports. */
    public record Site(Name function, String payload, Class<?> port, String method, List<Object> arguments) {}

    public interface Interceptor {
        /** May make the call now, later, twice or never, run the scheduler meanwhile, or throw {@link Killed}. */
        @Nullable
        Object around(Site site, Supplier<@Nullable Object> call);
    }

    /** Ends the invocation as a crash or a time-out does: nothing that it tries afterwards happens. */
    public static final class Killed extends RuntimeException {
        private static final long serialVersionUID = 1;

        public Killed() {
            super("The function was killed", null, false, false);
        }
    }

    private final Scheduler scheduler;
    private final Function<Name, Ports> wiring;
    private final Map<Name, List<Instance>> idle = new EnumMap<>(Name.class);
    private final List<RuntimeException> exceptions = new ArrayList<>();
    private Interceptor interceptor = (site, call) -> call.get();

    Functions(Scheduler scheduler, Function<Name, Ports> wiring) {
        this.scheduler = scheduler;
        this.wiring = wiring;
    }

    public void intercept(Interceptor next) {
        interceptor = next;
    }

    /** Drops every warm instance, and what it remembered. */
    public void restart() {
        idle.clear();
    }

    /** What handlers have thrown, kills aside. */
    public List<RuntimeException> exceptions() {
        return exceptions;
    }

    /** The Trigger's payload is an object of message bodies by id, and its reply the list of ids that failed. */
    public Reply invoke(Name name, String payload) {
        List<Instance> pool = idle.computeIfAbsent(name, any -> new ArrayList<>());
        Instance instance = pool.isEmpty() ? new Instance(name) : pool.remove(pool.size() - 1);
        Reply reply = instance.invoke(payload);
        if (!instance.dead) {
            pool.add(instance);
        }
        return reply;
    }

    private final class Instance {
        private final Name name;
        private final UnaryOperator<String> handler;
        private String payload = "";
        private Instant deadline = Instant.MAX;
        private boolean dead;

        Instance(Name name) {
            this.name = name;
            Ports real = wiring.apply(name);
            Ports ports = new Ports(
                    real.planner(),
                    real.settings(),
                    watched(Eks.class, real.eks()),
                    () -> watched(Catalog.class, real.catalogs().get()),
                    watched(Table.class, real.table()),
                    watched(Executions.class, real.executions()),
                    watched(Notifier.class, real.notifier()),
                    watched(Queue.class, real.queue()),
                    real.telemetry(),
                    real.clock(),
                    real.tokens(),
                    real.readers());
            handler = switch (name) {
                case RECONCILE -> streaming(new ReconcileHandler(ports));
                case APPLY -> streaming(new ApplyHandler(ports));
                case TRIGGER -> batching(new TriggerHandler(ports));
            };
        }

        Reply invoke(String event) {
            payload = event;
            deadline = scheduler.instant().plus(name.timeout);
            try {
                String answer = handler.apply(event);
                alive();
                return new Reply(answer, null);
            } catch (RuntimeException e) {
                if (dead) {
                    return new Reply("Task timed out", "Sandbox.Timedout");
                }
                exceptions.add(e);
                return new Reply(String.valueOf(e.getMessage()), e.getClass().getName());
            }
        }

        private void alive() {
            dead |= scheduler.instant().isAfter(deadline);
            if (dead) {
                throw new Killed();
            }
        }

        private <P> P watched(Class<P> port, P real) {
            return port.cast(Proxy.newProxyInstance(
                    port.getClassLoader(), new Class<?>[] {port}, (proxy, method, arguments) -> {
                        alive();
                        try {
                            return interceptor.around(
                                    new Site(
                                            name,
                                            payload,
                                            port,
                                            method.getName(),
                                            arguments == null ? List.of() : Arrays.asList(arguments)),
                                    () -> {
                                        try {
                                            return method.invoke(real, arguments);
                                        } catch (InvocationTargetException e) {
                                            if (e.getCause() instanceof Error error) {
                                                throw error;
                                            }
                                            throw e.getCause() instanceof RuntimeException cause
                                                    ? cause
                                                    : new IllegalStateException(e);
                                        } catch (IllegalAccessException e) {
                                            throw new IllegalStateException(e);
                                        }
                                    });
                        } catch (Killed e) {
                            dead = true;
                            throw e;
                        }
                    }));
        }
    }

    private static UnaryOperator<String> streaming(RequestStreamHandler handler) {
        return payload -> {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            try {
                handler.handleRequest(new ByteArrayInputStream(payload.getBytes(StandardCharsets.UTF_8)), out, null);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return out.toString(StandardCharsets.UTF_8);
        };
    }

    private static UnaryOperator<String> batching(TriggerHandler handler) {
        return payload -> {
            SQSEvent event = new SQSEvent();
            event.setRecords(Json.read(payload, JsonNode.class)
                    .propertyStream()
                    .map(entry -> {
                        SQSEvent.SQSMessage message = new SQSEvent.SQSMessage();
                        message.setMessageId(entry.getKey());
                        message.setBody(entry.getValue().asText());
                        return message;
                    })
                    .toList());
            return Json.write(handler.handleRequest(event, null).getBatchItemFailures().stream()
                    .map(SQSBatchResponse.BatchItemFailure::getItemIdentifier)
                    .toList());
        };
    }
}
