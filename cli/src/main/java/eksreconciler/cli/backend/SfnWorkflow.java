package eksreconciler.cli.backend;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.aws.StepFunctions;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.Text;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sfn.SfnClient;
import software.amazon.awssdk.services.sfn.model.DescribeExecutionResponse;
import software.amazon.awssdk.services.sfn.model.ExecutionAlreadyExistsException;
import software.amazon.awssdk.services.sfn.model.HistoryEventType;
import software.amazon.awssdk.services.sfn.model.StartExecutionResponse;

/** The {@link Workflow} over Step Functions. */
record SfnWorkflow(SfnClient sfn, String machineArn) implements Workflow {
    private static final int LAST_EVENTS = 10;

    @Override
    public Execution start(String name, String input) {
        try {
            StartExecutionResponse started = sfn.startExecution(
                    request -> request.stateMachineArn(machineArn).name(name).input(input));
            return new Execution(started.executionArn(), started.startDate());
        } catch (ExecutionAlreadyExistsException e) {
            // The name is random, so this is our own call, which the SDK sent again after losing the reply.
            String arn = new StepFunctions(() -> sfn, machineArn).arn(name);
            return new Execution(arn, describe(arn).startDate());
        } catch (SdkException e) {
            if (e instanceof AwsServiceException refusal && refusal.statusCode() < 500) {
                throw e;
            }
            throw Failure.failed(
                    "START_UNSURE",
                    "The execution " + name + " may or may not have started: " + Failures.cause(e),
                    "Look with eksr status. Running the same command again is safe.");
        }
    }

    @Override
    public Optional<Result> result(String executionArn, String cluster) {
        DescribeExecutionResponse execution = describe(executionArn);
        return switch (execution.status()) {
            case SUCCEEDED -> Optional.of(Json.read(execution.output(), Result.class));
            case FAILED -> Optional.of(failure(execution, cluster));
            case ABORTED ->
                Optional.of(broken(
                        cluster,
                        "STOPPED",
                        "Someone stopped the execution.",
                        "Operations under way go on in EKS and are recorded, but nothing new starts."));
            case TIMED_OUT ->
                Optional.of(broken(cluster, "CRASHED", "The execution timed out.", "The next sweep rejoins its work."));
            default -> Optional.empty();
        };
    }

    /** A failed execution has no output, but its Fail state was given the result. */
    private Result failure(DescribeExecutionResponse execution, String cluster) {
        JsonNode input = sfn
                .getExecutionHistory(request -> request.executionArn(execution.executionArn())
                        .reverseOrder(true)
                        .maxResults(LAST_EVENTS))
                .events()
                .stream()
                .filter(event -> event.type() == HistoryEventType.FAIL_STATE_ENTERED)
                .findFirst()
                .map(event -> Json.read(event.stateEnteredEventDetails().input(), JsonNode.class))
                .orElseGet(Json.MAPPER::missingNode);
        if (input.has("result")) {
            return Json.MAPPER.convertValue(input.get("result"), Result.class);
        }
        String cause = input.has("Cause")
                ? input.path("Error").asText() + ": " + input.get("Cause").asText()
                : execution.error() + ": " + execution.cause();
        return broken(cluster, "CRASHED", "The execution crashed.", Text.cut(cause, 1000));
    }

    private DescribeExecutionResponse describe(String arn) {
        return sfn.describeExecution(request -> request.executionArn(arn));
    }

    private static Result broken(String cluster, String code, String summary, String message) {
        // The fix does not say to reconcile: the request may never have been stored, and may have been a pause.
        String fix =
                "Run the same command again, which rejoins its work. To see what is left, run: eksr status " + cluster;
        return Result.of(Outcome.FAILED, cluster, summary, List.of(Finding.error(code, null, message, fix)));
    }
}
