package eksreconciler.plan;

import eksreconciler.plan.live.Problem;
import eksreconciler.spec.Internal;
import eksreconciler.spec.KubernetesVersion;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Our last refresh of a cluster's upgrade insights, kept in the memo of the cluster's record. One that failed counts as
 * made, so that the upgrade goes on.
 *
 * @param version the minor that the cluster was about to take
 * @param run the run that saw it end
 * @param repeated whether an earlier one was for the same minor, as when a person tries again after a failing insight
 * @param failure why the insights may still be stale
 */
@Internal
public record InsightsRefresh(String version, String run, Instant endedAt, boolean repeated, Optional<String> failure) {
    /** The field of the step's one change, whose new value is the minor. No resource has it. */
    public static final String FIELD = "upgradeInsights";

    private static final String VERSION = "insights.version";
    private static final String RUN = "insights.run";
    private static final String ENDED_AT = "insights.endedAt";
    private static final String REPEATED = "insights.repeated";
    private static final String FAILURE = "insights.failure";

    public static Optional<InsightsRefresh> last(World world) {
        Map<String, String> memo = world.record(world.spec().id()).memo();
        return Optional.ofNullable(memo.get(ENDED_AT))
                .map(at -> new InsightsRefresh(
                        memo.getOrDefault(VERSION, ""),
                        memo.getOrDefault(RUN, ""),
                        Instant.parse(at),
                        Boolean.parseBoolean(memo.get(REPEATED)),
                        Optional.ofNullable(memo.get(FAILURE))));
    }

    /** The record once the refresh has ended. A refresh fulfils no request, and does not count as an attempt to upgrade. */
    public static ResourceRecord ended(
            ResourceRecord cluster, Intent intent, String run, Instant now, List<Problem> problems) {
        Map<String, String> memo = new TreeMap<>(cluster.memo());
        String version = String.valueOf(intent.changes().get(0).to());
        memo.put(REPEATED, Boolean.toString(version.equals(memo.get(VERSION))));
        memo.putAll(Map.of(VERSION, version, RUN, run, ENDED_AT, now.toString()));
        memo.compute(FAILURE, (key, old) -> problems.isEmpty() ? null : Problem.describe(problems));
        Attempts tries = cluster.attempts();
        return cluster.withKeysAndMemo(cluster.keys(), memo)
                .with((Operation) null)
                .with(new Attempts(tries.setbacks(), null, tries.partial(), tries.repairs()));
    }

    /** Whether the upgrade was requested and the roll window is open. A preview ignores the window. */
    public static boolean upgradeIsDue(Step upgrade, World world) {
        return world.stance().request().isPresent()
                || (Restraint.whyLeftAsDrift(upgrade, world).isEmpty()
                        && (!upgrade.disruptive() || world.spec().policy().allowsDisruptionAt(world.now())));
    }

    public boolean wasFor(KubernetesVersion minor) {
        return version.equals(minor.toString());
    }
}
