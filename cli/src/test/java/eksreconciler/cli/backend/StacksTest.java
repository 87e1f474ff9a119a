package eksreconciler.cli.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.services.cloudformation.CloudFormationClient;
import software.amazon.awssdk.services.cloudformation.model.CloudFormationException;
import software.amazon.awssdk.services.cloudformation.model.DescribeStacksRequest;
import software.amazon.awssdk.services.cloudformation.model.DescribeStacksResponse;
import software.amazon.awssdk.services.cloudformation.model.Output;
import software.amazon.awssdk.services.cloudformation.model.Parameter;
import software.amazon.awssdk.services.cloudformation.model.Stack;

class StacksTest {
    private static final CloudFormationClient ABSENT = refusing("ValidationError", "Stack with id x does not exist");

    @Test
    void givesTheVariablesThatTheFunctionsHave() {
        Stack stack = Stack.builder()
                .stackName("ours")
                .outputs(output("TableName", "table"), output("StateMachineArn", "machine"))
                .parameters(Parameter.builder()
                        .parameterKey("AllowedClusters")
                        .parameterValue("a,b*")
                        .build())
                .build();

        assertThat(Stacks.variables(answering(() -> stack), "ours", "eu-west-1"))
                .isEqualTo(Map.of(
                        "STACK_NAME",
                        "ours",
                        "TABLE_NAME",
                        "table",
                        "STATE_MACHINE_ARN",
                        "machine",
                        "ALLOWED_CLUSTERS",
                        "a,b*"));
    }

    @Test
    void goesWithoutTheDefaultStackButNotWithoutANamedOne() {
        assertThat(Stacks.variables(ABSENT, null, "eu-west-1")).isEmpty();
        assertThatThrownBy(() -> Stacks.variables(ABSENT, "ours", "eu-west-1"))
                .hasMessageStartingWith("There is no stack named ours in eu-west-1.");
    }

    @Test
    void takesNoOtherRefusalForAnAbsentStack() {
        assertThatThrownBy(() -> Stacks.variables(refusing("AccessDenied", "It does not exist for you"), null, "r"))
                .hasMessageStartingWith("Cannot look up the stack eks-reconciler");
        assertThatThrownBy(() -> Stacks.variables(refusing("ExpiredToken", "The token is expired"), null, "r"))
                .extracting(error -> Failures.explain(error).line())
                .isEqualTo("AWS does not accept the credentials: The token is expired. " + Failures.RENEW);
    }

    @Test
    void refusesAStackThatIsNotAReconciler() {
        Stack other =
                Stack.builder().stackName("vpc").stackStatus("CREATE_COMPLETE").build();

        assertThatThrownBy(() -> Stacks.variables(answering(() -> other), "vpc", "r"))
                .hasMessageStartingWith("The stack vpc is CREATE_COMPLETE and lacks the outputs");
    }

    private static Output output(String key, String value) {
        return Output.builder().outputKey(key).outputValue(value).build();
    }

    private static CloudFormationClient refusing(String code, String message) {
        return answering(() -> {
            throw CloudFormationException.builder()
                    .awsErrorDetails(AwsErrorDetails.builder()
                            .errorCode(code)
                            .errorMessage(message)
                            .build())
                    .build();
        });
    }

    private static CloudFormationClient answering(Supplier<Stack> stack) {
        return new CloudFormationClient() {
            @Override
            public DescribeStacksResponse describeStacks(DescribeStacksRequest request) {
                return DescribeStacksResponse.builder().stacks(stack.get()).build();
            }

            @Override
            public String serviceName() {
                return SERVICE_NAME;
            }

            @Override
            public void close() {}
        };
    }
}
