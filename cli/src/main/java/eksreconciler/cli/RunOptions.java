package eksreconciler.cli;

import eksreconciler.spec.Approval;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What apply and reconcile both take. */
final class RunOptions {
    static final String APPROVE = "Consent to one change, as VERB:KIND/NAME or adopt:*. Repeatable.";

    @Option(
            names = "--approve",
            paramLabel = "APPROVAL",
            converter = Converters.ApprovalText.class,
            description = APPROVE)
    List<Approval> approve = new ArrayList<>();

    @Option(
            names = "--expect-plan",
            paramLabel = "ID",
            converter = Converters.NotBlank.class,
            description = "Refuse unless the plan still has this id.")
    @Nullable
    String expectPlan;

    @Option(names = "--source", paramLabel = "TEXT", description = "A note for the history, such as a commit.")
    @Nullable
    String source;

    @Option(
            names = {"-y", "--yes"},
            description = "Ask nothing. This never implies an approval.")
    boolean yes;

    @Option(names = "--no-wait", description = "Start the execution and return, with exit code 2.")
    boolean noWait;
}
