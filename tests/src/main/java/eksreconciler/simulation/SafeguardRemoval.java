package eksreconciler.simulation;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Shows that the simulation can fail: it runs against a scratch copy of the engine that lacks one safeguard. */
public final class SafeguardRemoval implements LongFunction<Optional<String>> {
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    /** The one method that is called across class loaders, hence its JDK types. */
    @Override
    public Optional<String> apply(long seed) {
        return Simulation.run(seed, false).violation().map(violation -> seed + " | " + violation.getMessage());
    }

    /** Prints a Markdown table. False if some removal went unnoticed. */
    static boolean report(long from, int seeds, int threads) {
        System.out.println("| Removed | First seed | Violation |\n|---|---|---|");

        ForkJoinPool pool = new ForkJoinPool(threads);
        List<ForkJoinTask<Optional<String>>> searches = Safeguard.ALL.stream()
                .map(safeguard -> pool.submit(() -> firstViolation(
                        safeguard, LongStream.range(from, from + seeds).boxed())))
                .toList();
        for (int i = 0; i < searches.size(); i++) {
            System.out.println("| " + Safeguard.ALL.get(i).name() + " | "
                    + searches.get(i).join().orElse("none | not caught in " + seeds + " seeds") + " |");
        }
        return searches.stream().allMatch(search -> search.join().isPresent());
    }

    /** A seed that fails with the safeguard in place proves nothing, and is passed over. */
    @SuppressWarnings("unchecked") // it is this class, from another loader
    private static Optional<String> firstViolation(Safeguard safeguard, Stream<Long> seeds) {
        try {
            Path scratch = Files.createTempDirectory("eksr-safeguard");
            try (URLClassLoader loader = new Shadowing(scratch)) {
                compile(safeguard, scratch);
                LongFunction<Optional<String>> simulation =
                        (LongFunction<Optional<String>>) loader.loadClass(SafeguardRemoval.class.getName())
                                .getConstructor()
                                .newInstance();
                return seeds.map(seed -> simulation
                                .apply(seed)
                                .filter(any ->
                                        new SafeguardRemoval().apply(seed).isEmpty()))
                        .flatMap(Optional::stream)
                        .findFirst();
            } finally {
                try (Stream<Path> files = Files.walk(scratch)) {
                    files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
                }
            }
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot run without: " + safeguard.name(), e);
        }
    }

    private static void compile(Safeguard safeguard, Path scratch) throws IOException {
        Path source = scratch.resolve(Path.of(safeguard.file() + ".java").getFileName());
        Files.writeString(source, safeguard.removed());
        String[] arguments = {
            "-proc:none", "-parameters", "-cp", CLASS_PATH, "-d", scratch.toString(), source.toString()
        };
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments) != 0) {
            throw new IllegalStateException(safeguard.file() + " does not compile without: " + safeguard.name());
        }
    }

    /** Loads the project's classes anew, the scratch folder's first. Libraries are shared, and so stay warm. */
    private static final class Shadowing extends URLClassLoader {
        Shadowing(Path scratch) throws IOException {
            super(new URL[] {scratch.toUri().toURL()}, SafeguardRemoval.class.getClassLoader());
            for (String entry : CLASS_PATH.split(File.pathSeparator, -1)) {
                addURL(Path.of(entry).toUri().toURL());
            }
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("eksreconciler.")) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded == null ? findClass(name) : loaded;
        }
    }
}
