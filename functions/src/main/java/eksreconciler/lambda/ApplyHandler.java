package eksreconciler.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.run.ApplyTask;
import eksreconciler.run.Flow;
import eksreconciler.run.Ports;
import eksreconciler.run.state.Lease;
import eksreconciler.spec.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Serves the four Apply states. Its role is the only one that may write to EKS. */
public final class ApplyHandler implements RequestStreamHandler {
    private final ApplyTask task;

    public ApplyHandler() {
        this(ColdStart.ports(clients -> clients.eksWrites, Flow.Send.class, Lease.class, ResourceRecord.class));
    }

    public ApplyHandler(Ports ports) {
        task = new ApplyTask(ports);
    }

    @Override
    public void handleRequest(InputStream in, OutputStream out, @Nullable Context context) throws IOException {
        JsonNode event = Json.MAPPER.readTree(in);
        Flow.Send send = Json.MAPPER.treeToValue(event.path("send"), Flow.Send.class);
        Json.MAPPER.writeValue(out, task.run(event.path("execution").asText(), send));
    }
}
