package eksreconciler.cli.backend;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.cloudformation.CloudFormationClient;
import software.amazon.awssdk.services.cloudformation.model.CloudFormationException;
import software.amazon.awssdk.services.cloudformation.model.Stack;

/** Finds the deployed stack. */
final class Stacks {
    private static final Map<String, String> VARIABLES = Map.of(
            "TableName", "TABLE_NAME",
            "StateMachineArn", "STATE_MACHINE_ARN",
            "AllowedClusters", "ALLOWED_CLUSTERS",
            "PassableRoleArns", "PASSABLE_ROLE_ARNS",
            "RetrySeconds", "RETRY_SECONDS",
            "HandOverEvents", "HAND_OVER_EVENTS",
            "SweepMinutes", "SWEEP_MINUTES");

    private Stacks() {}

    /** The variables that the stack gives its functions; none if no stack was named and the default one is absent. */
    static Map<String, String> variables(CloudFormationClient cloudFormation, @Nullable String named, String region) {
        String name = Objects.requireNonNullElse(named, Backend.DEFAULT_STACK);
        try {
            return variables(cloudFormation
                    .describeStacks(request -> request.stackName(name))
                    .stacks()
                    .get(0));
        } catch (CloudFormationException e) {
            String code = String.valueOf(e.awsErrorDetails().errorCode());
            if (code.contains("AccessDenied")) {
                throw Failure.rejected(
                        "ACCESS_DENIED",
                        "Cannot look up the stack " + name + ": " + Failures.cause(e),
                        "Check --stack, and use credentials with its plan policy. Where there is no stack, plan and export take --no-stack.");
            }
            if (!code.equals("ValidationError") || !Failures.cause(e).contains("does not exist")) {
                throw e;
            }
            if (named != null) {
                throw Backend.noStack(name, region);
            }
            return Map.of();
        }
    }

    private static Map<String, String> variables(Stack stack) {
        Map<String, String> given = new HashMap<>();
        stack.parameters().forEach(parameter -> given.put(parameter.parameterKey(), parameter.parameterValue()));
        stack.outputs().forEach(output -> given.put(output.outputKey(), output.outputValue()));
        if (given.get("TableName") == null || given.get("StateMachineArn") == null) {
            throw Failure.rejected(
                    "STACK_UNUSABLE",
                    "The stack " + stack.stackName() + " is " + stack.stackStatusAsString()
                            + " and lacks the outputs TableName and StateMachineArn.",
                    "Finish deploying it, or name the reconciler's stack with --stack.");
        }
        Map<String, String> variables = new HashMap<>(Map.of("STACK_NAME", stack.stackName()));
        VARIABLES.forEach((key, variable) -> variables.compute(variable, (any, none) -> given.get(key)));
        return variables;
    }
}
