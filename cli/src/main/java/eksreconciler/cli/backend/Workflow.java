package eksreconciler.cli.backend;

import eksreconciler.run.result.Result;
import java.time.Instant;
import java.util.Optional;

/** The stack's state machine. */
public interface Workflow {
    record Execution(String arn, Instant startedAt) {}

    Execution start(String name, String input);

    /** Empty while it runs. */
    Optional<Result> result(String executionArn, String cluster);
}
