package eksreconciler.simulator.eks;

import eksreconciler.simulator.Quirk;
import eksreconciler.simulator.Target;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.SdkResponse;
import software.amazon.awssdk.services.eks.model.AccessEntry;
import software.amazon.awssdk.services.eks.model.Addon;
import software.amazon.awssdk.services.eks.model.AssociatedAccessPolicy;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;
import software.amazon.awssdk.services.eks.model.Cluster;
import software.amazon.awssdk.services.eks.model.ClusterStatus;
import software.amazon.awssdk.services.eks.model.DescribeInsightsRefreshResponse;
import software.amazon.awssdk.services.eks.model.Insight;
import software.amazon.awssdk.services.eks.model.Nodegroup;
import software.amazon.awssdk.services.eks.model.PodIdentityAssociation;
import software.amazon.awssdk.services.eks.model.Update;

/** One life of a cluster: what it holds, and what Describe does not show. */
final class ClusterState {
    record Answer(Instant time, SdkResponse response) {}

    record Upgrade(String from, Instant ended) {}

    final String name;
    final String creator;
    final Target target;
    final LaggingStore<Nodegroup> nodegroups;
    final LaggingStore<Addon> addons;
    final LaggingStore<AccessEntry> entries;
    final LaggingStore<List<AssociatedAccessPolicy>> policies;
    final LaggingStore<PodIdentityAssociation> associations;
    final LaggingStore<Insight> insights;
    final LaggingStore<DescribeInsightsRefreshResponse> insightsRefresh;
    final Map<Target, LaggingStore<Update>> updates = new HashMap<>();
    final Map<String, Update> updatesById = new HashMap<>();
    final Map<Target, Update> running = new LinkedHashMap<>();
    final Map<String, Answer> answersByToken = new HashMap<>();
    final Set<String> mixedGroups = new HashSet<>();

    /** Software that came with the cluster, and conflicts with its add-on until that overwrites it. */
    final Set<String> selfManaged = new HashSet<>();

    final Set<String> entriesMadeForNodes = new HashSet<>();

    /** The ARNs of groups whose instance type comes from their launch template. */
    final Set<String> groupsTypedByTemplate = new HashSet<>();

    /** Health codes of add-ons that a test has degraded. */
    final Map<String, String> addonAilments = new HashMap<>();
    /** What was ordered for each insight, by its id. */
    final Map<String, Insights.Check> insightChecks = new TreeMap<>();

    Instant lastDailyRefresh;

    @Nullable
    Upgrade lastUpgrade;

    private final Cloud cloud;

    ClusterState(Cloud cloud, String name, String creator) {
        this.cloud = cloud;
        this.name = name;
        this.creator = creator;
        this.target = Target.ofCluster(name);
        this.nodegroups = new LaggingStore<>(cloud);
        this.addons = new LaggingStore<>(cloud);
        this.entries = new LaggingStore<>(cloud);
        this.policies = new LaggingStore<>(cloud);
        this.associations = new LaggingStore<>(cloud);
        this.insights = new LaggingStore<>(cloud);
        this.insightsRefresh = new LaggingStore<>(cloud);
        this.lastDailyRefresh = cloud.timestamp();
    }

    Cluster cluster() {
        return cloud.clusters.get(name);
    }

    String version() {
        return cluster().version();
    }

    boolean hasAccessEntries() {
        return cluster().accessConfig().authenticationMode() != AuthenticationMode.CONFIG_MAP;
    }

    boolean hasNodes() {
        return cluster().computeConfig() != null
                || nodegroups.all().stream()
                        .anyMatch(group ->
                                Nodegroups.isUp(group) && group.scalingConfig().desiredSize() > 0);
    }

    Nodegroup nodegroup(String group) {
        return nodegroups.find(group).orElseThrow(() -> noNodegroup(group));
    }

    Addon addon(String addon) {
        return addons.find(addon).orElseThrow(() -> noAddon(addon));
    }

    AwsServiceException noNodegroup(String group) {
        return Refusals.notFound("No node group found for name: " + group + ".");
    }

    AwsServiceException noAddon(String addon) {
        return Refusals.notFound("No addon: " + addon + " found in cluster: " + name);
    }

    LaggingStore<Update> updatesOf(Target owner) {
        return updates.computeIfAbsent(owner, absent -> new LaggingStore<>(cloud));
    }

    void requireActive() {
        if (cluster().status() != ClusterStatus.ACTIVE) {
            throw notActive();
        }
    }

    void requireCreated() {
        if (cluster().status() != ClusterStatus.UPDATING) {
            requireActive();
        }
    }

    /** For writes to node groups and add-ons. */
    void requireRoomForChild(String updateType) {
        requireCreated();
        if (cloud.has(Quirk.CLUSTER_UPDATE_BLOCKS_CHILDREN)) {
            requireNoUpdate(updateType, target);
        }
    }

    void requireNoUpdate(String updateType, Target owner) {
        Update update = running.get(owner);
        if (update != null) {
            throw Refusals.inUse("Cannot " + updateType + " because cluster " + name + " currently has update "
                    + update.id() + " in progress");
        }
    }

    private AwsServiceException notActive() {
        return Refusals.invalidRequest("Cluster '" + name + "' is not in ACTIVE status");
    }
}
