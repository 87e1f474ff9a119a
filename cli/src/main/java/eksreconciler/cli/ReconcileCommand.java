package eksreconciler.cli;

import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "reconcile",
        description = "Apply the stored spec again, disruptive repairs included.",
        footer = {"  eksr reconcile prod", "  eksr reconcile prod --approve retire:nodegroup/kafka"})
final class ReconcileCommand extends ClusterCommand {
    @Mixin
    private final RunOptions options = new RunOptions();

    @Override
    public int run(Session session) {
        return new Submission(session, session.connectToStack(), options, Optional.empty())
                .run(cluster, Optional.empty());
    }
}
