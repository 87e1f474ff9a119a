package eksreconciler.e2e;

import eksreconciler.demo.stack.LocalCloud;
import eksreconciler.runner.Checkout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Gives every test the same local stack. JUnit stops it after the last test; its logs stay in tests/target/e2e-*. */
final class SharedCloud implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == LocalCloud.class;
    }

    @Override
    public LocalCloud resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(LocalCloud.class, type -> start(), LocalCloud.class);
    }

    private static LocalCloud start() {
        try {
            return LocalCloud.start(Files.createTempDirectory(Checkout.root().resolve("tests/target"), "e2e-"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
