package eksreconciler.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.cli.view.Reports;
import eksreconciler.run.result.Result;
import eksreconciler.spec.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "pause",
        description = "Let no step start on a cluster. Those under way finish.",
        footer = "  eksr pause prod --reason 'incident 4711'")
class PauseCommand extends ClusterCommand {
    @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for whoever looks next.")
    @Nullable
    String reason;

    @Option(
            names = {"-y", "--yes"},
            hidden = true)
    boolean yes;

    @Override
    public int run(Session session) {
        Result result = act(session, "pause", true);
        // Pending work is normal after a pause. But a run that is still open may not have stored the pause yet.
        return result.outcome().bad() || result.continuedIn() != null ? result.exitCode() : 0;
    }

    final Result act(Session session, String action, boolean wait) {
        ObjectNode input =
                Json.MAPPER.createObjectNode().put("cluster", cluster).put("action", action);
        if (reason != null) {
            input.put("reason", reason);
        }
        Result result = session.follower(session.connectToStack(), session.commentary(), cluster)
                .run(action, input, wait);
        session.answer(result, () -> Reports.ending(result, List.of(), null));
        return result;
    }
}
