package eksreconciler.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "resume", description = "End a pause, and finish what was asked for.", footer = "  eksr resume prod")
final class ResumeCommand extends PauseCommand {
    @Option(names = "--no-wait", description = "Start the execution and return, with exit code 2.")
    boolean noWait;

    @Override
    public int run(Session session) {
        return act(session, "resume", !noWait).exitCode();
    }
}
