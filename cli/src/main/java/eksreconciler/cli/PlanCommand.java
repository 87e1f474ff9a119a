package eksreconciler.cli;

import eksreconciler.cli.backend.Backend;
import eksreconciler.cli.view.Markdown;
import eksreconciler.cli.view.Reports;
import eksreconciler.run.Request;
import eksreconciler.run.result.Result;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ParsedSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "plan",
        description = "Show what apply would do. Only reads, and needs no stack.",
        footer = {
            "  eksr plan -f prod.yaml",
            "  eksr plan -f prod.yaml --approve 'adopt:*'",
            "  eksr plan -f prod.yaml --format markdown > comment.md"
        })
final class PlanCommand implements Subcommand {
    static final String NO_STACK = "Do not look for a stack, as if none were deployed.";

    enum Format {
        TEXT,
        MARKDOWN;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Mixin
    private final SpecOptions file = new SpecOptions();

    @Option(
            names = "--approve",
            paramLabel = "APPROVAL",
            converter = Converters.ApprovalText.class,
            description = RunOptions.APPROVE)
    List<Approval> approve = new ArrayList<>();

    @Option(names = "--format", paramLabel = "FORMAT", description = "text, or markdown for a pull-request comment.")
    Format format = Format.TEXT;

    @Option(names = "--no-stack", description = NO_STACK)
    boolean stackless;

    @Override
    public int run(Session session) {
        session.markdown = format == Format.MARKDOWN;
        Backend backend = session.connect(stackless);
        backend.warmUp();
        ParsedSpec parsed = file.readFor(session.host, backend);
        Result plan = parsed.spec().isEmpty() ? Result.rejected(null, parsed.findings()) : preview(backend, parsed);
        return session.end(
                plan,
                shown -> format == Format.TEXT ? Reports.plan(shown, file.name()) : Markdown.plan(shown, file.name()));
    }

    private Result preview(Backend backend, ParsedSpec parsed) {
        Result plan = backend.preview(Request.plan(parsed, approve));
        return backend.deployed()
                ? plan
                : plan.adding(List.of(Finding.note(
                        "NO_STACK",
                        null,
                        (stackless
                                        ? "No stack was looked for"
                                        : "There is no stack named " + Backend.DEFAULT_STACK + " in "
                                                + backend.region())
                                + ", so this plan takes nothing as owned yet.",
                        "Deploy the stack before you apply, or name yours with --stack.")));
    }
}
