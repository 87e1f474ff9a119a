package eksreconciler.simulator.eks;

import eksreconciler.simulator.Control;
import eksreconciler.simulator.Disturbance;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.eks.model.InsightStatusValue;
import software.amazon.awssdk.services.eks.model.Nodegroup;

/** The faults of {@link Control}, in this process. A command that cannot be met throws IllegalArgumentException. */
public abstract class FaultControl implements Control {
    protected final Cloud cloud;
    private final Faults faults;

    FaultControl(Cloud cloud) {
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
    public void failAddonDeletes(String cluster, String addon, String healthCode, int times) {
        order(() -> faults.addonDeleteFailures.add(cluster, addon, healthCode, times));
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
        order(() -> new Insights(cloud)
                .set(
                        cloud.cluster(cluster),
                        new Insights.Check(name, kubernetesVersion, insightStatus(status), null),
                        true));
    }

    @Override
    public void setInsightAtNextRefresh(String cluster, String name, String kubernetesVersion, String status) {
        order(() -> new Insights(cloud)
                .set(
                        cloud.cluster(cluster),
                        new Insights.Check(name, kubernetesVersion, insightStatus(status), null),
                        false));
    }

    @Override
    public void failInsightUntilAddonUpdate(String cluster, String name, String kubernetesVersion, String addon) {
        order(() -> new Insights(cloud)
                .set(
                        cloud.cluster(cluster),
                        new Insights.Check(name, kubernetesVersion, InsightStatusValue.ERROR, addon),
                        true));
    }

    @Override
    public void failInsightsRefreshes(String cluster, int times) {
        order(() -> faults.insightsRefreshFailures.add(cluster, cluster, "The cluster could not be analysed.", times));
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
    public void withholdRight(String action) {
        order(() -> new CallerRights(cloud).withhold(action));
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
    public void clearFaults() {
        order(() -> {
            faults.clear();
            for (ClusterState state : cloud.states.values()) {
                state.addonAilments.clear();
                new Insights(cloud).passAll(state);
                state.nodegroups.all().forEach(group -> new Nodegroups(cloud).setHealth(state, group, List.of()));
                new AddonHealthChecks(cloud).refresh(state);
            }
        });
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

    void order(Runnable action) {
        ask(() -> {
            action.run();
            return true;
        });
    }

    <T> T ask(Supplier<T> action) {
        try {
            return cloud.get(action);
        } catch (AwsServiceException e) {
            throw new IllegalArgumentException(e.awsErrorDetails().errorMessage(), e);
        }
    }
}
