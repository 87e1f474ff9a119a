package eksreconciler.scenario;

import eksreconciler.run.result.Outcome;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.CreateAddonRequest;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupConfigRequest;

/** What automatic runs hold back from. */
class RestraintTest extends DriftScenario {
    @Test
    void aLabelIsRepairedBesideARaisedBoundThatIsLeft() {
        converge(WORKERS);
        raiseMaxSize(60);
        relabel("web");
        stack.sweep();

        assertThat(team()).isEqualTo("data");
        assertThat(group("workers").scalingConfig().maxSize()).isEqualTo(60);
        assertThat(told()).containsExactly("drift repaired", "drift left");
        assertSweepsDoNothing();
    }

    @Test
    void whatIsNotDeclaredIsNotDrift() {
        converge(WORKERS);
        int executions = stack.workflow.all().size();
        eks.autoscale(CLUSTER, "workers", 12);
        alice.tagResource(
                request -> request.resourceArn(group("workers").nodegroupArn()).tags(Map.of("theirs", "yes")));
        alice.createAddon(request -> request.clusterName(CLUSTER).addonName("vpc-cni"));

        assertSweepsDoNothing();
        assertThat(stack.workflow.all()).hasSize(executions);
    }

    @Test
    void aNewTemplateVersionUnderLatestIsOnlyNoted() {
        eks.account().addTemplateVersion("workers", null, "m6i.large");
        converge(ROLLED.formatted("$Latest"));
        eks.account().addTemplateVersion("workers", null, "m6i.xlarge");
        assertSweepsDoNothing();
        relabel("web");
        stack.sweep();

        assertThat(team()).isEqualTo("data");
        assertThat(rolls()).isEmpty();
        assertThat(status().outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(finding(status(), "UPDATE_AVAILABLE").message()).contains("now means 2", "applied as 1");
    }

    @Test
    void aFightWithAnotherToolStopsAfterThreeRepairsForADay() {
        converge(WORKERS);
        for (int round = 0; round < 5; round++) {
            relabel("web" + round);
            stack.sweep();
        }
        assertThat(landed(UpdateNodegroupConfigRequest.class)).hasSize(3);
        assertThat(team()).isEqualTo("web4");
        assertThat(told()).containsExactly("drift repaired", "drift repaired", "drift repaired", "stalled");
        assertThat(notice("stalled")).contains("REPAIR_LIMIT", "labels.team", "eksr history prod");
        assertThat(status().outcome()).isEqualTo(Outcome.DRIFTED);
        assertSweepsDoNothing();

        pass(Duration.ofDays(1));
        stack.sweep();
        assertThat(team()).isEqualTo("data");
        assertThat(told()).endsWith("drift repaired", "recovered");
    }

    @Test
    void theLimitOnOneFieldLeavesOthersRepaired() {
        converge(WORKERS);
        for (int round = 0; round < 4; round++) {
            relabel("web");
            stack.sweep();
        }
        raiseMaxSize(10);
        stack.sweep();

        assertThat(group("workers").scalingConfig().maxSize()).isEqualTo(20);
        assertThat(team()).isEqualTo("web");
    }

    @Test
    void anAddonThatKeepsBeingDeletedIsMadeThreeTimesMore() {
        converge("addons: [{name: vpc-cni}]");
        for (int round = 0; round < 4; round++) {
            alice.deleteAddon(request -> request.clusterName(CLUSTER).addonName("vpc-cni"));
            pass(Duration.ofMinutes(1));
            stack.sweep();
        }
        assertThat(landed(CreateAddonRequest.class)).hasSize(4);
        assertThat(eks.truth().addons(CLUSTER)).isEmpty();
        assertThat(told()).endsWith("stalled");
    }

    @Test
    void underReportDriftIsOnlyToldUntilAPersonReconciles() {
        converge(WORKERS + "policy: {drift: report}");
        relabel("web");
        stack.sweep();

        assertThat(team()).isEqualTo("web");
        assertThat(notice("drift left")).contains("policy.drift is report");
        assertSweepsDoNothing();
        assertThat(reconcile().outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(team()).isEqualTo("data");
    }

    @Test
    void aDeletedClusterIsReportedOnceAndANewOneOfItsNameLeftAlone() {
        converge(WORKERS + "addons: [{name: vpc-cni}]");
        int writes = mutations().size();
        stack.deliverEvents();
        eks.removeCluster(CLUSTER);
        stack.sweep();
        eks.recreateCluster(CLUSTER);
        stack.sweep();

        assertThat(told()).containsExactly("failed");
        assertThat(notice("failed")).contains("CLUSTER_GONE", "eksr forget prod");
        assertThat(errors(status())).containsExactly("CLUSTER_GONE cluster/prod");
        assertThat(reconcile().outcome()).isEqualTo(Outcome.REJECTED);
        assertSweepsDoNothing();
        assertThat(mutations()).hasSize(writes);

        converge(WORKERS);
        assertThat(told()).containsExactly("failed", "recovered");
    }
}
