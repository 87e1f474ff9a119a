package eksreconciler.cli;

import eksreconciler.cli.term.Line;
import eksreconciler.cli.term.Style;
import eksreconciler.cli.view.Findings;
import eksreconciler.cli.view.Words;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.spec.ParsedSpec;
import eksreconciler.spec.Spec;
import eksreconciler.spec.Text;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "validate",
        description = "Check a file offline, with no credentials.",
        footer = {"  eksr validate -f prod.yaml", "  envsubst < prod.yaml | eksr validate -f -"})
final class ValidateCommand implements Subcommand {
    @Mixin
    private final SpecOptions file = new SpecOptions();

    @Override
    public int run(Session session) {
        ParsedSpec parsed = file.read(session.host);
        String cluster = parsed.spec().map(Spec::cluster).orElse(null);
        Result result = parsed.valid()
                ? Result.of(Outcome.PLANNED, cluster, valid(parsed.spec().orElseThrow()), parsed.findings())
                : Result.rejected(cluster, parsed.findings());
        return session.end(result, checked -> {
            List<Line> lines = new ArrayList<>(Findings.lines(checked.findings(), file.name()));
            lines.add(parsed.valid() ? Line.of(Style.GREEN, checked.summary()) : Words.verdict(checked));
            return lines;
        });
    }

    private static String valid(Spec spec) {
        return "The spec for " + spec.cluster() + " is valid, and declares "
                + Text.count(spec.declared().size() - 1L, "resource") + ".";
    }
}
