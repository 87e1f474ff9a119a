package eksreconciler.simulator.eks;

import eksreconciler.simulator.Disturbance;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The faults on order. */
final class Faults {
    final Orders<String> budgets = new Orders<>();
    final Orders<String> rollFailures = new Orders<>();
    final Orders<String> createFailures = new Orders<>();
    final Orders<String> deletionBlockers = new Orders<>();
    final Orders<String> addonConflicts = new Orders<>();
    final Orders<String> addonFailures = new Orders<>();
    final Orders<String> addonDeleteFailures = new Orders<>();
    final Orders<String> upgradeFailures = new Orders<>();
    final Orders<String> insightsRefreshFailures = new Orders<>();
    final Orders<Disturbance> disturbances = new Orders<>();
    final Orders<Duration> heldReplies = new Orders<>();
    final Map<Disturbance, Double> disturbanceRates = new EnumMap<>(Disturbance.class);
    final Set<String> brokenImages = new HashSet<>();
    final Set<String> withheldRights = new HashSet<>();
    final Map<String, Instant> hiddenRoles = new HashMap<>();
    int callsPerSecond = Integer.MAX_VALUE;

    void clear() {
        Stream.of(
                        budgets,
                        rollFailures,
                        createFailures,
                        deletionBlockers,
                        addonConflicts,
                        addonFailures,
                        addonDeleteFailures,
                        upgradeFailures,
                        insightsRefreshFailures,
                        disturbances,
                        heldReplies)
                .forEach(Orders::clear);
        disturbanceRates.clear();
        brokenImages.clear();
        withheldRights.clear();
        hiddenRoles.clear();
        callsPerSecond = Integer.MAX_VALUE;
    }
}
