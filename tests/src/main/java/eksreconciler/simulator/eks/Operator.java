package eksreconciler.simulator.eks;

import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Call;
import eksreconciler.simulator.Control;
import eksreconciler.simulator.Disturbance;
import eksreconciler.simulator.JournalEntry;
import eksreconciler.simulator.Quirk;
import eksreconciler.simulator.Quota;
import eksreconciler.simulator.RunningUpdate;
import eksreconciler.simulator.Target;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.eks.model.CreateClusterRequest;
import software.amazon.awssdk.services.eks.model.InsightStatusValue;
import software.amazon.awssdk.services.eks.model.Nodegroup;
import software.amazon.awssdk.services.eks.model.Update;

/** Carries out {@link Control}'s orders in this process. An order that cannot be met throws IllegalArgumentException. */
public class Operator implements Control {
    private final Cloud cloud;
    private final Faults faults;

    protected Operator(Cloud cloud) {
        this.cloud = cloud;
        this.faults = cloud.faults;
    }

    @Override
    public void blockRolls(String cluster, String nodegroup) {
        order(() -> faults.budgets.add(cluster, nodegroup, "PodEvictionFailure", ALWAYS));
    }

    @Override
    public void unblockRolls(String cluster, String nodegroup) {
        order(() -> faults.budgets.remove(cluster, nodegroup));
    }

    @Override
    public void failRolls(String cluster, String nodegroup, String errorCode, int times) {
        order(() -> faults.rollFailures.add(cluster, nodegroup, errorCode, times));
    }

    @Override
    public void failNodegroupCreates(String cluster, String nodegroup, String healthCode, int times) {
        order(() -> faults.createFailures.add(cluster, nodegroup, healthCode, times));
    }

    @Override
    public void breakImage(String imageOrRelease) {
        order(() -> faults.brokenImages.add(imageOrRelease));
    }

    @Override
    public void degradeNodegroup(String cluster, String nodegroup, String healthCode) {
        order(() -> setHealth(cluster, nodegroup, Optional.of(healthCode)));
    }

    @Override
    public void healNodegroup(String cluster, String nodegroup) {
        order(() -> setHealth(cluster, nodegroup, Optional.empty()));
    }

    @Override
    public void blockDeletion(String cluster, String nodegroup, String securityGroupId) {
        order(() -> faults.deletionBlockers.add(cluster, nodegroup, securityGroupId, ALWAYS));
    }

    @Override
    public void unblockDeletion(String cluster, String nodegroup) {
        order(() -> faults.deletionBlockers.remove(cluster, nodegroup));
    }

    @Override
    public void conflictAddon(String cluster, String addon) {
        order(() -> faults.addonConflicts.add(cluster, addon, addon, ALWAYS));
    }

    @Override
    public void failAddon(String cluster, String addon, String healthCode, int times) {
        order(() -> faults.addonFailures.add(cluster, addon, healthCode, times));
    }

    @Override
    public void degradeAddon(String cluster, String addon, String healthCode) {
        order(() -> changeAilments(cluster, ailments -> ailments.put(addon, healthCode)));
    }

    @Override
    public void healAddon(String cluster, String addon) {
        order(() -> changeAilments(cluster, ailments -> ailments.remove(addon)));
    }

    @Override
    public void setInsight(String cluster, String name, String kubernetesVersion, String status) {
        order(() -> new Insights(cloud).set(cloud.cluster(cluster), name, kubernetesVersion, insightStatus(status)));
    }

    @Override
    public void failInsightUntilAddonUpdate(String cluster, String name, String kubernetesVersion, String addon) {
        order(() -> {
            ClusterState state = cloud.cluster(cluster);
            state.insightRemedies.put(
                    new Insights(cloud).set(state, name, kubernetesVersion, InsightStatusValue.ERROR), addon);
        });
    }

    @Override
    public void failUpgrades(String cluster, String errorCode, int times) {
        order(() -> faults.upgradeFailures.add(cluster, cluster, errorCode, times));
    }

    @Override
    public void hideRole(String roleArn, Duration duration) {
        order(() -> faults.hiddenRoles.put(roleArn, cloud.now().plus(duration)));
    }

    @Override
    public void disturb(Disturbance disturbance, String operation, int times) {
        order(() -> faults.disturbances.add("", operation, disturbance, times));
    }

    @Override
    public void disturbAtRandom(Disturbance disturbance, double probability) {
        order(() -> faults.disturbanceRates.put(disturbance, probability));
    }

    @Override
    public void limitRate(int callsPerSecond) {
        order(() -> faults.callsPerSecond = callsPerSecond);
    }

    @Override
    public void holdReplies(String operation, Duration duration, int times) {
        order(() -> faults.heldReplies.add("", operation, duration, times));
    }

    @Override
    public void autoscale(String cluster, String nodegroup, int desiredSize) {
        order(() -> new Nodegroups(cloud).autoscale(cloud.cluster(cluster), nodegroup, desiredSize));
    }

    @Override
    public void removeCluster(String cluster) {
        order(() -> new Clusters(cloud).remove(cloud.cluster(cluster)));
    }

    @Override
    public void publishRelease(String amiType, String kubernetesVersion, String release) {
        order(() -> cloud.releases().publish(amiType, kubernetesVersion, release));
    }

    @Override
    public void setDuration(Activity activity, Duration duration) {
        order(() -> cloud.settings.durations.put(activity, duration));
    }

    @Override
    public void setDurationOf(Activity activity, String cluster, String name, Duration duration) {
        order(() -> cloud.settings.setDuration(activity, cluster, name, duration));
    }

    @Override
    public void setReadLag(Duration lag) {
        order(() -> cloud.settings.readLag = lag);
    }

    @Override
    public void setPageSize(int size) {
        order(() -> {
            Refusals.require(size >= 1, "A page holds at least one item");
            cloud.settings.pageSize = size;
        });
    }

    @Override
    public void setQuota(Quota quota, int value) {
        order(() -> cloud.settings.quotas.put(quota, value));
    }

    @Override
    public void clearJournal() {
        order(() -> cloud.journal().clear());
    }

    @Override
    public void clearFaults() {
        order(() -> {
            faults.clear();
            for (ClusterState state : cloud.states.values()) {
                state.addonAilments.clear();
                state.insights.all().forEach(insight -> new Insights(cloud).pass(state, insight));
                state.nodegroups.all().forEach(group -> new Nodegroups(cloud).setHealth(state, group, List.of()));
                new AddonHealthChecks(cloud).refresh(state);
            }
        });
    }

    @Override
    public String startForeignUpdate(Target target, Duration duration) {
        return ask(() -> {
            ClusterState state = cloud.cluster(target.cluster());
            Update update = switch (target.kind()) {
                case CLUSTER -> new ClusterUpdates(cloud).foreign(state, duration);
                case NODEGROUP -> new NodegroupUpdates(cloud).foreign(state, target.name(), duration);
                case ADDON -> new AddonUpdates(cloud).foreign(state, target.name(), duration);
            };
            return update.id();
        });
    }

    @Override
    public void recreateCluster(String cluster) {
        order(() -> {
            CreateClusterRequest blueprint = cloud.blueprints.get(cluster);
            if (blueprint == null) {
                throw cloud.noCluster(cluster);
            }
            Clusters clusters = new Clusters(cloud);
            Optional.ofNullable(cloud.states.get(cluster)).ifPresent(clusters::remove);
            cloud.caller = Arns.DEFAULT_CALLER;
            cloud.backstage(() -> clusters.create(blueprint));
            cloud.events().cluster("Creation Succeeded", cluster, null);
        });
    }

    @Override
    public void setQuirks(Set<Quirk> quirks) {
        order(() -> {
            cloud.settings.quirks.clear();
            cloud.settings.quirks.addAll(quirks);
        });
    }

    @Override
    public boolean hasMixedNodes(String cluster, String nodegroup) {
        return cloud.get(() -> cloud.states.containsKey(cluster)
                && cloud.cluster(cluster).mixedGroups.contains(nodegroup));
    }

    @Override
    public List<RunningUpdate> runningUpdates(String cluster) {
        return cloud.get(() -> Stream.ofNullable(cloud.states.get(cluster))
                .flatMap(state -> state.running.entrySet().stream())
                .map(each -> new RunningUpdate(
                        each.getKey(), each.getValue().id(), each.getValue().typeAsString()))
                .toList());
    }

    @Override
    public List<JournalEntry> journalEntries() {
        return cloud.get(() -> List.copyOf(cloud.journal())).stream()
                .map(Call::toEntry)
                .toList();
    }

    private void setHealth(String cluster, String nodegroup, Optional<String> code) {
        ClusterState state = cloud.cluster(cluster);
        Nodegroup group = state.nodegroup(nodegroup);
        new Nodegroups(cloud)
                .setHealth(
                        state,
                        group,
                        code.map(each -> Nodegroups.issue(each, group)).stream().toList());
    }

    private void changeAilments(String cluster, Consumer<Map<String, String>> change) {
        ClusterState state = cloud.cluster(cluster);
        change.accept(state.addonAilments);
        new AddonHealthChecks(cloud).refresh(state);
    }

    private static InsightStatusValue insightStatus(String status) {
        InsightStatusValue value = InsightStatusValue.fromValue(status);
        Refusals.require(
                value != InsightStatusValue.UNKNOWN_TO_SDK_VERSION,
                "The status must be one of " + InsightStatusValue.knownValues());
        return value;
    }

    private void order(Runnable action) {
        ask(() -> {
            action.run();
            return true;
        });
    }

    private <T> T ask(Supplier<T> action) {
        try {
            return cloud.get(action);
        } catch (AwsServiceException e) {
            throw new IllegalArgumentException(e.awsErrorDetails().errorMessage(), e);
        }
    }
}
