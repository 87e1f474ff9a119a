package eksreconciler.run;

import eksreconciler.plan.Action;
import eksreconciler.plan.Operation;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.run.calls.Throttles;
import eksreconciler.run.lease.Leases;
import eksreconciler.run.loop.Next;
import eksreconciler.run.observe.ObservationCache;
import eksreconciler.run.report.ForgetResults;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.Lease;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The Plan state: runs one iteration of the {@link ReconcileLoop}, and tells the workflow where to go next. */
public final class PlanTask {
    // How many events each adds to the execution's history.
    private static final int EVENTS_PER_ITERATION = 9;
    private static final int EVENTS_PER_MAP = 4;
    private static final int EVENTS_PER_SEND = 9;

    private final Ports ports;
    private final ObservationCache cache = new ObservationCache();

    public PlanTask(Ports ports) {
        this.ports = ports;
    }

    public Flow run(String execution, Flow flow) {
        return run(execution, flow, List.of());
    }

    /** {@code throttled} are those of the flow's sends for which Lambda would not invoke Apply. */
    @Internal
    public Flow run(String execution, Flow flow, List<Flow.Send> throttled) {
        return Ledger.retrying(() -> {
            Ledger ledger = ports.load(flow.clusterName());
            ledger.fence(Slot.LEASE);
            return new Leases(ledger)
                    .heldBy(execution)
                    .map(lease -> iterate(ledger, lease, flow, throttled))
                    .orElseGet(() -> Flow.superseded(flow.clusterName()));
        });
    }

    private Flow iterate(Ledger ledger, Lease lease, Flow flow, List<Flow.Send> throttled) {
        // A duplicate invocation holds the same lease. Whichever writes first changes this item, and stops the other.
        ledger.serialiseOn(Slot.CLUSTER);
        throttled.forEach(send -> Throttles.record(ledger, send.resource(), send.token()));
        int events = flow.events() + EVENTS_PER_ITERATION;
        if (flow.events() > ports.settings().handOverEvents()) {
            return Flow.to(Flow.Next.HAND_OVER, ledger.cluster(), "The history is getting long", events);
        }
        Next next = new Services(ports, ledger)
                .loop(lease, cache)
                .iterate(Optional.ofNullable(flow.wokeAt()), Optional.ofNullable(flow.planAt()));
        return next instanceof Next.Finish finish
                ? report(ledger, finish.result(), events)
                : sendOrWait(ledger, (Next.Continue) next, events);
    }

    private static Flow report(Ledger ledger, Result result, int events) {
        Flow report = Flow.to(Flow.Next.REPORT, ledger.cluster(), result.summary(), events);
        // Once Report has erased the records, only its payload can tell a retry how the run ended.
        return ForgetResults.erases(ledger.get(Slot.CLUSTER).orElseThrow(), result)
                ? report.with(ForgetResults.done(ledger.cluster(), result.findings()))
                : report;
    }

    private static Flow sendOrWait(Ledger ledger, Next.Continue next, int events) {
        List<Flow.Send> sends = new ArrayList<>();
        List<String> open = new ArrayList<>();
        Set<ResourceId> toSend = next.toSend().stream().map(ResourceRecord::id).collect(Collectors.toSet());
        for (ResourceRecord record : ledger.withOperation()) {
            Operation operation = Objects.requireNonNull(record.operation());
            Action action = operation.intent().action();
            open.add(action + " " + record.id());
            if (toSend.contains(record.id())) {
                sends.add(new Flow.Send(ledger.cluster(), record.id().kind(), record.id(), action, operation.token()));
            }
        }
        return new Flow(
                sends.isEmpty() ? Flow.Next.WAIT : Flow.Next.APPLY,
                ledger.cluster(),
                open.isEmpty()
                        ? "Waiting for someone else's update, or to try again"
                        : Text.cut(Text.some(open, 3), 300),
                events + (sends.isEmpty() ? 0 : EVENTS_PER_MAP + EVENTS_PER_SEND * sends.size()),
                Math.max(1, next.sleep().plusMillis(999).toSeconds()),
                next.polledAt(),
                next.planAt().orElse(null),
                sends,
                null,
                null);
    }
}
