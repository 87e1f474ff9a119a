package eksreconciler.demo.act;

import eksreconciler.demo.Act;
import eksreconciler.demo.Stage;
import eksreconciler.demo.stack.Cluster;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import software.amazon.awssdk.services.ec2.model.RequestLaunchTemplateData;
import software.amazon.awssdk.services.eks.model.Nodegroup;

public final class DeadSuccessor implements Act {
    private static final String SPEC = "nodegroups: [{name: workers, launchTemplate: {name: %s, version: '1'}}]";
    private static final String BROKEN_IMAGE = "ami-0bad0bad0bad0bad0";

    @Override
    public Billing billing() {
        return new Billing(
                "shop",
                "A replacement group never comes up",
                "The dead group has to be deleted by hand, and the tool's state repaired.",
                "The old group is never touched. Reverting the spec removes the dead one.");
    }

    @Override
    public void play(Stage stage) {
        Cluster cluster = stage.cluster();
        cluster.launchTemplate("shop-good", image("ami-0600d0600d0600d00"));
        cluster.launchTemplate("shop-bad", image(BROKEN_IMAGE));
        stage.simulator().breakImage(BROKEN_IMAGE);
        cluster.converge(SPEC.formatted("shop-good"));
        Nodegroup old = cluster.group("workers");

        stage.say("Another launch template means another group, and its AMI is broken.");
        stage.expect(
                stage.apply(SPEC.formatted("shop-bad"), "replace:nodegroup/workers", "retire:nodegroup/workers"),
                1,
                "NodeCreationFailure");

        stage.say("The spec is reverted.");
        stage.expect(stage.apply(SPEC.formatted("shop-good")), 0, "clean-up", "EKS matches");
        stage.checkWrites(
                "the successor was created once and deleted once",
                "CreateNodegroup",
                "CreateNodegroup",
                "DeleteNodegroup");
        stage.check(
                "only the old group is left, exactly as it was",
                cluster.groups().stream().map(cluster::group).toList(),
                List.of(old));
    }

    private static RequestLaunchTemplateData image(String id) {
        return RequestLaunchTemplateData.builder()
                .imageId(id)
                .instanceType("m6i.large")
                .userData(Base64.getEncoder()
                        .encodeToString("#!/bin/sh\n/etc/eks/bootstrap.sh shop\n".getBytes(StandardCharsets.UTF_8)))
                .build();
    }
}
