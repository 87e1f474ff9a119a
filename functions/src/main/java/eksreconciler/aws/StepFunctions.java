package eksreconciler.aws;

import eksreconciler.run.port.Executions;
import java.util.function.Supplier;
import software.amazon.awssdk.services.sfn.SfnClient;
import software.amazon.awssdk.services.sfn.model.ExecutionAlreadyExistsException;
import software.amazon.awssdk.services.sfn.model.ExecutionDoesNotExistException;

/** The {@link Executions} port over the SDK. */
public final class StepFunctions implements Executions {
    private final Supplier<SfnClient> sfn;
    private final String machineArn;

    public StepFunctions(Supplier<SfnClient> sfn, String machineArn) {
        this.sfn = sfn;
        this.machineArn = machineArn;
    }

    @Override
    public Status status(String name) {
        try {
            return switch (sfn.get()
                    .describeExecution(request -> request.executionArn(arn(name)))
                    .statusAsString()) {
                case "SUCCEEDED" -> Status.SUCCEEDED;
                case "ABORTED" -> Status.ABORTED;
                case "FAILED", "TIMED_OUT" -> Status.BROKEN;
                default -> Status.RUNNING;
            };
        } catch (ExecutionDoesNotExistException e) {
            return Status.UNKNOWN;
        }
    }

    @Override
    public void start(String name, String input) {
        try {
            sfn.get()
                    .startExecution(request ->
                            request.stateMachineArn(machineArn).name(name).input(input));
        } catch (ExecutionAlreadyExistsException e) {
            // Each name is made for one purpose, so an execution that already has it is the one that was wanted.
        }
    }

    @Override
    public String arn(String name) {
        return machineArn.replaceFirst(":stateMachine:", ":execution:") + ":" + name;
    }
}
