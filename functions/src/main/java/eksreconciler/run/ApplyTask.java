package eksreconciler.run;

import eksreconciler.plan.Operation;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.run.calls.Drivers;
import eksreconciler.run.lease.Leases;
import eksreconciler.run.port.Eks;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** The Apply states: sends one stored call and records the answer. It never waits, and never decides. */
public final class ApplyTask {
    /** Longer than the function's time-out in template.yaml. After it, nothing that the function sent can still arrive. */
    public static final Duration SEND_DEADLINE = Duration.ofSeconds(40);

    private final Ports ports;

    public ApplyTask(Ports ports) {
        this.ports = ports;
    }

    /** Returns a line for the console. */
    public String run(String execution, Flow.Send send) {
        Map<String, String> context = Map.of(
                "cluster",
                send.cluster(),
                "execution",
                execution,
                "resource",
                send.resource().toString());
        String line;
        try {
            line = send(execution, send);
        } catch (Ledger.Conflict e) {
            line = "Left to the next plan: another task wrote first";
        }
        ports.telemetry().log(send.action() + ": " + line, context);
        return line;
    }

    private String send(String execution, Flow.Send send) {
        Ledger ledger = ports.open(send.cluster());
        ledger.fence(Slot.LEASE);
        ledger.fence(Slot.PAUSE);
        Optional<ResourceRecord> found = ledger.get(Slot.of(send.resource()));
        Operation operation = found.map(ResourceRecord::operation).orElse(null);
        if (new Leases(ledger).heldBy(execution).isEmpty()
                || ledger.get(Slot.PAUSE).isPresent()) {
            return "Not sent: the run is superseded or paused";
        }
        if (operation == null
                || !operation.token().equals(send.token())
                || !operation.progress().equals(Operation.Progress.UNSENT)) {
            return "Not sent: another task has sent it, or it is no longer wanted";
        }
        Operation sending = operation.sending(ports.now().plus(SEND_DEADLINE));
        ledger.put(found.get().with(sending));
        ledger.commit();
        // A pause stops new sends, and must not stop this one's answer from being stored.
        ledger.unfence(Slot.PAUSE);
        Eks.Answer answer = new Drivers(ports.target(send.cluster())).send(operation);
        Instant now = ports.now();
        String line;
        if (answer instanceof Eks.Accepted accepted) {
            ledger.put(found.get().with(sending.started(new Operation.Start(now, accepted.reference(), null))));
            line = "Accepted" + (accepted.reference() == null ? "" : " as " + accepted.reference());
        } else if (answer instanceof Eks.Refused refused) {
            ledger.put(found.get().with(sending.refused(refused.refusal())));
            line = "Refused: " + refused.refusal().problem();
        } else {
            Eks.Unknown unknown = (Eks.Unknown) answer;
            if (unknown.replied()) {
                // The call can no longer arrive, so its deadline becomes the usual wait before a retry.
                ledger.put(found.get()
                        .with(sending.sending(now.plus(ports.settings().retry()))));
            }
            line = "In doubt: " + unknown.reason();
        }
        ledger.commit();
        return Text.cut(line, 300);
    }
}
