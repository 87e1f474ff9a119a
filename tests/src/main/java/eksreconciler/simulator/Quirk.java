package eksreconciler.simulator;

import java.util.EnumSet;
import java.util.Random;
import java.util.Set;

/**
 * A point on which AWS's documentation is silent or its users' reports disagree. Each constant names the behaviour when
 * it is switched on; correct callers work with any subset.
 */
public enum Quirk {
    /** Otherwise a repeated clientRequestToken returns the first answer. */
    TOKENS_IGNORED,
    /** Tokens are forgotten after ten minutes rather than a day. */
    TOKENS_EXPIRE_EARLY,
    NEW_VALUES_SHOW_DURING_UPDATE,
    /** During a roll, maxSize and desiredSize read higher by the surge. */
    SURGE_SHOWS_IN_SIZES,
    /** For the first quarter of an update, 30 s at most, the status reads as before. */
    UPDATING_APPEARS_LATE,
    /** Otherwise a failed roll leaves old and new nodes side by side. */
    FAILED_ROLL_RESTORES_NODES,
    /** The group is ACTIVE either way. */
    FAILED_ROLL_LEAVES_HEALTH_ISSUE,
    FAILED_ADDON_UPDATE_SHOWS_NEW_VALUES,
    /** Otherwise UpdateAddon repairs an add-on that is CREATE_FAILED. */
    FAILED_ADDON_CREATE_REFUSES_UPDATE,
    FAILED_ADDON_CREATE_ACCEPTS_CREATE,
    /** UpdateNodegroupConfig, and UpdateAddon on an ACTIVE add-on, must change something. */
    NO_OP_UPDATES_REFUSED,
    /** Otherwise a roll to what every node already runs ends quickly and evicts nothing. */
    NO_OP_ROLL_REPLACES_NODES,
    /** Node group and add-on writes are refused while the cluster has an update. */
    CLUSTER_UPDATE_BLOCKS_CHILDREN,
    /** Cluster updates are refused while a node group or add-on has one. */
    CHILD_UPDATE_BLOCKS_CLUSTER,
    INSIGHTS_BLOCK_UPGRADE,
    /** Otherwise the insights stay those of the old version until they are next refreshed. */
    UPGRADE_REFRESHES_INSIGHTS,
    /** Otherwise UpdateAddon without serviceAccountRoleArn drops the role. */
    OMITTED_ROLE_IS_KEPT,
    /** Otherwise UpdateNodegroupVersion without a version keeps the group's own. */
    OMITTED_VERSION_MEANS_CLUSTER_VERSION,
    DEGRADED_GROUP_REFUSES_CONFIG_UPDATE,
    TEMPLATE_MISMATCH_ALLOWS_ROLL,
    /** Otherwise a delete cuts a create or an update short. */
    DELETE_WHILE_BUSY_REFUSED,
    /** A group may follow a cluster that was rolled back. An earlier AMI release is accepted either way. */
    NODEGROUP_DOWNGRADE_ALLOWED,
    ADDON_DOWNGRADE_REFUSED,
    /** Otherwise such a label is accepted and the nodes never join. */
    NODE_ROLE_LABEL_REFUSED,
    /** Otherwise CreateNodegroup refuses a role that is not visible yet. */
    NEW_NODE_ROLE_FAILS_CREATE_LATER,
    PRESERVE_REFUSED_ON_CREATE,
    /** UpdateAddon refuses to move vpc-cni by more than one minor, as it did in 2023. The documentation only advises it. */
    CNI_MINOR_JUMP_REFUSED,
    /** Subnets, instance types and taints read back in another order than they were given. */
    LISTS_READ_BACK_REVERSED,
    /** Otherwise UpdateAccessEntry keeps the groups or the username that it is not given. */
    OMITTED_ENTRY_FIELDS_ARE_RESET,
    UNCHANGED_AUTH_MODE_ACCEPTED,
    /** Clusters with access entries have one for EKS's service-linked role. */
    SERVICE_ROLE_HAS_ENTRY,
    MISSING_CLUSTER_IS_CLIENT_EXCEPTION,
    /** configurationValues read back without their outer white space. */
    CONFIGURATION_ECHO_TRIMMED,
    /** Throttling arrives as TooManyRequestsException, which the SDK has no class for. */
    THROTTLING_IS_UNMODELLED,
    EVENTS_PERCENT_ENCODE_ARNS,
    /** CloudTrail's requestParameters say clusterName rather than name. */
    EVENTS_SAY_CLUSTER_NAME,
    REFUSED_CALLS_EMIT_NO_EVENT,
    /** Otherwise StartInsightsRefresh joins the refresh that is running. */
    SECOND_INSIGHTS_REFRESH_REFUSED,
    /** As it is for labels, the prefix kubernetes.io/ is reserved for taints. */
    KUBERNETES_TAINT_PREFIX_REFUSED,
    /** Otherwise the entry that EKS made for a node role outlives the last group with that role. */
    NODE_ENTRY_GOES_WITH_GROUP,
    /** A group reads back with updateStrategy DEFAULT and node repair off, as recent ones do, rather than with neither. */
    DEFAULT_SETTINGS_READ_BACK,
    /** A group reads back with the instance type that its launch template names. */
    TEMPLATE_INSTANCE_TYPE_READS_BACK;

    public static Set<Quirk> randomSubset(Random random) {
        Set<Quirk> subset = EnumSet.noneOf(Quirk.class);
        for (Quirk quirk : values()) {
            if (random.nextBoolean()) {
                subset.add(quirk);
            }
        }
        return subset;
    }
}
