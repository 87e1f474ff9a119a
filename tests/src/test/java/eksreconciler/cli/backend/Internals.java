package eksreconciler.cli.backend;

import eksreconciler.simulator.Arns;
import java.util.Map;
import software.amazon.awssdk.services.cloudformation.CloudFormationClient;
import software.amazon.awssdk.services.sfn.SfnClient;

/** Lets a test give its own clients to the parts that {@link AwsBackend} is made of. */
public final class Internals {
    private Internals() {}

    public static Map<String, String> stackVariables(CloudFormationClient cloudFormation) {
        return Stacks.variables(cloudFormation, null, Arns.REGION);
    }

    public static Workflow workflow(SfnClient sfn, String machineArn) {
        return new SfnWorkflow(sfn, machineArn);
    }
}
