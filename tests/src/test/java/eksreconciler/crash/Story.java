package eksreconciler.crash;

import eksreconciler.runner.Checkout;
import eksreconciler.runner.Stack;
import eksreconciler.scenario.Scenario;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One test method of a {@link Scenario}, to be told again. */
record Story(Class<? extends Scenario> type, Method method) {
    /** Every scenario in the checkout, in a fixed order. */
    static List<Story> all() throws IOException, ClassNotFoundException {
        List<Story> stories = new ArrayList<>();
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
                            .filter(method -> method.isAnnotationPresent(Test.class) && method.getParameterCount() == 0)
                            .sorted(Comparator.comparing(Method::getName))
                            .forEach(method -> stories.add(new Story(type.asSubclass(Scenario.class), method)));
                }
            }
        }
        return stories;
    }

    /** Tells it on a new stack, which {@code arrange} gets first. */
    Ending tell(Consumer<Stack> arrange) {
        try {
            Constructor<? extends Scenario> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            Scenario scenario = constructor.newInstance();
            arrange.accept(scenario.stack);
            Optional<Throwable> failure = run(scenario);
            return Ending.of(scenario.stack, failure);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot run " + this, e);
        }
    }

    @Override
    public String toString() {
        return type.getSimpleName() + "." + method.getName();
    }

    private Optional<Throwable> run(Scenario scenario) throws IllegalAccessException {
        Stream<Method> setUp =
                Stream.of(type.getDeclaredMethods()).filter(each -> each.isAnnotationPresent(BeforeEach.class));
        try {
            for (Method step : Stream.concat(setUp, Stream.of(method)).toList()) {
                step.setAccessible(true);
                step.invoke(scenario);
            }
            return Optional.empty();
        } catch (InvocationTargetException e) {
            return Optional.of(Objects.requireNonNull(e.getCause()));
        }
    }
}
