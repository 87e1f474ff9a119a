package eksreconciler.scenario;

import java.util.List;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupVersionRequest;

/** A group rolls only after its canaries run what the spec says. */
class CanaryTest extends ClusterScenario {
    CanaryTest() {
        stack.overTheWire(false);
    }

    @Test
    void aFailedCanaryHoldsTheFollowersOfItsFollowers() {
        String spec = """
        nodegroups:
          - {name: a, launchTemplate: {name: workers, version: '%1$d'}}
          - {name: b, rollAfter: [a]}
          - {name: c, launchTemplate: {name: workers, version: '%1$d'}, rollAfter: [b]}
        """;
        eks.account().addTemplateVersion("workers", null, "m6i.large");
        converge(spec.formatted(1));
        eks.account().addTemplateVersion("workers", null, "m6i.xlarge");
        eks.failRolls(CLUSTER, "a", "NodeCreationFailure", 1);

        apply(spec.formatted(2));

        assertThat(rolled()).containsExactly("a");
    }

    @Test
    void aFollowerWaitsForTheControlPlaneIfItsCanarysCustomAmiDoes() {
        String spec = """
        version: '%s'
        nodegroups:
          - {name: canary, launchTemplate: {name: golden, version: '%2$d'}}
          - {name: workers, version: '1.32', launchTemplate: {name: workers, version: '%2$d'}, rollAfter: [canary]}
        """;
        for (String ami : List.of("ami-old", "ami-new")) {
            eks.account().addTemplateVersion("golden", ami, "m6i.large");
            eks.account().addTemplateVersion("workers", null, "m6i.large");
        }
        converge(spec.formatted("1.32", 1));

        converge(spec.formatted("1.33", 2));

        assertThat(rolled()).containsExactly("canary", "workers");
    }

    @Test
    void aCanaryThatSomeoneUpgradedHasNotTriedThePinnedRelease() {
        String spec = """
        version: '1.32'
        nodegroups: [{name: canary, releaseVersion: %1$s}, {name: workers, releaseVersion: %1$s, rollAfter: [canary]}]
        """;
        converge(spec.formatted("1.32.5-20251007"));
        eks.publishRelease("AL2023_x86_64_STANDARD", "1.32", "1.32.9-20260104");
        apply(spec.formatted("1.32.9-20260104") + ON_SATURDAYS);
        eks.setup().updateClusterVersion(request -> request.name(CLUSTER).version("1.33"));
        rollByHand("canary", request -> request.version("1.33"));

        sweepInTheWindow();

        assertThat(rolled()).isEmpty();
        assertThat(finding(status(), "BLOCKED").message()).contains("nodegroup/canary");
    }

    private List<String> rolled() {
        return rolls().stream()
                .map(UpdateNodegroupVersionRequest::nodegroupName)
                .toList();
    }
}
