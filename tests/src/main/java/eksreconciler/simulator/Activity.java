package eksreconciler.simulator;

import java.time.Duration;

/** Something that takes EKS time, with how long it typically takes and how long it takes on the local stack. */
public enum Activity {
    CLUSTER_CREATE(600, 500),
    CLUSTER_CONFIG(60, 1_000),
    CLUSTER_UPGRADE(720, 3_000),
    CLUSTER_DELETE(300, 1_000),
    INSIGHTS_REFRESH(30, 500),
    NODEGROUP_CREATE(120, 3_000),
    /** A create whose nodes never join. */
    NODEGROUP_FAILING_CREATE(900, 3_000),
    NODEGROUP_CONFIG(20, 1_000),
    NODEGROUP_ROLL(1_200, 3_000),
    /** A roll that meets a disruption budget, until it gives up or forces its way. */
    NODEGROUP_BLOCKED_ROLL(2_700, 3_000),
    NODEGROUP_DELETE(240, 2_000),
    ADDON_CREATE(45, 3_000),
    ADDON_UPDATE(45, 1_000),
    /** How long an add-on update waits for nodes before it fails. */
    ADDON_UNSCHEDULABLE(1_500, 5_000),
    ADDON_DELETE(20, 1_000);

    private final Duration typical;
    private final Duration brief;

    Activity(long typicalSeconds, long briefMillis) {
        this.typical = Duration.ofSeconds(typicalSeconds);
        this.brief = Duration.ofMillis(briefMillis);
    }

    public Duration typical() {
        return typical;
    }

    public Duration brief() {
        return brief;
    }
}
