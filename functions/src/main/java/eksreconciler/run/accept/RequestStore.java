package eksreconciler.run.accept;

import eksreconciler.plan.Run;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Live;
import eksreconciler.run.lease.Leases;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Managed;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Internal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Stores an accepted request and takes the lease, in one transaction. */
@Internal
public final class RequestStore {
    private static final int MOST_ADVICE = 50;

    /** These describe the moment, so the end of the run works them out again. */
    private static final Set<String> SHORT_LIVED = Set.of(
            "OUTSIDE_WINDOW", "PAUSED", "BLOCKED", "UNHEALTHY", "UNKNOWN_STATUS", "SLOW_OPERATION", "CLUSTER_AHEAD");

    private RequestStore() {}

    /** {@code ledger} was read after the preview. */
    public static void store(PlanRequest request, Run run, Draft draft, Ledger ledger) {
        World world = draft.world().orElseThrow();
        Live cluster = world.live().cluster();
        Optional<Managed> known = ledger.get(Slot.CLUSTER);
        List<Finding> advice = draft.result().findings().stream()
                .filter(finding -> finding.approval() == null && !SHORT_LIVED.contains(finding.code()))
                .limit(MOST_ADVICE)
                .map(Finding::shortened)
                .toList();
        boolean forgetting = request.forget()
                || (request.reconcile() && known.filter(Managed::forgetting).isPresent());
        ledger.put(
                Slot.CLUSTER,
                new Managed(
                        cluster.arn(),
                        cluster.createdAt(),
                        draft.result().planId(),
                        advice,
                        Map.of(),
                        known.map(Managed::told).orElse(""),
                        forgetting));
        ledger.put(Slot.SPEC, world.generation());
        ledger.put(Slot.CONSENT, AcceptedConsent.of(draft.consent(), world, ledger));
        new Leases(ledger).take(run);
        ledger.noteAccepted(run);
        ledger.joinFleet();
        ledger.commit();
    }
}
