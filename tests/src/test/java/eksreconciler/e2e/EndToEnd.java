package eksreconciler.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.demo.stack.Cluster;
import eksreconciler.demo.stack.LocalCloud;
import eksreconciler.demo.stack.Output;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;

/** Tests run side by side, so each makes a cluster of its own, and no cluster's name begins with another's and a dash. */
@ExtendWith(SharedCloud.class)
abstract class EndToEnd {
    static final String WORKERS = "nodegroups: [{name: workers}]";

    LocalCloud cloud;

    @BeforeEach
    void connect(LocalCloud shared) {
        cloud = shared;
    }

    Cluster cluster(String name) {
        return cluster(name, "1.32");
    }

    Cluster cluster(String name, String version) {
        return Cluster.create(cloud, name, version, AuthenticationMode.API_AND_CONFIG_MAP);
    }

    Output eksr(String... arguments) {
        return cloud.shell().eksr(arguments);
    }

    static Result assertOutcome(Output output, Outcome expected) {
        Result result = output.result();
        assertThat(result.outcome()).as(result.text()).isEqualTo(expected);
        assertThat(output.exitCode()).isEqualTo(result.exitCode());
        return result;
    }

    /** Such as "roll nodegroup/workers". */
    static List<String> steps(Result result) {
        return result.steps().stream()
                .map(step -> step.action() + " " + step.resource())
                .toList();
    }
}
