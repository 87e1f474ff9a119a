package eksreconciler.cli;

import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Print a completion script for bash and zsh.",
        footer = "  source <(eksr completion)")
final class CompletionCommand implements Subcommand {
    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public int run(Session session) {
        String script =
                AutoComplete.bash("eksr", Objects.requireNonNull(spec).root().commandLine());
        if (session.json) {
            session.printJson(Map.of("script", script));
        } else {
            session.host.out().document(script);
        }
        return 0;
    }
}
