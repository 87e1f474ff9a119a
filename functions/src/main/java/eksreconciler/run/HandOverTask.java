package eksreconciler.run;

import eksreconciler.run.lease.Leases;
import eksreconciler.run.port.Executions;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.Ledger;
import eksreconciler.spec.Digest;
import java.util.List;

/** The HandOver state: passes the run to a new execution before this one's history is full. */
public final class HandOverTask {
    private final Ports ports;

    public HandOverTask(Ports ports) {
        this.ports = ports;
    }

    public Flow run(String execution, Flow flow) {
        String cluster = flow.clusterName();
        String successor = ExecutionNames.of(cluster, "continued", Digest.of(execution));
        return Ledger.retrying(() -> {
            Ledger ledger = ports.open(cluster);
            Leases leases = new Leases(ledger);
            // The lease moves first, so there is no moment in which a sweep could find its holder dead.
            if (leases.heldBy(execution).isPresent()) {
                leases.passTo(successor);
                ledger.commit();
            } else if (leases.heldBy(successor).isEmpty()
                    && ports.executions().status(successor) == Executions.Status.UNKNOWN) {
                return Flow.superseded(cluster);
            }
            ports.executions().start(successor, Request.continuation(cluster));
            return Flow.end(Result.of(
                            Outcome.SUPERSEDED,
                            cluster,
                            "The run goes on in the execution " + successor + ".",
                            List.of())
                    .continuingIn(ports.executions().arn(successor)));
        });
    }
}
