package eksreconciler.run.notify;

import eksreconciler.run.port.Notifier;
import eksreconciler.run.port.Telemetry;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Json;
import java.nio.charset.StandardCharsets;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Publishes a cluster's notifications in order, and keeps in the table those that SNS does not take. So an outage of SNS
 * neither stops a run nor loses a message.
 */
record Outbox(Notifier notifier, Telemetry telemetry, InstantSource clock, Ledger ledger) {
    /** Oldest first. */
    record Unsent(List<Notification.Message> messages) {}

    static final Slot<Unsent> SLOT = new Slot<>("state#outbox", Unsent.class);

    /** DynamoDB takes 400 KB in one item. */
    private static final int MOST_BYTES = 350_000;

    /** If SNS does not take it, it is staged, and stored together with the caller's record of the notification. */
    void send(Notification notification) {
        // Only managed clusters are swept, so for any other the caller must fail and be retried.
        if (ledger.get(Slot.CLUSTER).isEmpty()) {
            notification.send(notifier, ledger.cluster());
            return;
        }
        List<Notification.Message> waiting = new ArrayList<>(unsent());
        if (waiting.isEmpty() && published(notification.message(ledger.cluster()))) {
            return;
        }
        waiting.add(notification.delayed(ledger.cluster(), clock.instant()));
        while (Json.write(waiting).getBytes(StandardCharsets.UTF_8).length > MOST_BYTES) {
            warn("Dropped the oldest unsent notification: " + waiting.remove(0).text());
        }
        ledger.put(SLOT, new Unsent(waiting));
    }

    /** Publishes what is stored, as far as SNS takes it, and commits. Returns whether nothing is left. */
    boolean flush() {
        List<Notification.Message> before = unsent();
        List<Notification.Message> left =
                before.stream().dropWhile(this::published).toList();
        if (left.size() < before.size()) {
            // Emptied and not removed, as the Trigger function may not delete items.
            ledger.put(SLOT, new Unsent(left));
            ledger.commit();
        }
        return left.isEmpty();
    }

    private List<Notification.Message> unsent() {
        return ledger.get(SLOT).map(Unsent::messages).orElse(List.of());
    }

    private boolean published(Notification.Message message) {
        try {
            message.send(notifier);
            return true;
        } catch (RuntimeException e) {
            warn("Could not publish '" + message.subject() + "', which is kept for later: " + e);
            return false;
        }
    }

    private void warn(String line) {
        telemetry.warn(line, Map.of("cluster", ledger.cluster()));
    }
}
