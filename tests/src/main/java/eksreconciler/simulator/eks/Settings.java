package eksreconciler.simulator.eks;

import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Quirk;
import eksreconciler.simulator.Quota;
import eksreconciler.simulator.Target;
import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** How this EKS behaves when nothing is wrong. */
final class Settings {
    private record Timed(Activity activity, String cluster, String name) {}

    final Set<Quirk> quirks = EnumSet.noneOf(Quirk.class);
    final Map<Quota, Integer> quotas = new EnumMap<>(Quota.class);
    final Map<Activity, Duration> durations = new EnumMap<>(Activity.class);
    Duration readLag = Duration.ZERO;
    int pageSize = 100;
    private final Map<Timed, Duration> ownDurations = new HashMap<>();

    void setDuration(Activity activity, String cluster, String name, Duration duration) {
        ownDurations.put(new Timed(activity, cluster, name), duration);
    }

    Duration duration(Activity activity, Target target) {
        return ownDurations.getOrDefault(
                new Timed(activity, target.cluster(), target.name()),
                durations.getOrDefault(activity, activity.typical()));
    }

    int quota(Quota quota) {
        return quotas.getOrDefault(quota, quota.standard());
    }

    void requireRoom(Quota quota, int used, String what) {
        if (used >= quota(quota)) {
            throw Refusals.limitExceeded("The cluster has reached its limit of " + quota(quota) + " " + what);
        }
    }
}
