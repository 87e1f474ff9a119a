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

/** The faults that a test has injected. */
final class Faults {
    final InjectedFaults<String> budgets = new InjectedFaults<>();
    final InjectedFaults<String> rollFailures = new InjectedFaults<>();
    final InjectedFaults<String> createFailures = new InjectedFaults<>();
    final InjectedFaults<String> deletionBlockers = new InjectedFaults<>();
    final InjectedFaults<String> addonConflicts = new InjectedFaults<>();
    final InjectedFaults<String> addonFailures = new InjectedFaults<>();
    final InjectedFaults<String> addonDeleteFailures = new InjectedFaults<>();
    final InjectedFaults<String> upgradeFailures = new InjectedFaults<>();
    final InjectedFaults<String> insightsRefreshFailures = new InjectedFaults<>();
    final InjectedFaults<Disturbance> disturbances = new InjectedFaults<>();
    final InjectedFaults<Duration> heldReplies = new InjectedFaults<>();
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
                .forEach(InjectedFaults::clear);
        disturbanceRates.clear();
        brokenImages.clear();
        withheldRights.clear();
        hiddenRoles.clear();
        callsPerSecond = Integer.MAX_VALUE;
    }
}
