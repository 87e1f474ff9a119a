package eksreconciler.run.operation;

import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.run.Ports;
import eksreconciler.run.calls.IntentWriter;
import eksreconciler.run.state.Ledger;
import eksreconciler.spec.ResourceId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Stages the operations of steps that are about to start.
 *
 * @deprecated The engine no longer uses it. It stays for programs that were written against it.
 */
@Deprecated
public final class Intents {
    public static final int MOST_AT_ONCE = IntentWriter.MOST_AT_ONCE;

    private Intents() {}

    public static World withoutLapsed(World world, Set<ResourceId> lapsed) {
        return IntentWriter.without(world, lapsed);
    }

    public static List<ResourceRecord> write(
            Ports ports, Ledger ledger, World world, List<Step> ready, Map<ResourceId, ResourceRecord> lapsed) {
        return new IntentWriter(ports.target(ledger.cluster()), ports.tokens(), ledger).write(world, ready, lapsed);
    }

    public static void drop(Ledger ledger, ResourceRecord lapsed, Instant now) {
        IntentWriter.drop(ledger, lapsed, now);
    }

    public static void abandon(Ledger ledger, ResourceRecord record, Instant now) {
        IntentWriter.abandon(ledger, record, now);
    }
}
