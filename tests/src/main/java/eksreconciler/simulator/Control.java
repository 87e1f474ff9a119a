package eksreconciler.simulator;

import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Commands to a simulator, in this process or another. In a fault, the name of a node group, add-on or operation may end in {@code *} to match by prefix, and the resource need not exist yet. */
public interface Control {
    /** For {@code times}: until {@link #clearFaults}. */
    int ALWAYS = Integer.MAX_VALUE;

    /** A disruption budget: rolls fail with PodEvictionFailure unless forced, or unblocked before they end. */
    void blockRolls(String cluster, String nodegroup);

    void unblockRolls(String cluster, String nodegroup);

    void failRolls(String cluster, String nodegroup, String errorCode, int times);

    void failNodegroupCreates(String cluster, String nodegroup, String healthCode, int times);

    /** Nodes with this image id or release version never join, so creates and rolls fail. */
    void breakImage(String imageOrRelease);

    /** A capacity shortage also clears when the group scales out. */
    void degradeNodegroup(String cluster, String nodegroup, String healthCode);

    void healNodegroup(String cluster, String nodegroup);

    /** Deletes end DELETE_FAILED, naming the security group. */
    void blockDeletion(String cluster, String nodegroup, String securityGroupId);

    void unblockDeletion(String cluster, String nodegroup);

    /** The cluster holds a self-managed copy or edits, which conflict until OVERWRITE removes them. */
    void conflictAddon(String cluster, String addon);

    /** Fails creates and updates. */
    void failAddon(String cluster, String addon, String healthCode, int times);

    /** Deletes end DELETE_FAILED. */
    void failAddonDeletes(String cluster, String addon, String healthCode, int times);

    void degradeAddon(String cluster, String addon, String healthCode);

    void healAddon(String cluster, String addon);

    /**
     * Sets an upgrade insight for a target version to PASSING, WARNING, ERROR or UNKNOWN. It shows at once if the version
     * is the next, or the name starts with "Deprecated APIs". Otherwise it shows at a refresh on the version before.
     */
    void setInsight(String cluster, String name, String kubernetesVersion, String status);

    /** The same, but EKS has not noticed yet. */
    void setInsightAtNextRefresh(String cluster, String name, String kubernetesVersion, String status);

    /** An ERROR insight that passes at the first refresh after the add-on's version has changed. */
    void failInsightUntilAddonUpdate(String cluster, String name, String kubernetesVersion, String addon);

    void failInsightsRefreshes(String cluster, int times);

    void failUpgrades(String cluster, String errorCode, int times);

    /** EKS cannot see the role for a while, as with one just made. IAM itself can. */
    void hideRole(String roleArn, Duration duration);

    /**
     * Callers lack a right that EKS checks in another service, which it reports as a 400: {@code ec2:RunInstances} for a
     * launch template, and {@code ec2:DescribeSubnets} or {@code iam:GetRole} for a new node group.
     */
    void withholdRight(String action);

    /** Disturbs the next calls of an EKS operation, such as {@code CreateAddon} or {@code Update*}. */
    void disturb(Disturbance disturbance, String operation, int times);

    /** Disturbs each EKS call with this probability. */
    void disturbAtRandom(Disturbance disturbance, double probability);

    /** Throttles EKS calls beyond this many in one second of the simulator's clock. */
    void limitRate(int callsPerSecond);

    /** The call lands at once; its reply waits. */
    void holdReplies(String operation, Duration duration, int times);

    /** Withdraws every fault above and heals what a test has degraded. */
    void clearFaults();

    /** Someone else keeps the resource busy with an update that changes nothing. Returns its id. */
    String startForeignUpdate(Target target, Duration duration);

    /** EKS raises the control plane by one minor on its own, whatever the groups and insights. Returns the update's id. */
    String startManagedUpgrade(String cluster);

    /** Auto Mode brings nodes and the pod identity agent of its own. */
    void enableAutoMode(String cluster);

    /** GuardDuty installs its own add-on, aws-guardduty-agent. */
    void enableGuardDuty(String cluster);

    /** An autoscaler moves desiredSize, within the group's bounds, with no EKS call or event. */
    void autoscale(String cluster, String nodegroup, int desiredSize);

    /** The cluster and all it holds are gone at once. */
    void removeCluster(String cluster);

    /** The cluster comes back empty, as it was first created but with a new creation time, removed first if need be. */
    void recreateCluster(String cluster);

    /** The newest release of an AMI type, such as AL2023_x86_64_STANDARD, for one Kubernetes version. */
    void publishRelease(String amiType, String kubernetesVersion, String release);

    void setDuration(Activity activity, Duration duration);

    /** For one node group, add-on or cluster, by its exact name. */
    void setDurationOf(Activity activity, String cluster, String name, Duration duration);

    /** What is under way in this cluster ends now, as it would have later. Other clusters keep their pace. */
    void finishWork(String cluster);

    /** Half of all reads then show the state of up to this long ago. */
    void setReadLag(Duration lag);

    void setPageSize(int size);

    void setQuota(Quota quota, int value);

    void setQuirks(Set<Quirk> quirks);

    /** Whether old and new nodes run side by side, during a roll or after a failed one. */
    boolean hasMixedNodes(String cluster, String nodegroup);

    List<RunningUpdate> runningUpdates(String cluster);

    List<JournalEntry> journalEntries();

    void clearJournal();
}
