package eksreconciler.demo.stack;

import eksreconciler.run.result.Result;
import eksreconciler.spec.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import software.amazon.awssdk.services.sfn.model.DescribeExecutionResponse;
import software.amazon.awssdk.services.sfn.model.ExecutionListItem;
import software.amazon.awssdk.services.sfn.model.ExecutionStatus;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/** One deployed stack, as a person sees it in the AWS console. */
public final class Deployment {
    private final Aws aws;
    private final String name;
    private final Map<String, String> outputs = new HashMap<>();

    public Deployment(Aws aws, String name) {
        this.aws = aws;
        this.name = name;
        aws.cloudFormation()
                .describeStacks(request -> request.stackName(name))
                .stacks()
                .get(0)
                .outputs()
                .forEach(output -> outputs.put(output.outputKey(), output.outputValue()));
    }

    public String output(String key) {
        return Objects.requireNonNull(outputs.get(key), () -> "The stack has no output " + key);
    }

    public String physicalId(String logicalId) {
        return aws.cloudFormation()
                .describeStackResource(request -> request.stackName(name).logicalResourceId(logicalId))
                .stackResourceDetail()
                .physicalResourceId();
    }

    /** Takes its target away, as LocalStack goes on running a rule that is disabled. */
    public void disableRule(String logicalId) {
        aws.events()
                .removeTargets(request -> request.rule(physicalId(logicalId)).ids("queue"));
    }

    /** Waits for a moment at which the event queue has no message in any of these counts. */
    public void awaitNoMessages(QueueAttributeName... counts) {
        String queue = physicalId("Queue");
        Wait.until(
                "the queue is drained",
                () -> aws
                        .sqs()
                        .getQueueAttributes(request -> request.queueUrl(queue).attributeNames(counts))
                        .attributes()
                        .values()
                        .stream()
                        .allMatch("0"::equals));
    }

    /** Returns the execution's ARN. */
    public String start(Map<String, ?> input) {
        return aws.sfn()
                .startExecution(request ->
                        request.stateMachineArn(output("StateMachineArn")).input(Json.write(input)))
                .executionArn();
    }

    public void stop(String execution) {
        aws.sfn().stopExecution(request -> request.executionArn(execution));
    }

    public DescribeExecutionResponse await(String execution) {
        return Wait.forValue(
                execution + " ends",
                () -> Optional.of(aws.sfn().describeExecution(request -> request.executionArn(execution)))
                        .filter(found -> found.status() != ExecutionStatus.RUNNING));
    }

    /** The output of an execution that must succeed. */
    public Result result(String execution) {
        DescribeExecutionResponse ended = await(execution);
        if (ended.status() != ExecutionStatus.SUCCEEDED) {
            throw new IllegalStateException(
                    "An execution ended " + ended.status() + " with " + ended.error() + ": " + ended.cause());
        }
        return Json.read(ended.output(), Result.class);
    }

    /** Those that the reconciler or the CLI started for a cluster, which begin with its name. */
    public List<ExecutionListItem> executions(String cluster) {
        return aws
                .sfn()
                .listExecutionsPaginator(request -> request.stateMachineArn(output("StateMachineArn")))
                .executions()
                .stream()
                .filter(execution -> execution.name().startsWith(cluster + "-"))
                .toList();
    }
}
