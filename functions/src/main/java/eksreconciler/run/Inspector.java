package eksreconciler.run;

import eksreconciler.run.port.Eks;
import eksreconciler.run.report.ClusterFindings;
import eksreconciler.run.report.Results;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import java.util.List;

/** Gives the status of a managed cluster, from a fresh read of EKS. It changes nothing. */
public final class Inspector {
    private final Ports ports;

    public Inspector(Ports ports) {
        this.ports = ports;
    }

    public Result status(String cluster) {
        Ledger ledger = ports.load(cluster);
        if (ledger.get(Slot.CLUSTER).isEmpty()) {
            return Result.rejected(cluster, List.of(ClusterFindings.notManaged(ledger.clusterId())));
        }
        Services services = new Services(ports, ledger);
        try {
            return services.dryRun()
                    .map(planned -> Results.ofStatus(
                            planned.world(),
                            planned.plan(),
                            ledger,
                            services.planner().availableUpdates(planned.world())))
                    .orElseGet(() -> Results.ofDeletedCluster(ledger));
        } catch (Eks.ReadDenied e) {
            return Result.rejected(cluster, List.of(ClusterFindings.denied(ledger.clusterId(), e)));
        }
    }
}
