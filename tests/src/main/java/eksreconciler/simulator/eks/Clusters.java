package eksreconciler.simulator.eks;

import static eksreconciler.simulator.eks.Refusals.require;

import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.account.Account;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;
import software.amazon.awssdk.services.eks.model.Cluster;
import software.amazon.awssdk.services.eks.model.ClusterStatus;
import software.amazon.awssdk.services.eks.model.CreateAccessConfigRequest;
import software.amazon.awssdk.services.eks.model.CreateClusterRequest;
import software.amazon.awssdk.services.eks.model.CreateClusterResponse;
import software.amazon.awssdk.services.eks.model.DeleteClusterRequest;
import software.amazon.awssdk.services.eks.model.DeleteClusterResponse;
import software.amazon.awssdk.services.eks.model.DescribeClusterRequest;
import software.amazon.awssdk.services.eks.model.DescribeClusterResponse;
import software.amazon.awssdk.services.eks.model.IpFamily;
import software.amazon.awssdk.services.eks.model.ListClustersRequest;
import software.amazon.awssdk.services.eks.model.ListClustersResponse;
import software.amazon.awssdk.services.eks.model.SupportType;
import software.amazon.awssdk.services.eks.model.VpcConfigRequest;
import software.amazon.awssdk.services.eks.model.VpcConfigResponse;

/** Creates, describes and deletes clusters. */
record Clusters(Cloud cloud) {
    private static final Pattern NAME = Pattern.compile("[0-9A-Za-z][\\w-]{0,99}");

    CreateClusterResponse create(CreateClusterRequest request) {
        String name = request.name();
        require(
                name != null && NAME.matcher(name).matches(),
                "The name parameter contains invalid characters. It should begin with letter or digit and can have any of the following characters: the set of Unicode letters, digits, hyphens and underscores.");
        if (cloud.states.containsKey(name)) {
            throw Refusals.inUse("Cluster already exists with name: " + name);
        }
        String version = Objects.requireNonNullElse(request.version(), KubernetesVersions.DEFAULT);
        require(KubernetesVersions.isOffered(version), "unsupported Kubernetes version " + version);
        require(request.roleArn() != null, "roleArn is required");
        Tagging.validate(request.tags());
        CreateAccessConfigRequest access = Objects.requireNonNullElseGet(
                request.accessConfig(),
                () -> CreateAccessConfigRequest.builder().build());
        AuthenticationMode mode =
                Objects.requireNonNullElse(access.authenticationMode(), AuthenticationMode.CONFIG_MAP);
        require(
                mode != AuthenticationMode.UNKNOWN_TO_SDK_VERSION,
                "Invalid authentication mode " + access.authenticationModeAsString());
        String id = cloud.newHex();
        Cluster cluster = Cluster.builder()
                .name(name)
                .arn(Arns.EKS_PREFIX + "cluster/" + name)
                .createdAt(cloud.timestamp())
                .version(version)
                .platformVersion("eks.1")
                .endpoint("https://" + id + ".eks.invalid")
                .identity(identity -> identity.oidc(oidc -> oidc.issuer("https://oidc.eks.invalid/id/" + id)))
                .certificateAuthority(authority -> authority.data("c2ltdWxhdGVk"))
                .roleArn(request.roleArn())
                .resourcesVpcConfig(network(request.resourcesVpcConfig()))
                .kubernetesNetworkConfig(
                        network -> network.ipFamily(IpFamily.IPV4).serviceIpv4Cidr("10.100.0.0/16"))
                .logging(LogTypes.describe(LogTypes.apply(Set.of(), request.logging())))
                .accessConfig(config -> config.authenticationMode(mode))
                .upgradePolicy(policy -> policy.supportType(SupportType.EXTENDED))
                .health(health -> health.issues(List.of()))
                .tags(request.tags().isEmpty() ? Map.of() : request.tags())
                .status(ClusterStatus.CREATING)
                .build();
        ClusterState state = new ClusterState(cloud, name, Arns.principal(cloud.caller));
        if (!Boolean.FALSE.equals(request.bootstrapSelfManagedAddons())) {
            state.selfManaged.addAll(List.of("vpc-cni", "kube-proxy", "coredns"));
        }
        cloud.states.put(name, state);
        cloud.blueprints.put(name, request);
        cloud.clusters.put(name, cluster);
        new Insights(cloud).refresh(state, cloud.timestamp());
        if (state.hasAccessEntries()) {
            new AutomaticEntries(cloud)
                    .enable(state, !Boolean.FALSE.equals(access.bootstrapClusterCreatorAdminPermissions()));
        }
        cloud.events().cluster("Creation Started", name, null);
        cloud.after(cloud.settings.duration(Activity.CLUSTER_CREATE, state.target), state, () -> {
            if (state.cluster().status() == ClusterStatus.CREATING) {
                setStatus(name, ClusterStatus.ACTIVE);
                cloud.events().cluster("Creation Succeeded", name, null);
            }
        });
        return CreateClusterResponse.builder().cluster(cluster).build();
    }

    DescribeClusterResponse describe(DescribeClusterRequest request) {
        Cluster cluster = cloud.clusters.read(request.name()).orElseThrow(() -> cloud.noCluster(request.name()));
        return DescribeClusterResponse.builder().cluster(cluster).build();
    }

    ListClustersResponse list(ListClustersRequest request) {
        Page<Cluster> page = cloud.clusters.list(request.nextToken(), request.maxResults(), cluster -> true);
        return ListClustersResponse.builder()
                .clusters(page.map(Cluster::name))
                .nextToken(page.next())
                .build();
    }

    DeleteClusterResponse delete(DeleteClusterRequest request) {
        ClusterState state = cloud.cluster(request.name());
        if (state.nodegroups.size() > 0) {
            throw Refusals.inUse("Cluster has nodegroups attached");
        }
        state.requireNoUpdate("DeleteCluster", state.target);
        setStatus(state.name, ClusterStatus.DELETING);
        cloud.events().cluster("Deletion Started", state.name, null);
        cloud.after(cloud.settings.duration(Activity.CLUSTER_DELETE, state.target), state, () -> remove(state));
        return DeleteClusterResponse.builder().cluster(state.cluster()).build();
    }

    void remove(ClusterState state) {
        cloud.states.remove(state.name);
        cloud.clusters.remove(state.name);
        cloud.events().cluster("Deletion Succeeded", state.name, null);
    }

    private void setStatus(String name, ClusterStatus status) {
        cloud.clusters.change(
                name, cluster -> cluster.toBuilder().status(status).build());
    }

    private VpcConfigResponse network(@Nullable VpcConfigRequest request) {
        if (request == null || request.subnetIds().isEmpty()) {
            throw Refusals.invalidParameter("subnetIds is required");
        }
        List<Account.Subnet> subnets = subnets(cloud, request.subnetIds());
        require(
                subnets.stream().map(Account.Subnet::vpcId).distinct().count() == 1,
                "Subnets specified must belong to the same VPC");
        require(
                subnets.stream().map(Account.Subnet::zone).distinct().count() > 1,
                "Subnets specified must be in at least two different AZs");
        return VpcConfigResponse.builder()
                .vpcId(subnets.get(0).vpcId())
                .subnetIds(request.subnetIds())
                .securityGroupIds(List.copyOf(request.securityGroupIds()))
                .clusterSecurityGroupId("sg-" + cloud.newHex())
                .endpointPublicAccess(!Boolean.FALSE.equals(request.endpointPublicAccess()))
                .endpointPrivateAccess(Boolean.TRUE.equals(request.endpointPrivateAccess()))
                .publicAccessCidrs(request.hasPublicAccessCidrs() ? request.publicAccessCidrs() : List.of("0.0.0.0/0"))
                .build();
    }

    static List<Account.Subnet> subnets(Cloud cloud, List<String> ids) {
        return ids.stream()
                .map(
                        id -> cloud.account()
                                .subnet(id)
                                .orElseThrow(
                                        () -> Refusals.invalidParameter(
                                                "The subnet ID '" + id
                                                        + "' does not exist (Service: AmazonEC2; Status Code: 400; Error Code: InvalidSubnetID.NotFound)")))
                .toList();
    }
}
