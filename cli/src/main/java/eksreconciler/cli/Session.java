package eksreconciler.cli;

import eksreconciler.cli.backend.Backend;
import eksreconciler.cli.backend.Failure;
import eksreconciler.cli.follow.Follower;
import eksreconciler.cli.term.Host;
import eksreconciler.cli.term.Inert;
import eksreconciler.cli.term.Line;
import eksreconciler.cli.term.Screen;
import eksreconciler.cli.view.Words;
import eksreconciler.run.result.Result;
import eksreconciler.spec.Json;
import eksreconciler.spec.Spec;
import eksreconciler.spec.read.SpecWriter;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that every command takes, and what follows from them: where output goes, and which account and stack to use. */
final class Session {
    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print nothing but JSON on standard output.")
    boolean json;

    @Option(
            names = "--stack",
            paramLabel = "NAME",
            scope = ScopeType.INHERIT,
            converter = Converters.NotBlank.class,
            description = "The reconciler's stack. Default: " + Backend.DEFAULT_STACK)
    @Nullable
    String stack;

    @Option(
            names = "--region",
            paramLabel = "REGION",
            scope = ScopeType.INHERIT,
            converter = Converters.NotBlank.class,
            description = "Default: AWS_REGION, or the profile's.")
    @Nullable
    String region;

    @Option(
            names = "--profile",
            paramLabel = "NAME",
            scope = ScopeType.INHERIT,
            converter = Converters.NotBlank.class,
            description = "The AWS profile to use.")
    @Nullable
    String profile;

    /** Whether standard output is bound for a pull-request comment, which must then show an error too. */
    boolean markdown;

    final Host host;
    private final Function<Backend.Target, Backend> connector;

    Session(Host host, Function<Backend.Target, Backend> connector) {
        this.host = host;
        this.connector = connector;
    }

    /** Returns at once. */
    Backend connect(boolean stackless) {
        if (stackless && stack != null) {
            throw Failure.rejected("USAGE", "--stack and --no-stack contradict each other.", "Give one of them.");
        }
        return connector.apply(new Backend.Target(stack, region, profile, stackless));
    }

    Backend connectToStack() {
        return requireStack(connect(false));
    }

    Backend requireStack(Backend backend) {
        if (!backend.deployed()) {
            throw Backend.noStack(Backend.DEFAULT_STACK, backend.region());
        }
        return backend;
    }

    /** Where plans and progress go. */
    Screen commentary() {
        return json ? host.err() : host.out();
    }

    Follower follower(Backend backend, Screen screen, String cluster) {
        String pickUp = "eksr status " + cluster + " --follow" + flag("--stack", stack) + flag("--region", region)
                + flag("--profile", profile);
        return new Follower(backend, host, screen, cluster, pickUp);
    }

    /** Prints a command's answer in the form that was asked for. */
    void answer(Object value, Supplier<List<Line>> text) {
        if (json) {
            printJson(value);
        } else {
            host.out().print(text.get());
        }
    }

    int end(Result result, Function<Result, List<Line>> text) {
        answer(result, () -> text.apply(result));
        return result.exitCode();
    }

    void printSpec(Spec spec) {
        if (json) {
            printJson(spec);
        } else {
            host.out().document(SpecWriter.yaml(spec));
        }
    }

    void printJson(Object value) {
        host.out().document(Inert.json(Json.MAPPER.valueToTree(value).toPrettyString()) + "\n");
    }

    private static String flag(String name, @Nullable String value) {
        return value == null ? "" : " " + name + " " + Words.quoted(value);
    }
}
