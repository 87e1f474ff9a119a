package eksreconciler.simulator.eks;

import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Quirk;
import eksreconciler.simulator.Quota;
import eksreconciler.simulator.Target;
import eksreconciler.simulator.account.Account;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.services.eks.model.CreateNodegroupRequest;
import software.amazon.awssdk.services.eks.model.CreateNodegroupResponse;
import software.amazon.awssdk.services.eks.model.DeleteNodegroupRequest;
import software.amazon.awssdk.services.eks.model.DeleteNodegroupResponse;
import software.amazon.awssdk.services.eks.model.DescribeNodegroupRequest;
import software.amazon.awssdk.services.eks.model.DescribeNodegroupResponse;
import software.amazon.awssdk.services.eks.model.Issue;
import software.amazon.awssdk.services.eks.model.ListNodegroupsRequest;
import software.amazon.awssdk.services.eks.model.ListNodegroupsResponse;
import software.amazon.awssdk.services.eks.model.Nodegroup;
import software.amazon.awssdk.services.eks.model.NodegroupIssueCode;
import software.amazon.awssdk.services.eks.model.NodegroupScalingConfig;
import software.amazon.awssdk.services.eks.model.NodegroupStatus;

/** The life of a node group, apart from its updates. */
record Nodegroups(Cloud cloud) {
    CreateNodegroupResponse create(CreateNodegroupRequest request) {
        ClusterState cluster = cloud.cluster(request.clusterName());
        cluster.requireActive();
        String name = request.nodegroupName();
        if (cluster.nodegroups.find(name).isPresent()) {
            throw Refusals.inUse("NodeGroup already exists with name " + name + " and cluster name " + cluster.name);
        }
        cloud.settings.requireRoom(Quota.NODEGROUPS_PER_CLUSTER, cluster.nodegroups.size(), "node groups");
        Nodegroup group = new NodegroupCreates(cloud).draft(cluster, request);
        Optional<Issue> failure = createFailure(cluster, group);
        cluster.nodegroups.put(name, group);
        new AutomaticEntries(cloud).addFor(cluster, group);
        boolean slow = failure.filter(issue -> issue.code() == NodegroupIssueCode.NODE_CREATION_FAILURE)
                .isPresent();
        later(
                cluster,
                group,
                slow ? Activity.NODEGROUP_FAILING_CREATE : Activity.NODEGROUP_CREATE,
                () -> setState(
                        cluster,
                        name,
                        failure.isPresent() ? NodegroupStatus.CREATE_FAILED : NodegroupStatus.ACTIVE,
                        failure.stream().toList()));
        return CreateNodegroupResponse.builder().nodegroup(group).build();
    }

    DescribeNodegroupResponse describe(DescribeNodegroupRequest request) {
        ClusterState cluster = cloud.cluster(request.clusterName());
        Nodegroup group = cluster.nodegroups
                .read(request.nodegroupName())
                .orElseThrow(() -> cluster.noNodegroup(request.nodegroupName()));
        return DescribeNodegroupResponse.builder().nodegroup(group).build();
    }

    ListNodegroupsResponse list(ListNodegroupsRequest request) {
        Page<Nodegroup> page = cloud.cluster(request.clusterName())
                .nodegroups
                .list(request.nextToken(), request.maxResults(), group -> true);
        return ListNodegroupsResponse.builder()
                .nodegroups(page.map(Nodegroup::nodegroupName))
                .nextToken(page.next())
                .build();
    }

    DeleteNodegroupResponse delete(DeleteNodegroupRequest request) {
        ClusterState cluster = cloud.cluster(request.clusterName());
        String name = request.nodegroupName();
        NodegroupStatus status = cluster.nodegroup(name).status();
        if (cloud.has(Quirk.DELETE_WHILE_BUSY_REFUSED)
                && Set.of(NodegroupStatus.CREATING, NodegroupStatus.UPDATING, NodegroupStatus.DELETING)
                        .contains(status)) {
            throw Refusals.inUse("Nodegroup cannot be deleted as it is currently in " + status + " state");
        }
        if (status != NodegroupStatus.DELETING) {
            new Updates(cloud).interrupt(cluster, Target.ofNodegroup(cluster.name, name));
            cluster.nodegroups.unmask(name);
            setState(cluster, name, NodegroupStatus.DELETING, List.of());
            later(cluster, cluster.nodegroup(name), Activity.NODEGROUP_DELETE, () -> finishDelete(cluster, name));
        }
        return DeleteNodegroupResponse.builder()
                .nodegroup(cluster.nodegroup(name))
                .build();
    }

    /** Sets the health of a group that has nodes; others stay as they are. */
    void setHealth(ClusterState cluster, Nodegroup group, List<Issue> issues) {
        if (isUp(group) && !issues.equals(group.health().issues())) {
            NodegroupStatus settled = issues.isEmpty() ? NodegroupStatus.ACTIVE : NodegroupStatus.DEGRADED;
            setState(
                    cluster,
                    group.nodegroupName(),
                    group.status() == NodegroupStatus.UPDATING ? group.status() : settled,
                    issues);
        }
    }

    void autoscale(ClusterState cluster, String name, int desired) {
        Nodegroup group = cluster.nodegroup(name);
        if (isUp(group)) {
            cluster.nodegroups.put(
                    name,
                    group.toBuilder()
                            .scalingConfig(clamp(group.scalingConfig().toBuilder()
                                    .desiredSize(desired)
                                    .build()))
                            .build());
            new AddonHealthChecks(cloud).refresh(cluster);
        }
    }

    static NodegroupScalingConfig clamp(NodegroupScalingConfig sizes) {
        return sizes.toBuilder()
                .desiredSize(Math.max(sizes.minSize(), Math.min(sizes.maxSize(), sizes.desiredSize())))
                .build();
    }

    static boolean isUp(Nodegroup group) {
        NodegroupStatus status = group.status();
        return status == NodegroupStatus.ACTIVE
                || status == NodegroupStatus.UPDATING
                || status == NodegroupStatus.DEGRADED;
    }

    static Issue issue(String code, Nodegroup group) {
        String message = switch (code) {
            case "NodeCreationFailure" -> "Instances failed to join the kubernetes cluster";
            case "AsgInstanceLaunchFailures" ->
                "Could not launch On-Demand Instances. InsufficientInstanceCapacity - We currently do not have sufficient capacity in the Availability Zone you requested.";
            case "InsufficientFreeAddresses" ->
                "One or more of the subnets associated with your managed node group does not have enough available IP addresses for new nodes.";
            case "Ec2SubnetInvalidConfiguration" ->
                "One or more subnets of the node group do not automatically assign public IP addresses to instances launched into them.";
            default -> "The node group reports " + code;
        };
        return Issue.builder()
                .code(code)
                .message(message)
                .resourceIds(group.resources().autoScalingGroups().get(0).name())
                .build();
    }

    private Optional<Issue> createFailure(ClusterState cluster, Nodegroup group) {
        int nodes = group.scalingConfig().desiredSize();
        Optional<String> code = cloud.faults.createFailures.take(cluster.name, group.nodegroupName());
        if (code.isPresent()) {
            return Optional.of(issue(code.get(), group));
        }
        if (cloud.has(Quirk.NEW_NODE_ROLE_FAILS_CREATE_LATER) && !cloud.seesRole(group.nodeRole())) {
            return Optional.of(issue("IamNodeRoleNotFound", group));
        }
        if (!new NodeImages(cloud).asksForPublicAddress(group)
                && Clusters.subnets(cloud, group.subnets()).stream()
                        .anyMatch(subnet -> subnet.routesToInternetGateway() && !subnet.mapPublicIpOnLaunch())) {
            return Optional.of(issue("Ec2SubnetInvalidConfiguration", group));
        }
        if (Clusters.subnets(cloud, group.subnets()).stream()
                        .mapToInt(Account.Subnet::freeAddresses)
                        .sum()
                < nodes) {
            return Optional.of(issue("InsufficientFreeAddresses", group));
        }
        return nodes == 0 || new NodeImages(cloud).nodesCanJoin(group)
                ? Optional.empty()
                : Optional.of(issue("NodeCreationFailure", group));
    }

    private void finishDelete(ClusterState cluster, String name) {
        Optional<String> blocker = cloud.faults.deletionBlockers.take(cluster.name, name);
        if (blocker.isPresent()) {
            setState(
                    cluster,
                    name,
                    NodegroupStatus.DELETE_FAILED,
                    List.of(Issue.builder()
                            .code(NodegroupIssueCode.EC2_SECURITY_GROUP_DELETION_FAILURE)
                            .message("DependencyViolation - resource has a dependent object")
                            .resourceIds(blocker.get())
                            .build()));
            return;
        }
        Nodegroup group = cluster.nodegroup(name);
        cluster.nodegroups.remove(name);
        cluster.mixedGroups.remove(name);
        cluster.updates.remove(Target.ofNodegroup(cluster.name, name));
        new AutomaticEntries(cloud).removeFor(cluster, group);
    }

    private void setState(ClusterState cluster, String name, NodegroupStatus status, List<Issue> issues) {
        cluster.nodegroups.change(
                name,
                group -> group.toBuilder()
                        .status(status)
                        .health(health -> health.issues(issues))
                        .modifiedAt(cloud.timestamp())
                        .build());
        new AddonHealthChecks(cloud).refresh(cluster);
    }

    /** Runs the action when the activity ends, if this very group still has its present status. */
    private void later(ClusterState cluster, Nodegroup group, Activity activity, Runnable action) {
        cloud.after(
                cloud.settings.duration(activity, Target.ofNodegroup(cluster.name, group.nodegroupName())),
                cluster,
                () -> cluster.nodegroups
                        .find(group.nodegroupName())
                        .filter(current -> current.nodegroupArn().equals(group.nodegroupArn())
                                && current.status() == group.status())
                        .ifPresent(current -> action.run()));
    }
}
