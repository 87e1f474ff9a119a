package eksreconciler.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import eksreconciler.spec.Internal;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The compatibility check fails on each kind of break, and passes what is harmless. */
class SurfaceTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            public class A {}                           | class A {}                                          | Removed or changed: Api$A
            public class A {}                           | @Internal public class A {}                         | Removed or changed: Api$A
            public void f() {}                          | void f() {}                                         | f(): void
            public void f() {}                          | protected void f() {}                               | f(): void
            protected void f() {}                       | ''                                                  | protected f(): void
            public void f() {}                          | public static void f() {}                           | f(): void
            public void f() {}                          | public final void f() {}                            | override f()
            public void f() {}                          | public void f() throws Exception {}                 | f(): void
            public void f(int... all) {}                | public void f(int[] all) {}                         | f(int...)
            public void f(List<String> all) {}          | public void f(List<Long> all) {}                    | f(List<String>)
            public <T> void f(List<T> all) {}           | public <T extends Number> void f(List<T> all) {}    | f<T>(List<T>)
            public class A {}                           | public final class A {}                             | can be extended
            public class A {}                           | public abstract class A {}                          | requires a subclass
            public static class A {}                    | public class A {}                                   | new()
            public class A implements Cloneable {}      | public class A {}                                   | is a Cloneable
            public enum A { X, Y }                      | public enum A { X }                                 | static Y
            public enum Outcome { X }                   | public enum Outcome { X, Y }                        | is one of [X]
            public record A(int x) {}                   | public record A(int x, int y) {}                    | new(int)
            public static final int N = 1;              | public static final int N = 2;                      | N: int = 1
            public int n;                               | public final int n = 0;                             | set n
            public interface A {}                       | public interface A { void f(); }                    | implement f()
            public interface A {}                       | public interface A { @Internal void f(); }          | implement f()
            public interface A {}                       | public interface A extends Runnable {}              | implement run()
            public interface A { default void f() {} }  | public interface A { void f(); }                    | implement f()
            """)
    void aChangeThatBreaksJavaCallersIsNamed(String before, String after, String named) throws Exception {
        assertThat(compiled(after).breaks(compiled(before))).anyMatch(line -> line.contains(named));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            public class A { public void f() {} }          | class B { public void f() {} } public class A extends B {}
            public interface A { void f(); }               | @Internal public interface B { void f(); } public interface A extends B {}
            public interface A { void f(); }               | public interface A { default void f() {} default void g() {} }
            public enum A { X }                            | public enum A { W, X }
            public record A(int x) {}                      | public record A(int x, int y) { public A(int x) { this(x, 0); } }
            public final class A {}                        | public class A {}
            public String toString() { return null; }      | ''
            ''                                             | class B { public class C {} } @Internal public class D {}
            """)
    void aHarmlessChangePasses(String before, String after) throws Exception {
        Surface released = compiled(before);
        Surface current = compiled(after);

        assertThat(current.breaks(released)).isEmpty();
        assertThat(current.subjectsAddedSince(released)).isEmpty();
    }

    @Test
    void aNewPublicTypeIsFoundEvenWhereItIsPublicByDefault() throws Exception {
        assertThat(compiled("@Internal public interface A { record B() {} } public enum C {}")
                        .subjectsAddedSince(compiled("")))
                .containsExactly("Api$A$B", "Api$C");
    }

    @Test
    void aFlagThatIsRenamedOrBecomesRequiredIsNamed() {
        Surface released = command(OptionSpec.builder("-f", "--file").type(String.class));

        assertThat(command(OptionSpec.builder("-f", "--spec").type(String.class).required(true))
                        .breaks(released))
                .contains("Removed or changed: eksr plan | --file VALUE", "Newly required: eksr plan | requires -f");
    }

    @Test
    void aSpecKeyMayRequireThingsOnlyIfItIsNew() {
        Surface released = ProductSurface.ofSchema("""
                {"properties": {"a": {"$ref": "#/definitions/a"}, "b": {}}, "definitions": {"a": {"enum": ["X", "Y"]}}}""");
        Surface current = ProductSurface.ofSchema("""
                {"required": ["a"], "properties": {"a": {"enum": ["X", "Z"]}, "c": {"required": ["d"]}}}""");

        assertThat(current.breaks(released))
                .containsExactly(
                        "Newly required: spec | requires a",
                        "Removed or changed: spec.a | \"Y\"",
                        "Removed or changed: spec.b");
    }

    @Test
    void aNewParameterNeedsADefaultAndAnOutputMustStay() {
        Surface released = ProductSurface.ofTemplate("{Parameters: {}, Outputs: {Arn: {Value: !Ref A}}}");
        Surface current = ProductSurface.ofTemplate(
                "{Parameters: {A: {Type: String}, B: {Type: String, Default: b}}, Outputs: {}}");

        assertThat(current.breaks(released))
                .containsExactly(
                        "Newly required: stack | requires parameter A", "Removed or changed: stack | output Arn");
    }

    @Test
    void aResultKeyThatIsRenamedOnlyInJsonIsNamed() {
        record Before(List<String> steps) {}
        record After(@JsonProperty("actions") List<String> steps) {}

        assertThat(ProductSurface.ofJson(After.class).breaks(ProductSurface.ofJson(Before.class)))
                .contains("Removed or changed: result.steps");
    }

    private static Surface command(OptionSpec.Builder option) {
        return ProductSurface.ofCommands(new CommandLine(CommandSpec.create()
                .name("eksr")
                .addSubcommand("plan", CommandSpec.create().addOption(option.build()))));
    }

    private Surface compiled(String members) throws IOException, ClassNotFoundException {
        Path classes = Files.createTempDirectory(folder, "classes");
        Path source = Files.writeString(
                classes.resolve("Api.java"),
                "import eksreconciler.spec.Internal; import java.util.List; public class Api { " + members + " }");
        String annotation = Internal.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .getPath();
        assertThat(ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(System.out, System.err, "-proc:none", "-cp", annotation, source.toString()))
                .isZero();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classes.toUri().toURL()}, Internal.class.getClassLoader())) {
            List<Class<?>> types = new ArrayList<>();
            for (File file : classes.toFile().listFiles((any, name) -> name.endsWith(".class"))) {
                types.add(loader.loadClass(file.getName().replace(".class", "")));
            }
            return JavaSurface.of(types);
        }
    }
}
