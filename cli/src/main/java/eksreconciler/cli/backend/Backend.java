package eksreconciler.cli.backend;

import eksreconciler.run.Inspector;
import eksreconciler.run.Ports;
import eksreconciler.run.Previewer;
import eksreconciler.run.Request;
import eksreconciler.run.result.Result;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.EksClient;

/** All that the commands need from AWS. A method may wait for the connection, and throw if it cannot be made. */
public interface Backend {
    String DEFAULT_STACK = "eks-reconciler";

    /**
     * Where to connect. Null leaves a choice to the defaults.
     *
     * @param stackless whether to go without a stack, and not even ask for one
     */
    record Target(
            @Nullable String stack,
            @Nullable String region,
            @Nullable String profile,
            boolean stackless) {}

    static Failure noStack(String name, String region) {
        return Failure.rejected(
                "NO_STACK",
                "There is no stack named " + name + " in " + region + ".",
                "Deploy it with sam deploy, or check --stack, --region and --profile.");
    }

    /** Says that EKS will be read, so that its client may load while the stack is being looked up. */
    default void warmUp() {}

    String region();

    /** False only if CloudFormation said that there is no stack of the default name, or was not to be asked. */
    boolean deployed();

    /** For reading only. People's credentials write nothing but executions. */
    Ports ports();

    EksClient eks();

    Workflow workflow();

    /** The ARN of whoever is running this, if STS will say. */
    Optional<String> caller();

    default Result preview(Request request) {
        return new Previewer(ports()).preview(request);
    }

    default Result status(String cluster) {
        return new Inspector(ports()).status(cluster);
    }
}
