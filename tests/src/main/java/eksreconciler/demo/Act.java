package eksreconciler.demo;

import eksreconciler.demo.act.AuthenticationChange;
import eksreconciler.demo.act.BadLabels;
import eksreconciler.demo.act.DeadSuccessor;
import eksreconciler.demo.act.Drift;
import eksreconciler.demo.act.FailedRoll;
import eksreconciler.demo.act.LateRejection;
import eksreconciler.demo.act.NodesNeverJoin;
import eksreconciler.demo.act.SlowAddon;
import java.util.List;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;

/** A short scenario, played on a cluster of its own, that checks what it claims. */
public interface Act {
    static List<Act> all() {
        return List.of(
                new FailedRoll(),
                new DeadSuccessor(),
                new SlowAddon(),
                new LateRejection(),
                new BadLabels(),
                new NodesNeverJoin(),
                new AuthenticationChange(),
                new Drift());
    }

    /**
     * @param elsewhere what users of other tools have reported
     * @param here what the reconciler does instead
     */
    record Billing(String cluster, String title, String elsewhere, String here) {}

    Billing billing();

    default AuthenticationMode authenticationMode() {
        return AuthenticationMode.API_AND_CONFIG_MAP;
    }

    void play(Stage stage);
}
