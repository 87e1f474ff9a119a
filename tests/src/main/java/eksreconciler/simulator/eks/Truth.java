package eksreconciler.simulator.eks;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import software.amazon.awssdk.services.eks.model.AccessEntry;
import software.amazon.awssdk.services.eks.model.Addon;
import software.amazon.awssdk.services.eks.model.AssociatedAccessPolicy;
import software.amazon.awssdk.services.eks.model.Cluster;
import software.amazon.awssdk.services.eks.model.Nodegroup;
import software.amazon.awssdk.services.eks.model.PodIdentityAssociation;
import software.amazon.awssdk.services.eks.model.Update;

/** EKS as it really is: no lag, no surge, no early or late values, and no trace in the journal. */
public final class Truth {
    private final Cloud cloud;

    public Truth(Cloud cloud) {
        this.cloud = cloud;
    }

    public List<Cluster> clusters() {
        return cloud.get(cloud.clusters::all);
    }

    public Optional<Cluster> cluster(String name) {
        return cloud.get(() -> cloud.clusters.find(name));
    }

    public List<Nodegroup> nodegroups(String cluster) {
        return all(cluster, state -> state.nodegroups.all());
    }

    public Optional<Nodegroup> nodegroup(String cluster, String name) {
        return one(cluster, state -> state.nodegroups.find(name));
    }

    public List<Addon> addons(String cluster) {
        return all(cluster, state -> state.addons.all());
    }

    public Optional<Addon> addon(String cluster, String name) {
        return one(cluster, state -> state.addons.find(name));
    }

    public List<AccessEntry> accessEntries(String cluster) {
        return all(cluster, state -> state.entries.all());
    }

    public Optional<AccessEntry> accessEntry(String cluster, String principalArn) {
        return one(cluster, state -> state.entries.find(principalArn));
    }

    public List<AssociatedAccessPolicy> accessPolicies(String cluster, String principalArn) {
        return all(cluster, state -> state.policies.find(principalArn).orElse(List.of()));
    }

    public List<PodIdentityAssociation> podIdentityAssociations(String cluster) {
        return all(cluster, state -> state.associations.all());
    }

    /** Finds an update even if its resource is gone. */
    public Optional<Update> update(String cluster, String id) {
        return one(cluster, state -> Optional.ofNullable(state.updatesById.get(id)));
    }

    private <T> List<T> all(String cluster, Function<ClusterState, List<T>> view) {
        return one(cluster, state -> Optional.of(view.apply(state))).orElse(List.of());
    }

    private <T> Optional<T> one(String cluster, Function<ClusterState, Optional<T>> view) {
        return cloud.get(() -> Optional.ofNullable(cloud.states.get(cluster)).flatMap(view));
    }
}
