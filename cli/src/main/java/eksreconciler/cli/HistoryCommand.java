package eksreconciler.cli;

import eksreconciler.cli.backend.Failure;
import eksreconciler.cli.view.History;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "history",
        description = "Show who asked for what, how it ended, and where the time went.",
        footer = {"  eksr history prod", "  eksr history prod --since 12h"})
final class HistoryCommand extends ClusterCommand {
    @Option(
            names = "--since",
            paramLabel = "AGE",
            converter = Converters.Age.class,
            description = "Such as 30m, 12h or 7d. Default: all that is kept, which is 90 days.")
    @Nullable
    Duration age;

    @Override
    public int run(Session session) {
        Ledger ledger = session.connectToStack().ports().load(cluster);
        if (ledger.get(Slot.CLUSTER).isEmpty()) {
            throw Failure.rejected(
                    "NOT_MANAGED",
                    "No spec has been applied to " + cluster + " through this stack.",
                    "Check the name with eksr status.");
        }
        Instant now = session.host.clock().instant();
        History history = History.read(ledger, age == null ? Instant.EPOCH : now.minus(age), now);
        session.answer(history, history::lines);
        return 0;
    }
}
