package eksreconciler.demo.act;

import eksreconciler.demo.Act;
import eksreconciler.demo.Stage;
import eksreconciler.demo.stack.Cluster;
import java.util.List;

public final class FailedRoll implements Act {
    private static final String SPEC = "nodegroups: [{name: workers, launchTemplate: {name: web, version: '%d'}}]";

    @Override
    public Billing billing() {
        return new Billing(
                "web",
                "A roll fails halfway",
                "The tool records the new launch template although the roll failed. The next run sees no changes,"
                        + " and old nodes stay.",
                "The run fails with EKS's reason, the failure stays on record, and the same spec rolls again.");
    }

    @Override
    public void play(Stage stage) {
        Cluster cluster = stage.cluster();
        cluster.launchTemplate("web");
        cluster.converge(SPEC.formatted(1));

        stage.say("The group moves from launch template version 1 to 2, but a disruption budget holds a pod.");
        stage.simulator().blockRolls(cluster.name(), "workers");
        stage.expect(stage.apply(SPEC.formatted(2)), 1, "PodEvictionFailure.*ip-");
        stage.expect(stage.eksr("status", cluster.name()), 1, "(?i)nodegroup/workers +failed");

        stage.say("Someone fixes the budget, and applies the same spec.");
        stage.simulator().unblockRolls(cluster.name(), "workers");
        stage.expect(stage.apply(SPEC.formatted(2)), 0, "EKS matches");
        stage.checkWrites(
                "EKS was asked for a second roll",
                "CreateNodegroup",
                "UpdateNodegroupVersion",
                "UpdateNodegroupVersion");
        stage.check(
                "the group is on version 2, with no old node left",
                List.of(
                        cluster.group("workers").launchTemplate().version(),
                        stage.simulator().hasMixedNodes(cluster.name(), "workers")),
                List.of("2", false));
    }
}
