package eksreconciler.runner;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds the project's files from wherever a test or tool was started. */
public final class Checkout {
    private Checkout() {}

    public static Path root() {
        return Stream.iterate(
                        Path.of(System.getProperty("eksr.root", "")).toAbsolutePath(),
                        Objects::nonNull,
                        Path::getParent)
                .filter(folder -> Files.exists(folder.resolve("template.yaml")))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("Run this inside a checkout"));
    }
}
