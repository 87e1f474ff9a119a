package eksreconciler.run.trigger;

import eksreconciler.run.Ports;
import eksreconciler.run.Watcher;
import eksreconciler.run.port.Queue;
import eksreconciler.run.port.Telemetry;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Mark;
import eksreconciler.spec.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Serves a batch of the queue's messages, with at most one look for each cluster. */
public final class TriggerTask {
    /** EKS can announce a change before a read shows it, so a quiet look at an event is made once more. */
    private static final Duration RECHECK_AFTER = Duration.ofSeconds(15);
    /** Events up to this long after a recheck was queued are still well ahead of it. */
    private static final Duration BURST = Duration.ofSeconds(10);

    private static final int LOOKS_PER_BURST = 3;
    private static final Duration LONGEST_DELAY = Duration.ofMinutes(15);

    private record Burst(Instant start, int quietLooks) {}

    private final Ports ports;
    private final Watcher watcher;
    private final Map<String, Burst> bursts = new ConcurrentHashMap<>();

    public TriggerTask(Ports ports) {
        this.ports = ports;
        watcher = new Watcher(ports);
    }

    /** Takes bodies by message id, and returns the ids to deliver again. */
    public List<String> run(Map<String, String> messages) {
        List<String> failed = new ArrayList<>();
        Map<String, Signal.Look> looks = new LinkedHashMap<>();
        Map<String, List<String>> ids = new HashMap<>();
        messages.forEach((id, body) -> attempt(
                List.of(id),
                Map.of("message", id),
                failed,
                () -> serve(body).ifPresent(look -> {
                    looks.merge(look.cluster(), look, TriggerTask::both);
                    ids.computeIfAbsent(look.cluster(), cluster -> new ArrayList<>())
                            .add(id);
                })));
        looks.forEach((cluster, look) ->
                attempt(ids.getOrDefault(cluster, List.of()), Map.of("cluster", cluster), failed, () -> look(look)));
        return failed;
    }

    private Optional<Signal.Look> serve(String body) {
        Signal signal = Signals.read(body, ports.settings().applyRole());
        if (signal instanceof Signal.Sweep) {
            sweep();
        } else if (signal instanceof Signal.Unreadable unreadable) {
            ports.queue().deadLetter(body, unreadable.reason());
            ports.telemetry()
                    .warn(
                            "Moved a message to the dead-letter queue: " + unreadable.reason(),
                            Map.of("body", Text.cut(body, 1000)));
        } else if (signal instanceof Signal.Broken broken) {
            watcher.broke(broken.cluster(), broken.execution());
            return Optional.of(new Signal.Look(broken.cluster(), "recheck", Mark.ANONYMOUS));
        }
        return signal instanceof Signal.Look look ? Optional.of(look) : Optional.empty();
    }

    /** Spread over the interval, so that a fleet does not hit EKS all at once. */
    private void sweep() {
        List<String> fleet = Ledger.fleet(ports.table());
        Duration span = Collections.min(List.of(ports.settings().sweep(), LONGEST_DELAY));
        ports.queue()
                .send(IntStream.range(0, fleet.size())
                        .mapToObj(i -> new Queue.Message(
                                Signals.write(new Signal.Look(fleet.get(i), "sweep", Mark.ANONYMOUS)),
                                span.multipliedBy(i).dividedBy(fleet.size())))
                        .toList());
        ports.telemetry().count(Telemetry.Metric.Sweeps);
    }

    private void look(Signal.Look look) {
        Instant now = ports.now();
        bursts.values().removeIf(burst -> burst.start().plus(BURST).isBefore(now));
        Burst burst = bursts.get(look.cluster());
        boolean event = look.cause().equals("event");
        if (event && burst != null && burst.quietLooks() >= LOOKS_PER_BURST) {
            return;
        }
        Watcher.Response response =
                watcher.look(look.cluster(), look.cause().equals("sweep") ? "sweep" : "event", look.mark());
        if (response == Watcher.Response.STARTED) {
            ports.telemetry().log("Started an execution after the " + look.cause(), Map.of("cluster", look.cluster()));
        }
        if (event && response != Watcher.Response.UNMANAGED) {
            if (burst == null) {
                ports.queue()
                        .send(List.of(new Queue.Message(
                                Signals.write(new Signal.Look(look.cluster(), "recheck", look.mark())),
                                RECHECK_AFTER)));
            }
            int quiet = (burst == null ? 0 : burst.quietLooks()) + (response == Watcher.Response.QUIET ? 1 : 0);
            bursts.put(look.cluster(), new Burst(burst == null ? now : burst.start(), quiet));
        }
    }

    /** The sweep's look is never skipped, so it stands for both. */
    private static Signal.Look both(Signal.Look first, Signal.Look second) {
        return new Signal.Look(
                first.cluster(),
                first.cause().equals("event") ? second.cause() : first.cause(),
                first.mark().and(second.mark()));
    }

    private void attempt(List<String> ids, Map<String, String> context, List<String> failed, Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            ports.telemetry().warn("Will try again: " + e, context);
            failed.addAll(ids);
        }
    }
}
