package eksreconciler.cli;

import eksreconciler.cli.backend.Backend;
import eksreconciler.cli.view.Reports;
import eksreconciler.run.result.Result;
import eksreconciler.spec.ParsedSpec;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "apply",
        description = "Show the plan, ask, start an execution and follow it.",
        footer = {
            "  eksr apply -f prod.yaml",
            "  eksr apply -f prod.yaml --approve replace:nodegroup/kafka",
            "  eksr apply -f prod.yaml --yes --expect-plan \"$PLAN\" --source \"$COMMIT\""
        })
final class ApplyCommand implements Subcommand {
    @Mixin
    private final SpecOptions file = new SpecOptions();

    @Mixin
    private final RunOptions options = new RunOptions();

    @Override
    public int run(Session session) {
        Backend backend = session.connect(false);
        backend.warmUp();
        ParsedSpec parsed = file.readFor(session.host, backend);
        if (parsed.spec().isEmpty()) {
            return session.end(Result.rejected(null, parsed.findings()), result -> Reports.plan(result, file.name()));
        }
        return new Submission(session, session.requireStack(backend), options, Optional.of(file))
                .run(parsed.spec().get().cluster(), Optional.of(parsed));
    }
}
