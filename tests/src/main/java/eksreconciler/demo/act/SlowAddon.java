package eksreconciler.demo.act;

import eksreconciler.demo.Act;
import eksreconciler.demo.Stage;
import eksreconciler.demo.stack.Cluster;
import eksreconciler.demo.stack.Deployment;
import eksreconciler.demo.stack.Shell;
import eksreconciler.demo.stack.Wait;
import eksreconciler.simulator.Activity;
import java.util.List;
import software.amazon.awssdk.services.eks.model.AddonStatus;

public final class SlowAddon implements Act {
    private static final String SPEC = "nodegroups: [{name: workers}]\naddons: [{name: coredns}]";

    @Override
    public Billing billing() {
        return new Billing(
                "dns",
                "The run dies while an add-on is being created",
                "The add-on is in EKS but not in the tool's state. Every rerun fails on \"already exists\", or deletes"
                        + " the healthy add-on.",
                "Each call is stored before it is sent, so the next run rejoins it.");
    }

    @Override
    public void play(Stage stage) {
        Cluster cluster = stage.cluster();
        Deployment deployment = cluster.cloud().deployment();
        cluster.prolong(Activity.ADDON_CREATE, "coredns");

        stage.say("coredns is slow to come up, and the execution that created it is stopped.");
        String first = cluster.start(SPEC);
        Wait.until("coredns exists", () -> cluster.addons().contains("coredns"));
        deployment.stop(first);
        stage.check(
                "the execution is gone and coredns is still CREATING",
                List.of(
                        deployment.await(first).statusAsString(),
                        cluster.addon("coredns").statusAsString()),
                List.of("ABORTED", "CREATING"));

        stage.say("The same spec is applied again.");
        Shell.Job second = stage.startApply(SPEC);
        Wait.until(
                "the second run has begun",
                () -> !second.process().isAlive()
                        || deployment.executions(cluster.name()).stream()
                                .anyMatch(execution -> execution.name().contains("-apply-")));
        cluster.finishWork();
        stage.expect(second.await(), 0, "addon/coredns", "EKS matches");
        stage.check("coredns is ACTIVE", cluster.addon("coredns").status(), AddonStatus.ACTIVE);
        stage.checkWrites("EKS saw one CreateAddon in all, and no DeleteAddon", "CreateNodegroup", "CreateAddon");
    }
}
