package eksreconciler.demo.act;

import eksreconciler.demo.Act;
import eksreconciler.demo.Stage;
import eksreconciler.demo.stack.Cluster;
import eksreconciler.demo.stack.Shell;
import eksreconciler.demo.stack.Wait;
import eksreconciler.simulator.Activity;
import java.util.List;
import software.amazon.awssdk.services.eks.model.NodegroupStatus;

public final class LateRejection implements Act {
    private static final List<String> GROUPS = List.of("kafka", "neo4j", "starburst");
    private static final String SPEC = """
            nodegroups:
              - name: kafka
                launchTemplate: {name: data, version: '%1$d'}
                scalingConfig: {minSize: 1, maxSize: 30, desiredSize: 23}
                updateConfig: {maxUnavailable: 2}
              - name: neo4j
                launchTemplate: {name: data, version: '%1$d'}
                scalingConfig: {minSize: 1, maxSize: 6, desiredSize: %2$d}
              - name: starburst
                launchTemplate: {name: data, version: '%1$d'}
            """;
    private static final String SYSTEM = "  - name: system";

    @Override
    public Billing billing() {
        return new Billing(
                "data",
                "Two mistakes hide behind three long rolls",
                "The plan passes, and the apply fails after 90 minutes of rolling.",
                "Both are found before the first write. Once they are fixed, the rolls run side by side.");
    }

    @Override
    public void play(Stage stage) {
        Cluster cluster = stage.cluster();
        cluster.launchTemplate("data");
        cluster.eks()
                .createNodegroup(request -> request.clusterName(cluster.name())
                        .nodegroupName("system")
                        .nodeRole(Cluster.ROLES + "nodes")
                        .subnets(Cluster.SUBNETS));
        cluster.converge(SPEC.formatted(1, 3));
        Wait.until("system is up", () -> cluster.group("system").status() == NodegroupStatus.ACTIVE);
        List<String> before = cluster.writes();

        stage.say("Three groups get a new launch template version. neo4j also gets 23 nodes with a maximum of 6, and a"
                + " new group has the name of one that was made by hand.");
        stage.expect(
                stage.apply(SPEC.formatted(2, 23) + SYSTEM),
                3,
                "23.*maxSize 6",
                "error APPROVAL_REQUIRED",
                "adopt:nodegroup/system");
        stage.check("nothing was sent to EKS", cluster.writes(), before);

        stage.say("The size is corrected, and taking over the group is approved.");
        GROUPS.forEach(group -> cluster.prolong(Activity.NODEGROUP_ROLL, group));
        Shell.Job apply = stage.startApply(SPEC.formatted(2, 3) + SYSTEM, "adopt:nodegroup/system");
        Wait.until(
                "all three roll",
                () -> !apply.process().isAlive() || rolling(stage).equals(GROUPS));
        List<String> atOnce = rolling(stage);
        cluster.finishWork();
        stage.expect(apply.await(), 0, "23 nodes.*2 at a time", "EKS matches");
        stage.check("all three groups rolled at the same time", atOnce, GROUPS);
    }

    private static List<String> rolling(Stage stage) {
        return stage.simulator().runningUpdates(stage.cluster().name()).stream()
                .filter(update -> update.type().equals("VersionUpdate"))
                .map(update -> update.target().name())
                .sorted()
                .toList();
    }
}
