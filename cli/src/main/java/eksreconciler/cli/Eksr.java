package eksreconciler.cli;

import eksreconciler.cli.backend.AwsBackend;
import eksreconciler.cli.backend.Backend;
import eksreconciler.cli.backend.Failure;
import eksreconciler.cli.backend.Failures;
import eksreconciler.cli.term.CtrlC;
import eksreconciler.cli.term.Host;
import eksreconciler.cli.term.Line;
import eksreconciler.cli.term.Screen;
import eksreconciler.cli.term.Style;
import eksreconciler.cli.term.Terminals;
import eksreconciler.cli.view.Markdown;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The eksr command: parses the arguments, runs one subcommand, and turns any error into one line. */
@Command(
        name = "eksr",
        description = "Keeps Amazon EKS clusters as their specs say.",
        synopsisSubcommandLabel = "COMMAND",
        commandListHeading = "%nCommands:%n",
        footer = {
            "  eksr export prod > prod.yaml",
            "  eksr plan -f prod.yaml --approve 'adopt:*'",
            "  eksr apply -f prod.yaml",
            "  eksr status prod",
            "",
            "Exit codes: 0 done, 1 failed, 2 changes or work remain, 3 rejected."
        })
public final class Eksr {
    private static final Pattern MARKDOWN = Pattern.compile("(?:^| )--format[ =](?i:markdown)(?: |$)");
    private static final List<Class<?>> COMMANDS = List.of(
            ValidateCommand.class,
            PlanCommand.class,
            ApplyCommand.class,
            StatusCommand.class,
            HistoryCommand.class,
            ReconcileCommand.class,
            PauseCommand.class,
            ResumeCommand.class,
            ExportCommand.class,
            ConvertCommand.class,
            ForgetCommand.class,
            SchemaCommand.class,
            CompletionCommand.class,
            CheckoutCommand.Demo.class,
            CheckoutCommand.Local.class,
            CheckoutCommand.Simulate.class,
            CheckoutCommand.Bench.class,
            HelpCommand.class);

    @Mixin
    final Session session;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show help, with examples.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    public Eksr(Host host, Function<Backend.Target, Backend> connector) {
        session = new Session(host, connector);
    }

    public static void main(String[] arguments) {
        Map<String, String> environment = System.getenv();
        CtrlC ctrlC = new CtrlC();
        Host host = new Host(
                System.in,
                new Screen(new FileOutputStream(FileDescriptor.out), Terminals.isTerminal(1), environment),
                new Screen(new FileOutputStream(FileDescriptor.err), Terminals.isTerminal(2), environment),
                Terminals.isTerminal(0),
                environment,
                InstantSource.system(),
                ctrlC);
        System.exit(ctrlC.finish(new Eksr(host, target -> new AwsBackend(target)).run(arguments)));
    }

    /** Returns the exit code. */
    public int run(String... arguments) {
        Host host = session.host;
        int exitCode;
        try {
            exitCode = execute(parser(arguments).parseArgs(arguments));
        } catch (ParameterException e) {
            // Parsing may have stopped before it got there.
            session.json = List.of(arguments).contains("--json");
            session.markdown = MARKDOWN.matcher(String.join(" ", arguments)).find();
            exitCode = fail(usage(e));
        } catch (RuntimeException e) {
            if (host.environment().containsKey("EKSR_DEBUG")) {
                StringWriter trace = new StringWriter();
                e.printStackTrace(new PrintWriter(trace));
                host.err()
                        .print(trace.toString()
                                .replace("\t", "    ")
                                .lines()
                                .map(Line::of)
                                .toList());
            }
            exitCode = fail(Failures.explain(e));
        }
        if (host.out().broken()) {
            host.err().print(Line.of("eksr: Cannot write to standard output, so what it holds is incomplete."));
            return 1;
        }
        return exitCode;
    }

    private CommandLine parser(String[] arguments) {
        CommandLine parser = new CommandLine(this);
        // Reflecting on every command is slow, and one that comes first needs no other.
        List<Class<?>> named = COMMANDS.stream()
                .filter(type -> type != CompletionCommand.class && type != HelpCommand.class)
                .filter(type -> arguments.length > 0
                        && type.getAnnotation(Command.class).name().equals(arguments[0]))
                .toList();
        (named.isEmpty() ? COMMANDS : named).forEach(parser::addSubcommand);
        return parser.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setAllowSubcommandsAsOptionParameters(true);
    }

    private int execute(ParseResult parsed) {
        List<CommandLine> path = parsed.asCommandLineList();
        CommandLine last = path.get(path.size() - 1);
        if (version) {
            String number =
                    Objects.requireNonNullElse(Eksr.class.getPackage().getImplementationVersion(), "unpackaged");
            session.answer(Map.of("version", number), () -> List.of(Line.of("eksr " + number)));
            return 0;
        }
        if (help) {
            return HelpCommand.show(session, last);
        }
        if (last.getCommand() instanceof Subcommand command) {
            return command.run(session);
        }
        throw new ParameterException(last, "Name a command, such as plan, apply or status");
    }

    private static Failure usage(ParameterException error) {
        List<String> near =
                error instanceof UnmatchedArgumentException unmatched ? unmatched.getSuggestions() : List.of();
        return Failure.rejected(
                "USAGE",
                error.getMessage() + ".",
                (near.isEmpty() ? "" : "Did you mean " + near.get(0) + "? ") + "See "
                        + error.getCommandLine().getCommandSpec().qualifiedName() + " --help.");
    }

    private int fail(Failure failure) {
        session.host.err().print(Line.of(Style.RED, "eksr: ").add(failure.line()));
        return session.end(failure.result(), result -> session.markdown ? Markdown.plan(result, null) : List.of());
    }
}
