package eksreconciler.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.demo.stack.Cluster;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.simulator.Activity;
import eksreconciler.simulator.JournalEntry;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.Nodegroup;

class ChangesIT extends EndToEnd {
    @Test
    void anUpgradeGoesOneMinorAtATimeAndBringsGroupsAndAddonsAlong() {
        String spec = "version: '%s'\n" + WORKERS + "\naddons: [{name: kube-proxy, version: default}]";
        Cluster cluster = cluster("upgrade", "1.30");
        cluster.converge(spec.formatted("1.30"));

        cluster.converge(spec.formatted("1.33"));

        assertThat(cluster.calls()).allMatch(JournalEntry::landed);
        assertThat(cluster.calls())
                .filteredOn(call -> call.operation().endsWith("Version"))
                .extracting(call ->
                        call.operation() + " " + call.request().path("version").asText())
                .containsExactly(
                        "UpdateClusterVersion 1.31",
                        "UpdateNodegroupVersion 1.31",
                        "UpdateClusterVersion 1.32",
                        "UpdateNodegroupVersion 1.32",
                        "UpdateClusterVersion 1.33",
                        "UpdateNodegroupVersion 1.33");
        assertThat(cluster.describe().version()).isEqualTo("1.33");
        assertThat(cluster.group("workers").version()).isEqualTo("1.33");
        assertThat(cluster.addon("kube-proxy").addonVersion()).startsWith("v1.33.");
    }

    @Test
    void aSuccessorStartsAtTheLiveSizeAndTheOldGroupGoesOnlyWhenRetired() {
        String spec = "nodegroups: [{name: workers, instanceTypes: [%s],"
                + " scalingConfig: {minSize: 1, maxSize: 20, desiredSize: 3}}]";
        Cluster cluster = cluster("replace");
        cluster.converge(spec.formatted("m6i.large"));
        cloud.simulator().autoscale(cluster.name(), "workers", 9);
        String larger = spec.formatted("m6i.xlarge");

        assertThat(cloud.deployment().await(cluster.start(larger)).cause()).contains("replace:nodegroup/workers@");

        Result waiting = cloud.deployment().result(cluster.start(larger, "replace:nodegroup/workers"));
        assertThat(waiting.outcome()).isEqualTo(Outcome.WAITING);
        assertThat(cluster.groups()).hasSize(2).contains("workers");

        assertOutcome(
                eksr("reconcile", cluster.name(), "--approve", "retire:nodegroup/workers", "--yes", "--json"),
                Outcome.CONVERGED);
        assertThat(cluster.groups()).singleElement().asString().matches("workers-[0-9a-f]{6}");
        Nodegroup successor = cluster.group(cluster.groups().get(0));
        assertThat(successor.instanceTypes()).containsExactly("m6i.xlarge");
        assertThat(successor.scalingConfig().desiredSize()).isEqualTo(9);
        assertThat(cluster.writes()).containsExactly("CreateNodegroup", "CreateNodegroup", "DeleteNodegroup");
    }

    @Test
    void aPolicyAttachedToTheNodeRoleChangesNoGroup() {
        Cluster cluster = cluster("policy");
        cluster.converge(WORKERS);
        cloud.aws()
                .iam()
                .attachRolePolicy(request ->
                        request.roleName("nodes").policyArn("arn:aws:iam::aws:policy/AmazonSSMManagedInstanceCore"));

        assertThat(cluster.converge(WORKERS).steps()).isEmpty();
        assertThat(cluster.writes()).containsExactly("CreateNodegroup");
    }

    @Test
    void aNewerRunSupersedesTheOlderAndRejoinsItsRoll() {
        String spec = "nodegroups: [{name: workers, launchTemplate: {name: rival, version: '%d'}, labels: {run: %s}}]";
        Cluster cluster = cluster("rival");
        cluster.launchTemplate("rival");
        cluster.converge(spec.formatted(1, "first"));
        cluster.prolong(Activity.NODEGROUP_ROLL, "workers");
        String older = cluster.start(spec.formatted(2, "first"));
        cluster.awaitUpdates(1);

        String newer = cluster.start(spec.formatted(2, "second"));
        assertThat(cloud.deployment().result(older).outcome()).isEqualTo(Outcome.SUPERSEDED);
        cluster.finishWork();

        assertThat(cloud.deployment().result(newer).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(cluster.writes())
                .containsExactly("CreateNodegroup", "UpdateNodegroupVersion", "UpdateNodegroupConfig");
        assertThat(cluster.group("workers").labels()).containsEntry("run", "second");
    }

    @Test
    void aStalePlanIsRejectedButAnAutoscalerDoesNotMakeOneStale() {
        String spec = "nodegroups: [{name: workers, labels: {team: %s},"
                + " scalingConfig: {minSize: 1, maxSize: 20, desiredSize: 3}}]";
        Cluster cluster = cluster("review");
        cluster.converge(spec.formatted("data"));
        String file = cluster.save(spec.formatted("web"));
        String reviewed = assertOutcome(eksr("plan", "-f", file, "--json"), Outcome.PLANNED)
                .planId();

        cluster.converge(spec.formatted("ml"));
        assertOutcome(eksr("apply", "-f", file, "--yes", "--expect-plan", reviewed, "--json"), Outcome.REJECTED);
        String direct =
                cloud.deployment().start(Map.of("spec", cluster.spec(spec.formatted("web")), "expectPlan", reviewed));
        assertThat(cloud.deployment().await(direct).error()).isEqualTo("REJECTED");
        assertThat(cluster.writes()).containsExactly("CreateNodegroup", "UpdateNodegroupConfig");

        String fresh = assertOutcome(eksr("plan", "-f", file, "--json"), Outcome.PLANNED)
                .planId();
        cloud.simulator().autoscale(cluster.name(), "workers", 12);
        assertOutcome(eksr("apply", "-f", file, "--yes", "--expect-plan", fresh, "--json"), Outcome.CONVERGED);
        assertThat(cluster.group("workers").labels()).containsEntry("team", "web");
    }
}
