package eksreconciler.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.cli.backend.Backend;
import eksreconciler.cli.backend.Failure;
import eksreconciler.cli.export.Import;
import eksreconciler.cli.term.Line;
import eksreconciler.cli.view.Findings;
import eksreconciler.cli.view.Reports;
import eksreconciler.run.Request;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.Text;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "forget",
        description = "Give a cluster back, and print Terraform import blocks.",
        footer = "  eksr forget prod > imports.tf")
final class ForgetCommand extends ClusterCommand {
    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask, even on a terminal.")
    boolean yes;

    @Override
    public int run(Session session) {
        Backend backend = session.connectToStack();
        Result plan = backend.preview(Request.plan(Request.Verb.FORGET, cluster, List.of()));
        if (plan.outcome().bad()) {
            return end(session, plan, List.of(), List.of());
        }
        // Read now, as the records are about to go.
        List<Import> imports = Import.owned(backend.ports(), cluster);
        session.host.err().print(Findings.lines(plan.findings(), null));
        if (!yes && session.host.keyboard()) {
            if (!session.host.interactive()) {
                throw Failure.rejected(
                        "CONFIRMATION_REQUIRED", "Nothing was forgotten, as " + Questions.UNSEEN + ".", "Pass --yes.");
            }
            new Questions(session.host)
                    .confirm("Release " + Text.count(plan.steps().size(), "resource")
                            + " and erase the spec and history of " + cluster + "? Nothing is deleted in EKS.");
        }
        // The import blocks are printed first, while the records that they come from still exist. With --json the
        // output must wait for the result, so a line break, which any parser skips, tests that it can be written.
        session.host.out().document(session.json ? "\n" : blocks(imports));
        if (session.host.out().broken()) {
            session.host.err().print(Line.of("Nothing was forgotten, as the import blocks would be lost."));
            return 1;
        }
        ObjectNode input =
                Json.MAPPER.createObjectNode().put("cluster", cluster).put("action", "forget");
        Result result;
        try {
            result = session.follower(backend, session.host.err(), cluster).run("forget", input, true);
        } catch (Failure failure) {
            if (failure.result().outcome() == Outcome.REJECTED) {
                throw failure;
            }
            result = failure.result();
        }
        // Also printed if the run stopped midway or could not be followed: a second forget would not know what the
        // first released.
        return end(session, result, plan.findings(), result.outcome() == Outcome.REJECTED ? List.of() : imports);
    }

    private static String blocks(List<Import> imports) {
        return imports.stream().map(Import::block).collect(Collectors.joining("\n"));
    }

    private static int end(Session session, Result result, List<Finding> shown, List<Import> imports) {
        if (session.json) {
            session.printJson(
                    Json.MAPPER.<ObjectNode>valueToTree(result).set("imports", Json.MAPPER.valueToTree(imports)));
        }
        if (!session.json || session.host.out().broken()) {
            session.host.err().print(Reports.ending(result, shown, null));
        }
        if (session.json && session.host.out().broken()) {
            session.host.err().document(blocks(imports));
        }
        return result.exitCode();
    }
}
