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
        return act(session, "pause", true);
    }

    final int act(Session session, String action, boolean wait) {
        ObjectNode input =
                Json.MAPPER.createObjectNode().put("cluster", cluster).put("action", action);
        if (reason != null) {
            input.put("reason", reason);
        }
        Result result = session.follower(session.connectToStack(), session.commentary(), cluster)
                .run(action, input, wait);
        return session.end(result, ended -> Reports.ending(ended, List.of(), null));
    }
}
