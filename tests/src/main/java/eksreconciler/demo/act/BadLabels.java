package eksreconciler.demo.act;

import eksreconciler.demo.Act;
import eksreconciler.demo.Stage;
import java.util.Map;

public final class BadLabels implements Act {
    private static final String SPEC = "nodegroups: [{name: workers, labels: {%s: 'true'}}]";

    @Override
    public Billing billing() {
        return new Billing(
                "batch",
                "A label that nodes cannot start with",
                "The create fails. The next run skips the group as \"existing\" and reports success.",
                "The label is refused offline, with the reason and a spelling that works.");
    }

    @Override
    public void play(Stage stage) {
        stage.say("The group is labelled kubernetes.io/test.");
        stage.expect(
                stage.eksr("validate", "-f", stage.cluster().save(SPEC.formatted("kubernetes.io/test"))),
                3,
                "label 'kubernetes.io/test'",
                "Fix: ");

        stage.say("The second guess is node-role.kubernetes.io/test, and goes straight to apply.");
        stage.expect(
                stage.apply(SPEC.formatted("node-role.kubernetes.io/test")), 3, "label 'node-role.kubernetes.io/test'");

        stage.say("The third is example.com/test.");
        stage.expect(stage.apply(SPEC.formatted("example.com/test")), 0, "EKS matches");
        stage.checkWrites("only the valid label ever reached EKS", "CreateNodegroup");
        stage.check("the group has it", stage.cluster().group("workers").labels(), Map.of("example.com/test", "true"));
    }
}
