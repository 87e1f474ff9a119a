package eksreconciler.simulator.eks;

import static eksreconciler.simulator.eks.Refusals.require;

import eksreconciler.simulator.Arns;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import software.amazon.awssdk.services.eks.model.AccessEntry;
import software.amazon.awssdk.services.eks.model.AccessPolicy;
import software.amazon.awssdk.services.eks.model.AccessScope;
import software.amazon.awssdk.services.eks.model.AccessScopeType;
import software.amazon.awssdk.services.eks.model.AssociateAccessPolicyRequest;
import software.amazon.awssdk.services.eks.model.AssociateAccessPolicyResponse;
import software.amazon.awssdk.services.eks.model.AssociatedAccessPolicy;
import software.amazon.awssdk.services.eks.model.DisassociateAccessPolicyRequest;
import software.amazon.awssdk.services.eks.model.DisassociateAccessPolicyResponse;
import software.amazon.awssdk.services.eks.model.ListAccessPoliciesRequest;
import software.amazon.awssdk.services.eks.model.ListAccessPoliciesResponse;
import software.amazon.awssdk.services.eks.model.ListAssociatedAccessPoliciesRequest;
import software.amazon.awssdk.services.eks.model.ListAssociatedAccessPoliciesResponse;

/** Access policies and their associations with entries. */
record AccessPolicies(Cloud cloud) {
    static final String PREFIX = "arn:aws:eks::aws:cluster-access-policy/";

    private static final List<String> OFFERED = Stream.of(
                    "Admin",
                    "AdminView",
                    "AutoNode",
                    "BlockStorage",
                    "ClusterAdmin",
                    "ClusterInsights",
                    "Compute",
                    "Edit",
                    "Hybrid",
                    "LoadBalancing",
                    "Networking",
                    "SecretAdmin",
                    "SecretReader",
                    "View")
            .map(name -> PREFIX + "AmazonEKS" + name + "Policy")
            .toList();

    /** Associating a policy again replaces its scope. */
    AssociateAccessPolicyResponse associate(AssociateAccessPolicyRequest request) {
        ClusterState cluster = new AccessEntries(cloud).cluster(request.clusterName());
        AccessEntry entry = AccessEntries.entry(cluster, request.principalArn());
        require(
                entry.type().equals(AccessEntries.STANDARD) || entry.type().equals("EC2"),
                "This operation can only be performed on Access Entries with a type of \"STANDARD\".");
        if (!OFFERED.contains(String.valueOf(request.policyArn()))) {
            throw Refusals.notFound(
                    "The specified policyArn could not be found. You can view available access policies with 'list-access-policies'.");
        }
        AccessScope scope = request.accessScope();
        require(
                scope != null && AccessScopeType.knownValues().contains(scope.type()),
                "The accessScope type must be cluster or namespace");
        require(
                (scope.type() == AccessScopeType.CLUSTER) == scope.namespaces().isEmpty(),
                "Namespaces must be specified for an accessScope of type namespace, and only for that type");
        return AssociateAccessPolicyResponse.builder()
                .clusterName(cluster.name)
                .principalArn(entry.principalArn())
                .associatedAccessPolicy(put(cluster, entry.principalArn(), request.policyArn(), scope))
                .build();
    }

    DisassociateAccessPolicyResponse disassociate(DisassociateAccessPolicyRequest request) {
        ClusterState cluster = new AccessEntries(cloud).cluster(request.clusterName());
        String principal = AccessEntries.entry(cluster, request.principalArn()).principalArn();
        List<AssociatedAccessPolicy> policies = new ArrayList<>(cluster.policies.get(principal));
        if (!policies.removeIf(each -> each.policyArn().equals(request.policyArn()))) {
            throw Refusals.notFound("The specified policyArn is not associated with the access entry.");
        }
        cluster.policies.put(principal, List.copyOf(policies));
        return DisassociateAccessPolicyResponse.builder().build();
    }

    ListAssociatedAccessPoliciesResponse listAssociated(ListAssociatedAccessPoliciesRequest request) {
        ClusterState cluster = new AccessEntries(cloud).cluster(request.clusterName());
        List<AssociatedAccessPolicy> all =
                cluster.policies.read(request.principalArn()).orElseThrow(AccessEntries::missing);
        Page<AssociatedAccessPolicy> page = Page.of(cloud, all, request.nextToken(), request.maxResults());
        return ListAssociatedAccessPoliciesResponse.builder()
                .clusterName(cluster.name)
                .principalArn(request.principalArn())
                .associatedAccessPolicies(page.items())
                .nextToken(page.next())
                .build();
    }

    ListAccessPoliciesResponse list(ListAccessPoliciesRequest request) {
        Page<String> page = Page.of(cloud, OFFERED, request.nextToken(), request.maxResults());
        return ListAccessPoliciesResponse.builder()
                .accessPolicies(page.map(arn -> AccessPolicy.builder()
                        .arn(arn)
                        .name(Arns.lastSegment(arn))
                        .build()))
                .nextToken(page.next())
                .build();
    }

    AssociatedAccessPolicy put(ClusterState cluster, String principal, String policyArn, AccessScope scope) {
        AssociatedAccessPolicy policy = AssociatedAccessPolicy.builder()
                .policyArn(policyArn)
                .accessScope(scope.toBuilder()
                        .namespaces(List.copyOf(scope.namespaces()))
                        .build())
                .associatedAt(cloud.timestamp())
                .modifiedAt(cloud.timestamp())
                .build();
        cluster.policies.change(
                principal,
                before -> Stream.concat(
                                before.stream().filter(each -> !each.policyArn().equals(policyArn)), Stream.of(policy))
                        .toList());
        return policy;
    }
}
