package eksreconciler.run;

import eksreconciler.run.port.Telemetry;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Internal;
import eksreconciler.spec.Json;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Publishes a cluster's notifications in order, and keeps in the table those that SNS does not take. So an outage of SNS
 * neither stops a run nor loses a message.
 */
@Internal
public final class Outbox {
    /** Oldest first. */
    record Unsent(List<Notice.Message> messages) {}

    static final Slot<Unsent> SLOT = new Slot<>("state#outbox", Unsent.class);

    /** DynamoDB takes 400 KB in one item. */
    private static final int MOST_BYTES = 350_000;

    private final Ports ports;
    private final Ledger ledger;

    public Outbox(Ports ports, Ledger ledger) {
        this.ports = ports;
        this.ledger = ledger;
    }

    /** What cannot be published now is staged, to be stored together with the caller's record that it was told. */
    void send(Notice notice) {
        // Only managed clusters are swept, so for any other the caller must fail and be tried again.
        if (ledger.get(Slot.CLUSTER).isEmpty()) {
            notice.send(ports.notifier(), ledger.cluster());
            return;
        }
        List<Notice.Message> waiting = new ArrayList<>(unsent());
        if (waiting.isEmpty() && published(notice.message(ledger.cluster()))) {
            return;
        }
        waiting.add(notice.delayed(ledger.cluster(), ports.now()));
        while (Json.write(waiting).getBytes(StandardCharsets.UTF_8).length > MOST_BYTES) {
            warn("Dropped the oldest unsent notification: " + waiting.remove(0).text());
        }
        ledger.put(SLOT, new Unsent(waiting));
    }

    /** Publishes what is stored, as far as SNS takes it, and commits. Returns whether nothing is left. */
    boolean flush() {
        List<Notice.Message> before = unsent();
        List<Notice.Message> left = before.stream().dropWhile(this::published).toList();
        if (left.size() < before.size()) {
            // Emptied and not removed, as the Trigger function may not delete items.
            ledger.put(SLOT, new Unsent(left));
            ledger.commit();
        }
        return left.isEmpty();
    }

    /** A message that is still stuck counts as a failed run, so that the alarm shows what the topic cannot. */
    public void flushOrAlarm() {
        if (!flush()) {
            ports.telemetry().count(Telemetry.Metric.FailedRuns);
        }
    }

    private List<Notice.Message> unsent() {
        return ledger.get(SLOT).map(Unsent::messages).orElse(List.of());
    }

    private boolean published(Notice.Message message) {
        try {
            message.send(ports.notifier());
            return true;
        } catch (RuntimeException e) {
            warn("Could not publish '" + message.subject() + "', which is kept for later: " + e);
            return false;
        }
    }

    private void warn(String line) {
        ports.telemetry().warn(line, Map.of("cluster", ledger.cluster()));
    }
}
