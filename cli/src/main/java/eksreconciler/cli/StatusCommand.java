package eksreconciler.cli;

import eksreconciler.cli.backend.Backend;
import eksreconciler.cli.backend.Failure;
import eksreconciler.cli.backend.Workflow;
import eksreconciler.cli.view.Fleet;
import eksreconciler.cli.view.Reports;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.Lease;
import eksreconciler.run.state.Slot;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "status",
        description = "Compare a cluster with its stored spec, or list the fleet.",
        footer = {"  eksr status", "  eksr status prod", "  eksr status prod --follow"})
final class StatusCommand implements Subcommand {
    @Parameters(
            paramLabel = "CLUSTER",
            arity = "0..1",
            converter = Converters.ClusterName.class,
            description = "Without it, every managed cluster is listed.")
    @Nullable
    String cluster;

    @Option(names = "--follow", description = "First follow the cluster's open run, if it has one.")
    boolean follow;

    @Override
    public int run(Session session) {
        if (cluster == null) {
            return fleet(session);
        }
        Backend backend = session.connectToStack();
        if (follow) {
            Optional<Result> unfinished =
                    follow(session, backend, cluster).filter(result -> result.continuedIn() != null);
            if (unfinished.isPresent()) {
                return session.end(unfinished.get(), result -> Reports.ending(result, List.of(), null));
            }
        }
        return session.end(
                backend.status(cluster),
                status -> Reports.status(status, session.host.clock().instant()));
    }

    private int fleet(Session session) {
        if (follow) {
            throw Failure.rejected("USAGE", "--follow needs a cluster.", "Run: eksr status CLUSTER --follow");
        }
        Fleet fleet = Fleet.read(session.connectToStack().ports());
        session.answer(fleet, () -> fleet.lines(session.host.clock().instant()));
        return fleet.exitCode();
    }

    private static Optional<Result> follow(Session session, Backend backend, String cluster) {
        Optional<Lease> lease = backend.ports().open(cluster).get(Slot.LEASE);
        return lease.map(Lease::holder)
                .map(holder -> new Workflow.Execution(
                        backend.ports().executions().arn(holder),
                        lease.orElseThrow().run().startedAt()))
                .map(session.follower(backend, session.commentary(), cluster)::follow);
    }
}
