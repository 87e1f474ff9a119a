package eksreconciler.demo.act;

import eksreconciler.demo.Act;
import eksreconciler.demo.Stage;
import eksreconciler.demo.stack.Cluster;
import java.util.List;
import java.util.Map;

public final class Drift implements Act {
    private static final String SPEC = """
            nodegroups:
              - name: workers
                labels: {team: data}
                scalingConfig: {minSize: 2, maxSize: 20, desiredSize: 3}
            """;

    @Override
    public Billing billing() {
        return new Billing(
                "prod",
                "Changes behind our back",
                "Drift goes unseen until the next apply, which undoes all of it, an emergency scale-up included.",
                "An event starts a look. What is harmless to undo is repaired, and the rest is reported and left.");
    }

    @Override
    public void play(Stage stage) {
        Cluster cluster = stage.cluster();
        cluster.converge(SPEC);

        stage.say("Someone changes the label team from data to web in the console. Nobody runs anything.");
        cluster.setLabel("workers", "team", "web");
        stage.show(cluster.cloud().awaitNotification(cluster.name(), "drift repaired"), "succeeded: .*labels.team");
        stage.check("the label is back", cluster.group("workers").labels(), Map.of("team", "data"));

        stage.say("At night, on call raises maxSize from 20 to 60.");
        cluster.eks()
                .updateNodegroupConfig(request -> request.clusterName(cluster.name())
                        .nodegroupName("workers")
                        .scalingConfig(sizes -> sizes.maxSize(60)));
        stage.show(cluster.cloud().awaitNotification(cluster.name(), "drift left"), "left: .*maxSize");
        stage.expect(stage.eksr("status", cluster.name()), 2, "(?i)nodegroup/workers +drifted");
        stage.check(
                "maxSize is still 60", cluster.group("workers").scalingConfig().maxSize(), 60);
        stage.checkWrites("the label's repair was the only update", "CreateNodegroup", "UpdateNodegroupConfig");
        stage.check(
                "the topic got one notification for each",
                cluster.cloud().notifications(cluster.name()).stream()
                        .map(message -> message.path("event").asText())
                        .toList(),
                List.of("drift repaired", "drift left"));
    }
}
