package eksreconciler.simulation.oracle;

import eksreconciler.runner.Functions;
import eksreconciler.runner.Invocation;
import eksreconciler.runner.Stack;
import eksreconciler.spec.ResourceKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An event that is left to a running execution gets a full read before that execution releases the lease. */
final class RequeueRules implements WriteRecorder.Rules {
    private final WriteRecorder recorder;
    /** Moments are counted in calls, as many share one instant. */
    private long now;

    private final Map<Integer, Long> deferredAt = new HashMap<>();
    /** When each invocation began its latest full read. It counts only once something has come of it. */
    private final Map<Integer, Long> readAt = new HashMap<>();

    private long lookedAt;
    private long wokeAt;

    RequeueRules(Stack stack, WriteRecorder recorder) {
        this.recorder = recorder;
        recorder.tell(this);
        stack.functions.onReply((invocation, reply) -> {
            Long deferred = deferredAt.remove(invocation.number());
            // A message that failed is delivered again.
            boolean served = reply.error() == null && reply.payload().equals("[]");
            if (served) {
                looked(invocation);
            }
            if (deferred != null && served) {
                wokeAt = Math.max(wokeAt, deferred);
                if (this.recorder.holder(DesiredState.NAME).isEmpty()) {
                    requireALook();
                }
            }
        });
    }

    @Override
    public void calling(Functions.Site site) {
        now++;
        if (site.method().equals("list") && site.arguments().contains(ResourceKind.NODEGROUP)) {
            readAt.put(site.invocation().number(), now);
        } else if (site.function() == Functions.Name.TRIGGER
                && site.method().equals("get")
                && site.arguments().contains(WriteRecorder.LEASE)
                && !recorder.holder(DesiredState.NAME).isEmpty()) {
            deferredAt.putIfAbsent(site.invocation().number(), now);
        }
    }

    @Override
    public void committed(Invocation by, List<WriteRecorder.Edit> edits) {
        if (edits.stream().anyMatch(edit -> edit.key().equals("last-run"))) {
            looked(by);
        }
        if (edits.stream()
                .anyMatch(edit ->
                        edit.key().equals(WriteRecorder.LEASE) && !edit.after().has("holder"))) {
            requireALook();
        }
    }

    private void looked(Invocation by) {
        lookedAt = Math.max(lookedAt, readAt.getOrDefault(by.number(), 0L));
    }

    private void requireALook() {
        Invariant.SETTLES.require(
                lookedAt >= wokeAt, () -> "the lease is free, and nobody has looked since the last wake-up");
    }
}
