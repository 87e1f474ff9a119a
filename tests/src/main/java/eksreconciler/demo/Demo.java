package eksreconciler.demo;

import eksreconciler.demo.stack.LocalCloud;
import eksreconciler.runner.Checkout;
import eksreconciler.spec.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Plays every act at once on a local stack of its own, and prints them in order. */
@Command(
        name = "eksr demo",
        exitCodeOnInvalidInput = 3,
        description = {
            "Deploys the stack into LocalStack, takes failures that users of other EKS tools have reported through it,"
                    + " and stops it. Needs no AWS account and no Docker.",
            "Exits with 1 if a result is not as told."
        })
public final class Demo implements Callable<Integer> {
    private record Report(
            boolean passed,
            List<ActResult> acts,
            @Nullable String error,
            @Nullable String logs) {}

    @Option(names = "--json", description = "Print JSON alone on stdout.")
    boolean json;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"--stack", "--region", "--profile"},
            paramLabel = "NAME",
            description = "Ignored: the demo has a stack of its own.")
    List<String> ignored = new ArrayList<>();

    /** After Ctrl-C, acts fail because the stack is going, which is no news. */
    private volatile boolean interrupted;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Demo()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> interrupted = true));
        Path folder = Files.createTempDirectory(
                Files.createDirectories(Checkout.root().resolve(".local")), "demo-");
        System.err.println("Deploying template.yaml into LocalStack, beside a simulated EKS."
                + " The first run also installs LocalStack and SAM into .local/tools.");
        List<ActResult> acts = new ArrayList<>();
        String error = null;
        try (LocalCloud cloud = LocalCloud.start(folder)) {
            System.err.println("Playing " + Act.all().size() + " acts side by side, each on its own cluster."
                    + " Lines with | are excerpts of real output.");
            play(cloud, acts);
        } catch (RuntimeException e) {
            error = Objects.requireNonNullElse(e.getMessage(), e.toString());
        }
        boolean passed = error == null && acts.stream().allMatch(ActResult::passed);
        if (passed) {
            delete(folder);
        }
        if (!interrupted) {
            print(new Report(passed, acts, error, passed ? null : folder.toString()));
        }
        return passed ? 0 : 1;
    }

    private void play(LocalCloud cloud, List<ActResult> acts) {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            List<CompletableFuture<ActResult>> running = Act.all().stream()
                    .map(act -> CompletableFuture.supplyAsync(() -> ActResult.of(act, cloud), threads))
                    .toList();
            for (CompletableFuture<ActResult> act : running) {
                acts.add(act.join());
                if (!json && !interrupted) {
                    System.out.print("\n" + acts.size() + ". " + act.join().text());
                }
            }
        } finally {
            threads.shutdownNow();
        }
    }

    private void print(Report report) {
        if (report.error() != null) {
            System.err.println("eksr: " + report.error().strip());
        }
        if (json) {
            System.out.println(Json.write(report));
        } else if (report.passed()) {
            System.out.println("\nAll " + report.acts().size() + " acts ended as told, and the local stack is stopped."
                    + " To try your own spec: ./eksr local up");
        } else {
            System.out.println("\nThe demo failed. Its logs are in " + report.logs());
        }
    }

    private static void delete(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
