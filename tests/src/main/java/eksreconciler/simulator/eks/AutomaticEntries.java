package eksreconciler.simulator.eks;

import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Quirk;
import software.amazon.awssdk.services.eks.model.AccessScope;
import software.amazon.awssdk.services.eks.model.AccessScopeType;
import software.amazon.awssdk.services.eks.model.Nodegroup;

/** The access entries that EKS makes unasked. */
record AutomaticEntries(Cloud cloud) {
    /** Call when a cluster first has access entries. */
    void enable(ClusterState cluster, boolean creatorIsAdmin) {
        if (creatorIsAdmin) {
            addStandard(cluster, cluster.creator, "AmazonEKSClusterAdminPolicy");
        }
        if (cloud.has(Quirk.SERVICE_ROLE_HAS_ENTRY)) {
            addStandard(
                    cluster,
                    Arns.role("aws-service-role/eks.amazonaws.com/AWSServiceRoleForAmazonEKS"),
                    "AmazonEKSClusterInsightsPolicy");
        }
        cluster.nodegroups.all().forEach(group -> addFor(cluster, group));
    }

    void addFor(ClusterState cluster, Nodegroup group) {
        if (cluster.hasAccessEntries() && cluster.entries.find(group.nodeRole()).isEmpty()) {
            AccessEntries entries = new AccessEntries(cloud);
            entries.store(
                    cluster,
                    entries.draft(
                            cluster,
                            group.nodeRole(),
                            group.amiTypeAsString().startsWith("WINDOWS") ? "EC2_WINDOWS" : "EC2_LINUX"));
            cluster.entriesMadeForNodes.add(group.nodeRole());
        }
    }

    /** Call once the group is gone. */
    void removeFor(ClusterState cluster, Nodegroup group) {
        String role = group.nodeRole();
        if (cloud.has(Quirk.NODE_ENTRY_GOES_WITH_GROUP)
                && cluster.entriesMadeForNodes.contains(role)
                && cluster.nodegroups.all().stream()
                        .noneMatch(other -> other.nodeRole().equals(role))) {
            AccessEntries.remove(cluster, role);
        }
    }

    private void addStandard(ClusterState cluster, String principal, String policy) {
        AccessEntries entries = new AccessEntries(cloud);
        entries.store(cluster, entries.draft(cluster, principal, AccessEntries.STANDARD));
        new AccessPolicies(cloud)
                .put(
                        cluster,
                        principal,
                        AccessPolicies.PREFIX + policy,
                        AccessScope.builder().type(AccessScopeType.CLUSTER).build());
    }
}
