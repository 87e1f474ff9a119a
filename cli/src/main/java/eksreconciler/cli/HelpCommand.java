package eksreconciler.cli;

import eksreconciler.cli.term.Screen;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** In place of picocli's own, which would bypass our streams and our choice of colour. */
@Command(name = "help", description = "Show a command's options and examples.", footer = "  eksr help apply")
final class HelpCommand implements Subcommand {
    @Parameters(paramLabel = "COMMAND", arity = "0..1")
    @Nullable
    String name;

    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public int run(Session session) {
        CommandLine root = Objects.requireNonNull(spec).root().commandLine();
        CommandLine command = name == null ? root : root.getSubcommands().get(name);
        if (command == null) {
            throw new ParameterException(root, "There is no command '" + name + "'");
        }
        return show(session, command);
    }

    static int show(Session session, CommandLine command) {
        Screen screen = session.commentary();
        command.getCommandSpec()
                .usageMessage()
                .descriptionHeading("%n")
                .optionListHeading("%nOptions:%n")
                .footerHeading("%nExamples:%n")
                .sortOptions(false)
                .abbreviateSynopsis(true);
        screen.document(command.getUsageMessage(screen.hasColour() ? Ansi.ON : Ansi.OFF));
        return 0;
    }
}
