package eksreconciler.run.trigger;

import eksreconciler.run.Cause;
import eksreconciler.run.Ports;
import eksreconciler.run.Watcher;
import eksreconciler.run.port.Queue;
import eksreconciler.run.port.Telemetry;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Mark;
import eksreconciler.spec.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Handles a batch of the queue's messages, and reads each cluster at most once. */
public final class TriggerTask {
    private static final Duration LONGEST_DELAY = Duration.ofMinutes(15);

    private final Ports ports;
    private final Watcher watcher;
    private final Bursts bursts = new Bursts();

    public TriggerTask(Ports ports) {
        this.ports = ports;
        watcher = new Watcher(ports);
    }

    /** Takes bodies by message id, and returns the ids to deliver again. */
    public List<String> run(Map<String, String> messages) {
        List<String> failed = new ArrayList<>();
        Map<String, Map<String, Signal.CheckCluster>> byCluster = new LinkedHashMap<>();
        messages.forEach((id, body) -> {
            Runnable read = () -> handle(id, body)
                    .ifPresent(look -> byCluster
                            .computeIfAbsent(look.cluster(), any -> new LinkedHashMap<>())
                            .put(id, look));
            if (!succeeds(read, Map.of("messageId", id))) {
                failed.add(id);
            }
        });
        byCluster.forEach((cluster, checks) -> {
            if (!succeeds(() -> look(cluster, checks.values()), Map.of("cluster", cluster))) {
                failed.addAll(checks.keySet());
            }
        });
        return failed;
    }

    private Optional<Signal.CheckCluster> handle(String id, String body) {
        Signal signal = Signals.read(body, ports.settings().applyRole());
        if (signal instanceof Signal.Sweep) {
            sweep();
        } else if (signal instanceof Signal.Ignored ignored) {
            ports.telemetry().log("Dropped an event: " + ignored.reason(), Map.of("messageId", id));
        } else if (signal instanceof Signal.Unreadable unreadable) {
            ports.queue().deadLetter(body, unreadable.reason());
            ports.telemetry()
                    .warn(
                            "Moved a message to the dead-letter queue: " + unreadable.reason(),
                            Map.of("messageId", id, "body", Text.cut(body, 1000)));
        } else if (signal instanceof Signal.Crashed broken) {
            watcher.broke(broken.cluster(), broken.execution());
            return Optional.of(new Signal.CheckCluster(broken.cluster(), Cause.RECHECK, Mark.ANONYMOUS));
        }
        return signal instanceof Signal.CheckCluster look ? Optional.of(look) : Optional.empty();
    }

    /** Spread over the interval, so that a fleet does not hit EKS all at once. */
    private void sweep() {
        List<String> fleet = Ledger.fleet(ports.table());
        Duration span = Collections.min(List.of(ports.settings().sweep(), LONGEST_DELAY));
        ports.queue()
                .send(IntStream.range(0, fleet.size())
                        .mapToObj(i -> later(
                                new Signal.CheckCluster(fleet.get(i), Cause.SWEEP, Mark.ANONYMOUS),
                                span.multipliedBy(i).dividedBy(fleet.size())))
                        .toList());
        ports.telemetry().count(Telemetry.Metric.Sweeps);
    }

    private void look(String cluster, Collection<Signal.CheckCluster> checks) {
        List<Cause> causes = checks.stream().map(Signal.CheckCluster::cause).toList();
        Cause cause = Collections.max(causes);
        Mark mark = checks.stream().map(Signal.CheckCluster::mark).reduce(Mark.ANONYMOUS, Mark::and);
        bursts.expire(ports.now());
        if (cause == Cause.EVENT && bursts.noisy(cluster)) {
            if (!mark.actors().isEmpty()) {
                watcher.note(cluster, mark);
            }
            return;
        }
        Watcher.Response response = watcher.look(cluster, cause, mark);
        // A run that is open publishes them itself.
        if (response == Watcher.Response.QUIET && cause != Cause.EVENT) {
            watcher.flushNotifications(cluster);
        }
        if (causes.contains(Cause.EVENT) && response != Watcher.Response.UNMANAGED) {
            if (!bursts.recheckQueued(cluster)) {
                ports.queue()
                        .send(List.of(
                                later(new Signal.CheckCluster(cluster, Cause.RECHECK, mark), Bursts.RECHECK_AFTER)));
            }
            bursts.recordCheck(cluster, response == Watcher.Response.QUIET, ports.now());
        }
    }

    private static Queue.Message later(Signal.CheckCluster look, Duration delay) {
        return new Queue.Message(Signals.write(look), delay);
    }

    private boolean succeeds(Runnable work, Map<String, String> context) {
        try {
            work.run();
            return true;
        } catch (RuntimeException e) {
            ports.telemetry().warn("Will try again: " + e, context);
            return false;
        }
    }
}
