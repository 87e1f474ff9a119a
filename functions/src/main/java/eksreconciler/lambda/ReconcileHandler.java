package eksreconciler.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.plan.Generation;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.run.AcceptTask;
import eksreconciler.run.Flow;
import eksreconciler.run.HandOverTask;
import eksreconciler.run.PlanTask;
import eksreconciler.run.Ports;
import eksreconciler.run.ReportTask;
import eksreconciler.run.state.Lease;
import eksreconciler.spec.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Serves the Accept, Plan, Report and HandOver states. It takes raw bytes, as Lambda's own mapper is not ours. */
public final class ReconcileHandler implements RequestStreamHandler {
    private static final int EVENTS_PER_RETRY = 3;
    /** Two retries and a Pass state. */
    private static final int EVENTS_PER_THROTTLED_SEND = 2 * EVENTS_PER_RETRY + 2;

    private final Ports ports;
    private final PlanTask plan;

    public ReconcileHandler() {
        this(ColdStart.ports(clients -> clients.eks, Flow.class, Lease.class, Generation.class, ResourceRecord.class));
    }

    public ReconcileHandler(Ports ports) {
        this.ports = ports;
        plan = new PlanTask(ports);
    }

    @Override
    public void handleRequest(InputStream in, OutputStream out, @Nullable Context context) throws IOException {
        JsonNode event = Json.MAPPER.readTree(in);
        String task = event.path("task").asText();
        String execution = event.path("execution").asText();
        JsonNode state = event.path("state");
        Flow flow = switch (task) {
            case "Accept" -> new AcceptTask(ports).run(execution, state);
            case "Plan" -> plan.run(execution, flow(event), throttled(state));
            case "Report" -> new ReportTask(ports).run(execution, flow(event));
            case "HandOver" -> new HandOverTask(ports).run(execution, flow(event));
            default ->
                throw new IllegalArgumentException(
                        "This function is for the workflow, which has no task '" + task + "'");
        };
        if (flow.next() != Flow.Next.WAIT) {
            ports.telemetry()
                    .log(
                            task + ": " + flow.summary(),
                            Map.of("cluster", Objects.requireNonNullElse(flow.cluster(), ""), "execution", execution));
        }
        Json.MAPPER.writeValue(out, flow);
    }

    /** Adds the history events that the last task could not foresee. An older workflow reports none of them. */
    private static Flow flow(JsonNode event) {
        ObjectNode state = event.path("state").deepCopy();
        int unforeseen = EVENTS_PER_RETRY * event.path("retries").asInt()
                + EVENTS_PER_THROTTLED_SEND * throttled(state).size();
        return Json.MAPPER.convertValue(state.put("events", state.path("events").asInt() + unforeseen), Flow.class);
    }

    /** The Map state lists its answers in the order of the sends. */
    private static List<Flow.Send> throttled(JsonNode state) {
        return IntStream.range(0, state.path("answers").size())
                .filter(i -> state.path("answers").path(i).asText().equals("Throttled"))
                .mapToObj(i -> Json.MAPPER.convertValue(state.path("sends").path(i), Flow.Send.class))
                .toList();
    }
}
