package eksreconciler.cli;

import eksreconciler.cli.view.Findings;
import eksreconciler.cli.view.Reports;
import eksreconciler.run.result.Result;
import eksreconciler.spec.ParsedSpec;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "convert",
        description = "Print an eksctl ClusterConfig as the equal spec, offline.",
        footer = "  eksr convert -f eksctl.yaml > prod.yaml")
final class ConvertCommand implements Subcommand {
    @Mixin
    private final SpecOptions file = new SpecOptions();

    @Override
    public int run(Session session) {
        ParsedSpec parsed = file.read(session.host);
        if (!parsed.valid()) {
            Result rejected = Result.rejected(null, parsed.findings());
            session.host.err().print(Reports.plan(rejected, file.name()));
            return session.end(rejected, shown -> List.of());
        }
        session.host.err().print(Findings.lines(parsed.findings(), file.name()));
        session.printSpec(parsed.spec().orElseThrow());
        return 0;
    }
}
