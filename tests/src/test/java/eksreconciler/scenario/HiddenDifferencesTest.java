package eksreconciler.scenario;

import static org.assertj.core.api.Assertions.tuple;

import eksreconciler.run.port.Table;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.ResourceView;
import eksreconciler.run.result.Result;
import eksreconciler.simulator.Activity;
import eksreconciler.spec.ResourceKind;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.UpdateAddonRequest;

/** What a group's own description does not show: whose successor it is, a failed roll, and a template that was made again. */
class HiddenDifferencesTest extends ClusterScenario {
    private static final String REPLACED = "nodegroups: [{name: w, diskSize: 50}]";

    HiddenDifferencesTest() {
        stack.overTheWire(false);
    }

    @Test
    void aSuccessorIsAdoptedUnderItsSpecNameAfterAForget() {
        String successor = givenASuccessor();
        act("forget");

        assertThat(plan(REPLACED, "adopt:*").resources())
                .filteredOn(view -> view.resource().is(ResourceKind.NODEGROUP))
                .extracting(ResourceView::physicalName, ResourceView::state)
                .containsExactly(tuple(successor, ResourceView.State.PENDING));
        assertThat(steps(converge(REPLACED, "adopt:*"))).containsExactly("adopt nodegroup/w");
        assertThat(groupNames()).containsExactly(successor);
    }

    @Test
    void andAfterTheTableIsLost() {
        String successor = givenASuccessor();
        stack.table
                .items()
                .forEach((partition, items) -> items.forEach(
                        item -> stack.table.commit(List.of(new Table.Delete(partition, item.key(), item.revision())))));

        assertThat(steps(converge(REPLACED, "adopt:*"))).containsExactly("adopt nodegroup/w");
        assertThat(groupNames()).containsExactly(successor);
    }

    @Test
    void aSpecThatNamesTheSuccessorItselfGetsAFinding() {
        String spec = REPLACED.replace("name: w", "name: " + givenASuccessor());

        assertThat(codes(reject(spec))).contains("NAME_TAKEN");
        assertThat(codes(plan(spec, "adopt:*", "release:nodegroup/w"))).doesNotContain("NO_PROGRESS");
    }

    @Test
    void someoneElsesFailedRollIsReportedAndLeftToAPerson() {
        givenARollToMake();
        eks.failRolls(CLUSTER, "workers", "PodEvictionFailure", 1);
        alice.updateNodegroupVersion(request -> request.clusterName(CLUSTER)
                .nodegroupName("workers")
                .launchTemplate(template -> template.name("workers").version("2")));
        pass(Duration.ofHours(2));

        stack.sweep();

        assertThat(finding(status(), "DRIFT_LEFT").message()).contains("last roll failed");
        assertThat(rolls()).isEmpty();
        assertThat(reconcile().outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(eks.hasMixedNodes(CLUSTER, "workers")).isFalse();
    }

    @Test
    void aLongHistoryOfUpdatesIsSkippedAndLaterRollsAreStillChecked() {
        stack.overTheWire(false);
        givenARollToMake();
        for (int i = 0; i < 101; i++) {
            Map<String, String> labels = Map.of("edit", "n" + i);
            eks.setup()
                    .updateNodegroupConfig(request -> request.clusterName(CLUSTER)
                            .nodegroupName("workers")
                            .labels(change -> change.addOrUpdateLabels(labels)));
        }
        int before = eks.journal().size();
        stack.sweep();
        assertThat(eks.journal().stream().skip(before))
                .noneMatch(call -> call.operation().equals("DescribeUpdate"));

        eks.failRolls(CLUSTER, "workers", "PodEvictionFailure", 1);
        alice.updateNodegroupVersion(request -> request.clusterName(CLUSTER)
                .nodegroupName("workers")
                .launchTemplate(template -> template.name("workers").version("2")));
        pass(Duration.ofHours(2));

        assertThat(finding(status(), "DRIFT_LEFT").message()).contains("last roll failed");
    }

    @Test
    void aGroupThatCanNoLongerReachTheSpecsVersionIsDrift() {
        converge("nodegroups: [{name: workers}]");
        apply("version: '1.33'\nnodegroups: [{name: workers}]" + ON_SATURDAYS);
        for (String version : List.of("1.33", "1.34")) {
            eks.setup().updateClusterVersion(request -> request.name(CLUSTER).version(version));
        }

        sweepInTheWindow();

        assertThat(status().outcome()).isEqualTo(Outcome.DRIFTED);
        assertThat(status().summary()).contains("nodegroup/workers");
        assertThat(told()).containsExactly("drift left");
    }

    @Test
    void aFailedRollThatIsListedOnlyAfterOurOwnSucceededIsOver() {
        givenARollToMake();
        eks.setDuration(Activity.NODEGROUP_BLOCKED_ROLL, Duration.ofSeconds(1));
        eks.failRolls(CLUSTER, "workers", "PodEvictionFailure", 1);
        stack.functions.intercept(
                (site, call) -> site.method().equals("updateIds") && rolls().isEmpty() ? Set.of() : call.get());
        alice.updateNodegroupVersion(request -> request.clusterName(CLUSTER)
                .nodegroupName("workers")
                .launchTemplate(template -> template.name("workers").version("2")));
        pass(Duration.ofSeconds(2));

        assertThat(apply(ROLLED.formatted(2)).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(rolls()).hasSize(1);
    }

    @Test
    void ourFailedRollIsStillKnownAfterForgetAndAdoption() {
        givenAFailedRoll();
        act("forget");

        Result adopted = apply(ROLLED.formatted(1), "adopt:*");

        assertThat(adopted.outcome()).isEqualTo(Outcome.DRIFTED);
        assertThat(codes(adopted)).contains("LAST_ROLL_FAILED");
    }

    @Test
    void aFailedRollThatSomeoneFinishedIsNotRolledAgain() {
        givenAFailedRoll();
        rollToTemplate("workers", "2");
        pass(Duration.ofHours(2));

        stack.sweep();

        assertThat(rolls()).hasSize(1);
        assertThat(told()).containsExactly("failed", "recovered");
    }

    @Test
    void norIsAFailedAddonUpdate() {
        converge("addons: [{name: vpc-cni, version: v1.19.2-eksbuild.1}]");
        eks.failAddon(CLUSTER, "vpc-cni", "AdmissionRequestDenied", 1);
        apply("addons: [{name: vpc-cni, version: v1.19.5-eksbuild.1}]");

        eks.setup()
                .updateAddon(request ->
                        request.clusterName(CLUSTER).addonName("vpc-cni").addonVersion("v1.19.5-eksbuild.1"));
        stack.sweep();

        assertThat(landed(UpdateAddonRequest.class)).hasSize(1);
        assertThat(told()).containsExactly("failed", "recovered");
    }

    @Test
    void aTemplateThatWasMadeAgainIsReportedWithTheReplacementThatMendsIt() {
        givenARollToMake();
        eks.account().removeTemplate("workers");
        String id =
                eks.account().addTemplateVersion("workers", null, "m6i.large").id();

        stack.sweep();

        String replace = approval(status(), "DRIFT_LEFT");
        assertThat(replace).startsWith("replace:nodegroup/workers@");
        assertThat(reconcile(replace, "retire:nodegroup/workers").outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(group(groupNames().get(0)).launchTemplate().id()).isEqualTo(id);
    }

    private String givenASuccessor() {
        converge("nodegroups: [{name: w}]");
        converge(REPLACED, "replace:nodegroup/w", "retire:nodegroup/w");
        return groupNames().get(0);
    }

    private void givenAFailedRoll() {
        givenARollToMake();
        eks.failRolls(CLUSTER, "workers", "PodEvictionFailure", 1);
        assertThat(apply(ROLLED.formatted(2)).outcome()).isEqualTo(Outcome.FAILED);
    }
}
