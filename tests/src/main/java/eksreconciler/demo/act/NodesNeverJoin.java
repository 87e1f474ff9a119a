package eksreconciler.demo.act;

import eksreconciler.demo.Act;
import eksreconciler.demo.Stage;
import eksreconciler.demo.stack.Cluster;
import software.amazon.awssdk.services.eks.model.NodegroupStatus;

public final class NodesNeverJoin implements Act {
    private static final String SPEC = "nodegroups: [{name: workers}]";

    @Override
    public Billing billing() {
        return new Billing(
                "ml",
                "EKS accepts a group whose nodes cannot join",
                "The next run skips the failed group as \"existing\" and succeeds, and no listing shows it.",
                "The run fails with the health issue, status lists the group, and the next apply makes it again.");
    }

    @Override
    public void play(Stage stage) {
        Cluster cluster = stage.cluster();
        stage.say("The nodes of a new group cannot reach the cluster.");
        stage.simulator().failNodegroupCreates(cluster.name(), "workers", "NodeCreationFailure", 1);
        stage.expect(stage.apply(SPEC), 1, "NodeCreationFailure");
        stage.expect(stage.eksr("status", cluster.name()), 1, "(?i)nodegroup/workers +failed +CREATE_FAILED");

        stage.say("The network is repaired, and the same spec is applied.");
        stage.expect(stage.apply(SPEC), 0, "clean-up", "EKS matches");
        stage.checkWrites(
                "the failed group was deleted and created again",
                "CreateNodegroup",
                "DeleteNodegroup",
                "CreateNodegroup");
        stage.check("the group is ACTIVE", cluster.group("workers").status(), NodegroupStatus.ACTIVE);
    }
}
