package eksreconciler.runner;

import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.lambda.ApplyHandler;
import eksreconciler.lambda.ReconcileHandler;
import eksreconciler.lambda.TriggerHandler;
import eksreconciler.lambda.TriggerStreamHandler;
import eksreconciler.run.Ports;
import eksreconciler.simulator.Arns;
import eksreconciler.spec.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Lambda, in process: pools of the real handlers, with every call that they make open to an {@link Interceptor}. */
public final class Functions {
    /** What one invocation adds to the virtual clock. */
    static final Duration LATENCY = Duration.ofMillis(100);

    /** How long after its function's time-out a call that was on its way can still land. */
    public static final Duration IN_FLIGHT = Duration.ofSeconds(5);

    private static final Set<String> WRITES = Set.of("commit", "send", "start", "tell", "deadLetter");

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
            return valueOf(resource.substring("${".length(), resource.indexOf("Function}"))
                    .toUpperCase(Locale.ROOT));
        }
    }

    /** With an error, the payload is its message. */
    public record Reply(String payload, @Nullable String error) {}

    /** A call that a function is about to make through one of its ports. */
    public record Site(Invocation invocation, Class<?> port, String method, List<Object> arguments) {
        public Name function() {
            return invocation.function();
        }

        public String payload() {
            return invocation.payload();
        }

        /** Whether it changes anything outside the function. */
        public boolean writes() {
            return WRITES.contains(method);
        }

        @Override
        public String toString() {
            return port.getSimpleName() + "." + method;
        }
    }

    /** How much later than usual an invocation starts, and how much later its reply arrives. */
    public record Delay(Duration before, Duration after) {
        public static final Delay NONE = new Delay(Duration.ZERO, Duration.ZERO);
    }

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
    private Interceptor layers = (site, call) -> call.get();
    private BiConsumer<Invocation, Reply> onReply = (invocation, reply) -> {};
    private IntFunction<Delay> delays = number -> Delay.NONE;
    private Predicate<Invocation> throttled = invocation -> false;
    private int invocations;

    Functions(Scheduler scheduler, Function<Name, Ports> wiring) {
        this.scheduler = scheduler;
        this.wiring = wiring;
    }

    /** Replaces the outermost interceptor. */
    public void intercept(Interceptor next) {
        interceptor = next;
    }

    /** Adds an interceptor for good, nearer to the port than all before it. */
    public void layer(Interceptor inner) {
        Interceptor outer = layers;
        layers = (site, call) -> outer.around(site, () -> inner.around(site, call));
    }

    public void onReply(BiConsumer<Invocation, Reply> listener) {
        onReply = onReply.andThen(listener);
    }

    /** Slows invocations down, by their number, with nothing failing. */
    public void delay(IntFunction<Delay> byNumber) {
        delays = byNumber;
    }

    /** Lambda refuses these invocations from Step Functions, as it does at the account's concurrency limit. */
    public void throttle(Predicate<Invocation> which) {
        throttled = which;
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
        return invoke(++invocations, name, payload);
    }

    /** As Step Functions and SQS invoke. */
    void dispatch(Name name, String payload, Consumer<Reply> caller) {
        int number = ++invocations;
        Delay delay = delays.apply(number);
        after(delay.before(), () -> {
            Reply reply =
                    name != Name.TRIGGER && throttled.test(new Invocation(number, name, payload, scheduler.instant()))
                            ? new Reply("Rate Exceeded.", "Lambda.TooManyRequestsException")
                            : invoke(number, name, payload);
            after(delay.after(), () -> caller.accept(reply));
        });
    }

    private void after(Duration delay, Runnable work) {
        if (delay.isZero()) {
            work.run();
        } else {
            scheduler.after(delay, work);
        }
    }

    private Reply invoke(int number, Name name, String payload) {
        List<Instance> pool = idle.computeIfAbsent(name, any -> new ArrayList<>());
        Instance instance = pool.isEmpty() ? new Instance(name) : pool.remove(pool.size() - 1);
        Invocation invocation = new Invocation(number, name, payload, scheduler.instant());
        Reply reply = instance.invoke(invocation);
        instance.requireChecksHeld();
        if (!instance.dead) {
            pool.add(instance);
        }
        onReply.accept(invocation, reply);
        return reply;
    }

    private final class Instance {
        private final UnaryOperator<String> handler;
        private @Nullable Invocation current;
        private boolean dead;
        private @Nullable AssertionError failedCheck;

        Instance(Name name) {
            Ports ports = InterceptedPorts.of(wiring.apply(name), this::call);
            handler = switch (name) {
                case RECONCILE -> streaming(new ReconcileHandler(ports));
                case APPLY -> streaming(new ApplyHandler(ports));
                case TRIGGER -> batching(streaming(new TriggerStreamHandler(new TriggerHandler(ports))));
            };
        }

        Reply invoke(Invocation invocation) {
            current = invocation;
            try {
                String answer = handler.apply(invocation.payload());
                requireAlive(invocation);
                return new Reply(answer, null);
            } catch (RuntimeException e) {
                if (dead) {
                    return new Reply("Task timed out", "Sandbox.Timedout");
                }
                exceptions.add(e);
                return new Reply(String.valueOf(e.getMessage()), e.getClass().getName());
            }
        }

        /** A check can fail during a call, and a handler that reads through futures would wrap that and might catch it. */
        void requireChecksHeld() {
            if (failedCheck != null) {
                throw failedCheck;
            }
        }

        private void requireAlive(Invocation invocation) {
            dead |= scheduler.instant().isAfter(invocation.deadline());
            if (dead) {
                throw new Killed();
            }
        }

        private @Nullable Object call(
                Class<?> port, String method, List<Object> arguments, Supplier<@Nullable Object> real) {
            Invocation invocation = Objects.requireNonNull(current);
            requireAlive(invocation);
            Site site = new Site(invocation, port, method, arguments);
            try {
                return interceptor.around(
                        site,
                        () -> layers.around(site, () -> {
                            if (scheduler
                                    .instant()
                                    .isAfter(invocation.deadline().plus(IN_FLIGHT))) {
                                throw new Killed();
                            }
                            return real.get();
                        }));
            } catch (Killed e) {
                dead = true;
                throw e;
            } catch (AssertionError e) {
                failedCheck = Objects.requireNonNullElse(failedCheck, e);
                throw e;
            }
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

    /** Speaks to the handler in the shapes that Lambda uses for SQS. */
    private static UnaryOperator<String> batching(UnaryOperator<String> handler) {
        return payload -> {
            List<Map<String, String>> records = Json.read(payload, JsonNode.class)
                    .propertyStream()
                    .map(entry -> Map.of(
                            "messageId",
                            entry.getKey(),
                            "body",
                            entry.getValue().asText()))
                    .toList();
            JsonNode reply = Json.read(handler.apply(Json.write(Map.of("Records", records))), JsonNode.class);
            return Json.write(reply.path("batchItemFailures").findValuesAsText("itemIdentifier"));
        };
    }
}
