package eksreconciler.simulator.eks;

import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eks.model.AssociateAccessPolicyRequest;
import software.amazon.awssdk.services.eks.model.AssociateAccessPolicyResponse;
import software.amazon.awssdk.services.eks.model.CreateAccessEntryRequest;
import software.amazon.awssdk.services.eks.model.CreateAccessEntryResponse;
import software.amazon.awssdk.services.eks.model.CreateAddonRequest;
import software.amazon.awssdk.services.eks.model.CreateAddonResponse;
import software.amazon.awssdk.services.eks.model.CreateClusterRequest;
import software.amazon.awssdk.services.eks.model.CreateClusterResponse;
import software.amazon.awssdk.services.eks.model.CreateNodegroupRequest;
import software.amazon.awssdk.services.eks.model.CreateNodegroupResponse;
import software.amazon.awssdk.services.eks.model.CreatePodIdentityAssociationRequest;
import software.amazon.awssdk.services.eks.model.CreatePodIdentityAssociationResponse;
import software.amazon.awssdk.services.eks.model.DeleteAccessEntryRequest;
import software.amazon.awssdk.services.eks.model.DeleteAccessEntryResponse;
import software.amazon.awssdk.services.eks.model.DeleteAddonRequest;
import software.amazon.awssdk.services.eks.model.DeleteAddonResponse;
import software.amazon.awssdk.services.eks.model.DeleteClusterRequest;
import software.amazon.awssdk.services.eks.model.DeleteClusterResponse;
import software.amazon.awssdk.services.eks.model.DeleteNodegroupRequest;
import software.amazon.awssdk.services.eks.model.DeleteNodegroupResponse;
import software.amazon.awssdk.services.eks.model.DeletePodIdentityAssociationRequest;
import software.amazon.awssdk.services.eks.model.DeletePodIdentityAssociationResponse;
import software.amazon.awssdk.services.eks.model.DescribeAccessEntryRequest;
import software.amazon.awssdk.services.eks.model.DescribeAccessEntryResponse;
import software.amazon.awssdk.services.eks.model.DescribeAddonConfigurationRequest;
import software.amazon.awssdk.services.eks.model.DescribeAddonConfigurationResponse;
import software.amazon.awssdk.services.eks.model.DescribeAddonRequest;
import software.amazon.awssdk.services.eks.model.DescribeAddonResponse;
import software.amazon.awssdk.services.eks.model.DescribeAddonVersionsRequest;
import software.amazon.awssdk.services.eks.model.DescribeAddonVersionsResponse;
import software.amazon.awssdk.services.eks.model.DescribeClusterRequest;
import software.amazon.awssdk.services.eks.model.DescribeClusterResponse;
import software.amazon.awssdk.services.eks.model.DescribeClusterVersionsRequest;
import software.amazon.awssdk.services.eks.model.DescribeClusterVersionsResponse;
import software.amazon.awssdk.services.eks.model.DescribeInsightRequest;
import software.amazon.awssdk.services.eks.model.DescribeInsightResponse;
import software.amazon.awssdk.services.eks.model.DescribeInsightsRefreshRequest;
import software.amazon.awssdk.services.eks.model.DescribeInsightsRefreshResponse;
import software.amazon.awssdk.services.eks.model.DescribeNodegroupRequest;
import software.amazon.awssdk.services.eks.model.DescribeNodegroupResponse;
import software.amazon.awssdk.services.eks.model.DescribePodIdentityAssociationRequest;
import software.amazon.awssdk.services.eks.model.DescribePodIdentityAssociationResponse;
import software.amazon.awssdk.services.eks.model.DescribeUpdateRequest;
import software.amazon.awssdk.services.eks.model.DescribeUpdateResponse;
import software.amazon.awssdk.services.eks.model.DisassociateAccessPolicyRequest;
import software.amazon.awssdk.services.eks.model.DisassociateAccessPolicyResponse;
import software.amazon.awssdk.services.eks.model.ListAccessEntriesRequest;
import software.amazon.awssdk.services.eks.model.ListAccessEntriesResponse;
import software.amazon.awssdk.services.eks.model.ListAccessPoliciesRequest;
import software.amazon.awssdk.services.eks.model.ListAccessPoliciesResponse;
import software.amazon.awssdk.services.eks.model.ListAddonsRequest;
import software.amazon.awssdk.services.eks.model.ListAddonsResponse;
import software.amazon.awssdk.services.eks.model.ListAssociatedAccessPoliciesRequest;
import software.amazon.awssdk.services.eks.model.ListAssociatedAccessPoliciesResponse;
import software.amazon.awssdk.services.eks.model.ListClustersRequest;
import software.amazon.awssdk.services.eks.model.ListClustersResponse;
import software.amazon.awssdk.services.eks.model.ListInsightsRequest;
import software.amazon.awssdk.services.eks.model.ListInsightsResponse;
import software.amazon.awssdk.services.eks.model.ListNodegroupsRequest;
import software.amazon.awssdk.services.eks.model.ListNodegroupsResponse;
import software.amazon.awssdk.services.eks.model.ListPodIdentityAssociationsRequest;
import software.amazon.awssdk.services.eks.model.ListPodIdentityAssociationsResponse;
import software.amazon.awssdk.services.eks.model.ListTagsForResourceRequest;
import software.amazon.awssdk.services.eks.model.ListTagsForResourceResponse;
import software.amazon.awssdk.services.eks.model.ListUpdatesRequest;
import software.amazon.awssdk.services.eks.model.ListUpdatesResponse;
import software.amazon.awssdk.services.eks.model.StartInsightsRefreshRequest;
import software.amazon.awssdk.services.eks.model.StartInsightsRefreshResponse;
import software.amazon.awssdk.services.eks.model.TagResourceRequest;
import software.amazon.awssdk.services.eks.model.TagResourceResponse;
import software.amazon.awssdk.services.eks.model.UntagResourceRequest;
import software.amazon.awssdk.services.eks.model.UntagResourceResponse;
import software.amazon.awssdk.services.eks.model.UpdateAccessEntryRequest;
import software.amazon.awssdk.services.eks.model.UpdateAccessEntryResponse;
import software.amazon.awssdk.services.eks.model.UpdateAddonRequest;
import software.amazon.awssdk.services.eks.model.UpdateAddonResponse;
import software.amazon.awssdk.services.eks.model.UpdateClusterConfigRequest;
import software.amazon.awssdk.services.eks.model.UpdateClusterConfigResponse;
import software.amazon.awssdk.services.eks.model.UpdateClusterVersionRequest;
import software.amazon.awssdk.services.eks.model.UpdateClusterVersionResponse;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupConfigRequest;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupConfigResponse;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupVersionRequest;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupVersionResponse;
import software.amazon.awssdk.services.eks.model.UpdatePodIdentityAssociationRequest;
import software.amazon.awssdk.services.eks.model.UpdatePodIdentityAssociationResponse;

/** EKS's API, straight onto the simulated state: no HTTP, no JSON and no retries. */
public final class SimulatedEks implements EksClient {
    private final Cloud cloud;
    private final Gateway.Door door;

    public SimulatedEks(Cloud cloud, Gateway.Door door) {
        this.cloud = cloud;
        this.door = door;
    }

    @Override
    public DescribeUpdateResponse describeUpdate(DescribeUpdateRequest request) {
        return door.call("DescribeUpdate", request, new Updates(cloud)::describe);
    }

    @Override
    public ListUpdatesResponse listUpdates(ListUpdatesRequest request) {
        return door.call("ListUpdates", request, new Updates(cloud)::list);
    }

    @Override
    public CreateClusterResponse createCluster(CreateClusterRequest request) {
        return door.call("CreateCluster", request, new Clusters(cloud)::create);
    }

    @Override
    public DescribeClusterResponse describeCluster(DescribeClusterRequest request) {
        return door.call("DescribeCluster", request, new Clusters(cloud)::describe);
    }

    @Override
    public ListClustersResponse listClusters(ListClustersRequest request) {
        return door.call("ListClusters", request, new Clusters(cloud)::list);
    }

    @Override
    public DeleteClusterResponse deleteCluster(DeleteClusterRequest request) {
        return door.call("DeleteCluster", request, new Clusters(cloud)::delete);
    }

    @Override
    public UpdateClusterConfigResponse updateClusterConfig(UpdateClusterConfigRequest request) {
        return door.call("UpdateClusterConfig", request, new ClusterUpdates(cloud)::config);
    }

    @Override
    public UpdateClusterVersionResponse updateClusterVersion(UpdateClusterVersionRequest request) {
        return door.call("UpdateClusterVersion", request, new ClusterUpdates(cloud)::version);
    }

    @Override
    public ListInsightsResponse listInsights(ListInsightsRequest request) {
        return door.call("ListInsights", request, new Insights(cloud)::list);
    }

    @Override
    public DescribeInsightResponse describeInsight(DescribeInsightRequest request) {
        return door.call("DescribeInsight", request, new Insights(cloud)::describe);
    }

    @Override
    public StartInsightsRefreshResponse startInsightsRefresh(StartInsightsRefreshRequest request) {
        return door.call("StartInsightsRefresh", request, new Insights(cloud)::startRefresh);
    }

    @Override
    public DescribeInsightsRefreshResponse describeInsightsRefresh(DescribeInsightsRefreshRequest request) {
        return door.call("DescribeInsightsRefresh", request, new Insights(cloud)::describeRefresh);
    }

    @Override
    public CreateNodegroupResponse createNodegroup(CreateNodegroupRequest request) {
        return door.call("CreateNodegroup", request, new Nodegroups(cloud)::create);
    }

    @Override
    public DescribeNodegroupResponse describeNodegroup(DescribeNodegroupRequest request) {
        return door.call("DescribeNodegroup", request, new Nodegroups(cloud)::describe);
    }

    @Override
    public ListNodegroupsResponse listNodegroups(ListNodegroupsRequest request) {
        return door.call("ListNodegroups", request, new Nodegroups(cloud)::list);
    }

    @Override
    public DeleteNodegroupResponse deleteNodegroup(DeleteNodegroupRequest request) {
        return door.call("DeleteNodegroup", request, new Nodegroups(cloud)::delete);
    }

    @Override
    public UpdateNodegroupConfigResponse updateNodegroupConfig(UpdateNodegroupConfigRequest request) {
        return door.call("UpdateNodegroupConfig", request, new NodegroupConfigs(cloud)::update);
    }

    @Override
    public UpdateNodegroupVersionResponse updateNodegroupVersion(UpdateNodegroupVersionRequest request) {
        return door.call("UpdateNodegroupVersion", request, new Rolls(cloud)::roll);
    }

    @Override
    public CreateAddonResponse createAddon(CreateAddonRequest request) {
        return door.call("CreateAddon", request, new Addons(cloud)::create);
    }

    @Override
    public DescribeAddonResponse describeAddon(DescribeAddonRequest request) {
        return door.call("DescribeAddon", request, new Addons(cloud)::describe);
    }

    @Override
    public ListAddonsResponse listAddons(ListAddonsRequest request) {
        return door.call("ListAddons", request, new Addons(cloud)::list);
    }

    @Override
    public DeleteAddonResponse deleteAddon(DeleteAddonRequest request) {
        return door.call("DeleteAddon", request, new Addons(cloud)::delete);
    }

    @Override
    public UpdateAddonResponse updateAddon(UpdateAddonRequest request) {
        return door.call("UpdateAddon", request, new AddonUpdates(cloud)::update);
    }

    @Override
    public CreatePodIdentityAssociationResponse createPodIdentityAssociation(
            CreatePodIdentityAssociationRequest request) {
        return door.call("CreatePodIdentityAssociation", request, new PodIdentities(cloud)::create);
    }

    @Override
    public UpdatePodIdentityAssociationResponse updatePodIdentityAssociation(
            UpdatePodIdentityAssociationRequest request) {
        return door.call("UpdatePodIdentityAssociation", request, new PodIdentities(cloud)::update);
    }

    @Override
    public DeletePodIdentityAssociationResponse deletePodIdentityAssociation(
            DeletePodIdentityAssociationRequest request) {
        return door.call("DeletePodIdentityAssociation", request, new PodIdentities(cloud)::delete);
    }

    @Override
    public DescribePodIdentityAssociationResponse describePodIdentityAssociation(
            DescribePodIdentityAssociationRequest request) {
        return door.call("DescribePodIdentityAssociation", request, new PodIdentities(cloud)::describe);
    }

    @Override
    public ListPodIdentityAssociationsResponse listPodIdentityAssociations(ListPodIdentityAssociationsRequest request) {
        return door.call("ListPodIdentityAssociations", request, new PodIdentities(cloud)::list);
    }

    @Override
    public CreateAccessEntryResponse createAccessEntry(CreateAccessEntryRequest request) {
        return door.call("CreateAccessEntry", request, new AccessEntries(cloud)::create);
    }

    @Override
    public UpdateAccessEntryResponse updateAccessEntry(UpdateAccessEntryRequest request) {
        return door.call("UpdateAccessEntry", request, new AccessEntries(cloud)::update);
    }

    @Override
    public DeleteAccessEntryResponse deleteAccessEntry(DeleteAccessEntryRequest request) {
        return door.call("DeleteAccessEntry", request, new AccessEntries(cloud)::delete);
    }

    @Override
    public DescribeAccessEntryResponse describeAccessEntry(DescribeAccessEntryRequest request) {
        return door.call("DescribeAccessEntry", request, new AccessEntries(cloud)::describe);
    }

    @Override
    public ListAccessEntriesResponse listAccessEntries(ListAccessEntriesRequest request) {
        return door.call("ListAccessEntries", request, new AccessEntries(cloud)::list);
    }

    @Override
    public AssociateAccessPolicyResponse associateAccessPolicy(AssociateAccessPolicyRequest request) {
        return door.call("AssociateAccessPolicy", request, new AccessPolicies(cloud)::associate);
    }

    @Override
    public DisassociateAccessPolicyResponse disassociateAccessPolicy(DisassociateAccessPolicyRequest request) {
        return door.call("DisassociateAccessPolicy", request, new AccessPolicies(cloud)::disassociate);
    }

    @Override
    public ListAssociatedAccessPoliciesResponse listAssociatedAccessPolicies(
            ListAssociatedAccessPoliciesRequest request) {
        return door.call("ListAssociatedAccessPolicies", request, new AccessPolicies(cloud)::listAssociated);
    }

    @Override
    public ListAccessPoliciesResponse listAccessPolicies(ListAccessPoliciesRequest request) {
        return door.call("ListAccessPolicies", request, new AccessPolicies(cloud)::list);
    }

    @Override
    public TagResourceResponse tagResource(TagResourceRequest request) {
        return door.call("TagResource", request, new Tagging(cloud)::tag);
    }

    @Override
    public UntagResourceResponse untagResource(UntagResourceRequest request) {
        return door.call("UntagResource", request, new Tagging(cloud)::untag);
    }

    @Override
    public ListTagsForResourceResponse listTagsForResource(ListTagsForResourceRequest request) {
        return door.call("ListTagsForResource", request, new Tagging(cloud)::list);
    }

    @Override
    public DescribeClusterVersionsResponse describeClusterVersions(DescribeClusterVersionsRequest request) {
        return door.call("DescribeClusterVersions", request, each -> KubernetesVersions.describe(cloud, each));
    }

    @Override
    public DescribeAddonVersionsResponse describeAddonVersions(DescribeAddonVersionsRequest request) {
        return door.call(
                "DescribeAddonVersions", request, each -> cloud.catalog().describeVersions(cloud, each));
    }

    @Override
    public DescribeAddonConfigurationResponse describeAddonConfiguration(DescribeAddonConfigurationRequest request) {
        return door.call("DescribeAddonConfiguration", request, cloud.catalog()::describeConfiguration);
    }

    @Override
    public String serviceName() {
        return SERVICE_NAME;
    }

    @Override
    public void close() {}
}
