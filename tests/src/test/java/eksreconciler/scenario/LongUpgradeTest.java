package eksreconciler.scenario;

import eksreconciler.plan.Action;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.runner.Execution;
import eksreconciler.simulator.Call;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.Addon;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;
import software.amazon.awssdk.services.eks.model.Nodegroup;

/** From 1.30 to 1.33 with six groups and five add-ons. */
@Tag("large")
class LongUpgradeTest extends ClusterScenario {
    private static final String SPEC = """
        version: '%s'
        nodegroups:
          - {name: canary}
          - {name: system, rollAfter: [canary], releaseVersion: latest}
          - {name: web, rollAfter: [canary]}
          - {name: batch, rollAfter: [system], capacityType: SPOT}
          - {name: data, rollAfter: [web, system], launchTemplate: {name: data, version: $Latest}}
          - {name: edge, amiType: BOTTLEROCKET_x86_64}
        addons:
          - {name: vpc-cni, version: latest}
          - {name: kube-proxy, version: default}
          - {name: coredns, version: %s}
          - {name: eks-pod-identity-agent}
          - {name: aws-ebs-csi-driver, version: default}
        """;
    private static final String UPGRADED = SPEC.formatted("1.33", "v1.12.1-eksbuild.2");

    @Test
    void thePlanListsEveryHopAndEksRefusesNoCall() {
        onTheOldVersion();
        Result plan = plan(UPGRADED);
        assertThat(plan.truncated()).isFalse();
        assertThat(plan.steps())
                .filteredOn(step -> step.action() == Action.UPGRADE)
                .extracting(step -> step.changes().get(0).to())
                .containsExactly("1.31", "1.32", "1.33");
        assertThat(plan.steps())
                .filteredOn(step -> step.action() == Action.ROLL)
                .hasSize(18);

        converge(UPGRADED);

        assertThat(eks.truth().nodegroups(CLUSTER))
                .hasSize(6)
                .extracting(Nodegroup::version)
                .containsOnly("1.33");
        assertThat(eks.truth().addons(CLUSTER))
                .extracting(Addon::addonVersion)
                .containsExactlyInAnyOrder(
                        "v1.20.4-eksbuild.1",
                        "v1.33.0-eksbuild.2",
                        "v1.12.1-eksbuild.2",
                        "v1.3.4-eksbuild.1",
                        "v1.48.0-eksbuild.2");
    }

    @Test
    void stoppingAfterAnyStepAndApplyingAgainRepeatsNothing() {
        int setUp = onTheOldVersion();
        converge(UPGRADED);

        for (int landed = setUp + 1; landed <= writes().size(); landed++) {
            LongUpgradeTest stopped = another();
            stopped.onTheOldVersion();
            stopped.upgradeStoppingAfter(landed);

            assertThat(stopped.writes())
                    .as("stopped after write %d", landed)
                    .containsExactlyInAnyOrderElementsOf(writes());
            assertThat(stopped.versions()).isEqualTo(versions());
            assertThat(stopped.mutations()).allMatch(Call::accepted);
        }
    }

    /** A stack of its own, with the same EKS. */
    protected LongUpgradeTest another() {
        return new LongUpgradeTest();
    }

    /** Returns the number of writes that it took. */
    private int onTheOldVersion() {
        stack.overTheWire(false);
        givenCluster("1.30", AuthenticationMode.API);
        eks.account().addTemplateVersion("data", null, "r6i.large");
        assertThat(apply(SPEC.formatted("1.30", "v1.11.1-eksbuild.9")).outcome())
                .isEqualTo(Outcome.CONVERGED);
        return writes().size();
    }

    /** Every other time, what was under way has ended before the second apply. */
    private void upgradeStoppingAfter(int landed) {
        AtomicInteger count = new AtomicInteger(writes().size());
        eks.onMutation(call -> count.incrementAndGet());
        Execution first = start(UPGRADED);
        stack.until(() -> count.get() >= landed);
        stack.workflow.latest(first).stop();
        pass(Duration.ofHours(landed % 2));
        Result result = apply(UPGRADED);
        assertThat(result.outcome())
                .as("stopped after %s: %s", writes(), result.text())
                .isEqualTo(Outcome.CONVERGED);
    }

    private List<String> versions() {
        return Stream.of(
                        Stream.of(cluster().version()),
                        eks.truth().nodegroups(CLUSTER).stream().map(Nodegroup::releaseVersion),
                        eks.truth().addons(CLUSTER).stream().map(Addon::addonVersion))
                .flatMap(each -> each)
                .toList();
    }
}
