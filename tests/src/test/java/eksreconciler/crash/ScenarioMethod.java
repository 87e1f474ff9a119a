package eksreconciler.crash;

import eksreconciler.run.port.Eks;
import eksreconciler.runner.Checkout;
import eksreconciler.runner.MemoryQueue;
import eksreconciler.runner.Stack;
import eksreconciler.scenario.Scenario;
import eksreconciler.simulation.oracle.Violation;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;

/** One test method of a {@link Scenario}, to be run again. */
record ScenarioMethod(Class<? extends Scenario> type, Method method, List<Object> arguments) {
    /** Every scenario in the checkout, in a fixed order. */
    static List<ScenarioMethod> all() throws IOException, ClassNotFoundException {
        List<ScenarioMethod> scenarios = new ArrayList<>();
        String folder = Scenario.class.getPackageName();
        try (Stream<Path> files =
                Files.list(Checkout.root().resolve("tests/src/test/java/" + folder.replace('.', '/')))) {
            for (String file : files.map(path -> path.getFileName().toString())
                    .filter(name -> name.endsWith("Test.java"))
                    .sorted()
                    .toList()) {
                Class<?> type = Class.forName(folder + "." + file.replace(".java", ""));
                if (Scenario.class.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers())) {
                    Stream.of(type.getDeclaredMethods())
                            .sorted(Comparator.comparing(Method::getName))
                            .flatMap(method -> cases(method)
                                    .map(arguments ->
                                            new ScenarioMethod(type.asSubclass(Scenario.class), method, arguments)))
                            .forEach(scenarios::add);
                }
            }
        }
        return scenarios;
    }

    /** Runs it on a new stack, which {@code arrange} gets first. With {@code toTheEnd}, a failed check does not stop it. */
    EndState play(boolean toTheEnd, Consumer<Scenario> arrange) {
        try {
            Constructor<? extends Scenario> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            Scenario scenario = constructor.newInstance();
            scenario.stack.overTheWire(false);
            if (toTheEnd) {
                scenario.carryOnAfterFailedChecks();
            }
            arrange.accept(scenario);
            Set<String> landed = tokensThatLand(scenario.stack);
            Optional<Throwable> failure = run(scenario);
            Optional<Throwable> later =
                    failure.filter(Violation.class::isInstance).or(() -> linger(scenario.stack));
            return EndState.of(scenario.stack, landed, later.or(() -> failure));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot run " + this, e);
        }
    }

    /** Whether it has too many calls, or too many similar cases, for a fault at each. */
    boolean large() {
        return !arguments.isEmpty()
                || Stream.of(type, method)
                        .anyMatch(element -> AnnotationSupport.findRepeatableAnnotations(element, Tag.class).stream()
                                .anyMatch(tag -> tag.value().equals("large")));
    }

    @Override
    public String toString() {
        return type.getSimpleName() + "." + method.getName() + (arguments.isEmpty() ? "" : arguments);
    }

    private static Set<String> tokensThatLand(Stack stack) {
        Set<String> tokens = new HashSet<>();
        stack.functions.layer((site, call) -> {
            if (site.port() != Eks.class || !site.writes()) {
                return call.get();
            }
            int before = stack.simulator.writes().size();
            Object answer = call.get();
            if (stack.simulator.writes().size() > before) {
                tokens.add(site.arguments().get(1).toString());
            }
            return answer;
        });
        return tokens;
    }

    /** A scenario may end before a failed message is delivered again, so recovery gets time to finish. */
    private static Optional<Throwable> linger(Stack stack) {
        try {
            stack.scheduler.runFor(MemoryQueue.VISIBILITY.plusMinutes(3));
            return Optional.empty();
        } catch (AssertionError e) {
            return Optional.of(e);
        }
    }

    /** The arguments of each run of a test method; none for any other method. */
    private static Stream<List<Object>> cases(Method method) {
        MethodSource source = method.getAnnotation(MethodSource.class);
        if (source == null) {
            return method.isAnnotationPresent(Test.class) ? Stream.of(List.of()) : Stream.empty();
        }
        Method factory = ReflectionSupport.findMethod(method.getDeclaringClass(), source.value()[0])
                .orElseThrow();
        return ((Stream<?>) ReflectionSupport.invokeMethod(factory, null))
                .map(each -> List.of(((Arguments) each).get()));
    }

    private Optional<Throwable> run(Scenario scenario) throws IllegalAccessException {
        Stream<Method> setUp =
                Stream.of(type.getDeclaredMethods()).filter(each -> each.isAnnotationPresent(BeforeEach.class));
        try {
            for (Method step : Stream.concat(setUp, Stream.of(method)).toList()) {
                step.setAccessible(true);
                step.invoke(scenario, step.equals(method) ? arguments.toArray() : new Object[0]);
            }
            return Optional.empty();
        } catch (InvocationTargetException e) {
            return Optional.of(Objects.requireNonNull(e.getCause()));
        }
    }
}
