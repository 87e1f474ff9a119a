package eksreconciler.run;

import eksreconciler.plan.live.Observation;
import eksreconciler.run.observe.ClusterReader;
import eksreconciler.spec.ResourceKind;
import java.util.Optional;
import java.util.Set;

/** Reads a cluster from EKS, with no reference to a spec or to the table. */
public final class Observer {
    private final Ports ports;

    public Observer(Ports ports) {
        this.ports = ports;
    }

    /** Everything of the given kinds. Empty if the cluster does not exist. */
    public Optional<Observation> read(String cluster, Set<ResourceKind> kinds) {
        return new ClusterReader(ports.target(cluster)).read(kinds);
    }
}
