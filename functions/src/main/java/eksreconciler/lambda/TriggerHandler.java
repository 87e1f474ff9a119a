package eksreconciler.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestHandler;
import com.amazonaws.services.lambda.runtime.events.SQSBatchResponse;
import com.amazonaws.services.lambda.runtime.events.SQSEvent;
import eksreconciler.plan.Generation;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.run.Ports;
import eksreconciler.run.state.Lease;
import eksreconciler.run.trigger.TriggerTask;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Serves the queue of events and sweeps, and hands back only the messages that failed. */
public final class TriggerHandler implements RequestHandler<SQSEvent, SQSBatchResponse> {
    private final TriggerTask task;

    public TriggerHandler() {
        this(ColdStart.ports(clients -> clients.eks, Lease.class, Generation.class, ResourceRecord.class));
    }

    public TriggerHandler(Ports ports) {
        task = new TriggerTask(ports);
    }

    @Override
    public SQSBatchResponse handleRequest(SQSEvent event, @Nullable Context context) {
        Map<String, String> bodies = new LinkedHashMap<>();
        event.getRecords().forEach(message -> bodies.put(message.getMessageId(), message.getBody()));
        return new SQSBatchResponse(task.run(bodies).stream()
                .map(SQSBatchResponse.BatchItemFailure::new)
                .toList());
    }
}
