package eksreconciler.cli;

import eksreconciler.cli.backend.Backend;
import eksreconciler.cli.backend.Failure;
import eksreconciler.cli.export.Exporter;
import eksreconciler.cli.term.Line;
import eksreconciler.cli.term.Style;
import eksreconciler.cli.view.Findings;
import eksreconciler.spec.Finding;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "export",
        description = "Print a live cluster as a spec. Only reads, and needs no stack.",
        footer = {"  eksr export prod > prod.yaml", "  eksr apply -f prod.yaml --approve 'adopt:*'"})
final class ExportCommand extends ClusterCommand {
    @Option(names = "--no-stack", description = PlanCommand.NO_STACK)
    boolean stackless;

    @Override
    public int run(Session session) {
        Backend backend = session.connect(stackless);
        backend.warmUp();
        Exporter.Export export = Exporter.export(backend.ports(), backend.eks(), cluster)
                .orElseThrow(() -> Failure.rejected(
                        "CLUSTER_NOT_FOUND",
                        "EKS has no cluster named " + cluster + " in " + backend.region() + ".",
                        "Check the name, the account and --region."));
        session.host.err().print(Findings.lines(export.findings(), null));
        if (!backend.deployed() && !stackless) {
            session.host
                    .err()
                    .print(Line.of(Style.CYAN, "note: ")
                            .add("There is no stack named " + Backend.DEFAULT_STACK + " in " + backend.region()
                                    + ". Only apply needs one."));
        }
        session.printSpec(export.spec());
        return export.findings().stream().anyMatch(Finding::blocks) ? 1 : 0;
    }
}
