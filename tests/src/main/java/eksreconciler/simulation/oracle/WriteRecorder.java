package eksreconciler.simulation.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.run.port.Eks;
import eksreconciler.run.port.Table;
import eksreconciler.runner.Functions;
import eksreconciler.runner.Invocation;
import eksreconciler.runner.Stack;
import eksreconciler.simulator.Call;
import eksreconciler.spec.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Tells the rules of each write to the table and to EKS as it lands, and of who made it. Items are read as plain JSON. */
public final class WriteRecorder {
    static final String LEASE = "state#lease";
    static final String RESOURCE = "state#resource#";

    /** An absent item is a missing node. */
    record Edit(String cluster, String key, JsonNode before, JsonNode after) {
        /** Whether it stores a send's deadline, after which the call goes out. */
        boolean sends() {
            return after.at("/operation/progress/deadline").isTextual()
                    && !before.at("/operation/progress/deadline").isTextual();
        }
    }

    interface Rules {
        /** Every call, just before it is made. */
        default void calling(Functions.Site site) {}

        /** Before the edits show in {@link #item}. */
        default void committed(Invocation by, List<Edit> edits) {}

        default void answered(Functions.Site site, @Nullable Object answer) {}

        default void landed(String token, Call call) {}
    }

    private final Stack stack;
    private final List<Rules> rules = new ArrayList<>();
    private final Map<String, JsonNode> items = new TreeMap<>();
    private Functions.@Nullable Site current;

    /** To be made after whatever injects faults, so that it sees calls when they really happen. */
    public WriteRecorder(Stack stack) {
        this.stack = stack;
        stack.functions.layer((site, call) -> {
            Functions.Site outer = current;
            current = site;
            try {
                rules.forEach(each -> each.calling(site));
                Object answer = call.get();
                rules.forEach(each -> each.answered(site, answer));
                return answer;
            } finally {
                current = outer;
            }
        });
        stack.table.onCommit(this::committed);
        stack.simulator.onMutation(this::landed);
    }

    /** Whether this was a Plan that ran to its end, and so had the chance to store what it read. */
    static boolean planned(Invocation invocation, Functions.Reply reply) {
        return invocation.task().equals("Plan")
                && reply.error() == null
                && !reply.payload().contains("SUPERSEDED");
    }

    void tell(Rules more) {
        rules.add(more);
    }

    JsonNode item(String cluster, String key) {
        return items.getOrDefault(cluster + " " + key, Json.MAPPER.missingNode());
    }

    /** Empty if the lease is free. */
    String holder(String cluster) {
        return item(cluster, LEASE).path("holder").asText();
    }

    private void committed(List<Table.Write> writes) {
        List<Edit> edits = new ArrayList<>();
        for (Table.Write write : writes) {
            Optional<Table.Item> stored = stack.table.get(write.partition(), write.key());
            JsonNode before = item(write.partition(), write.key());
            if (write instanceof Table.Put put && !stored.equals(Optional.of(put.item()))) {
                edits.add(new Edit(
                        write.partition(),
                        write.key(),
                        before,
                        Json.read(put.item().body(), JsonNode.class)));
            } else if (write instanceof Table.Delete && stored.isPresent()) {
                edits.add(new Edit(write.partition(), write.key(), before, Json.MAPPER.missingNode()));
            }
        }
        Functions.Site site = current;
        if (site != null && !edits.isEmpty()) {
            rules.forEach(each -> each.committed(site.invocation(), edits));
        }
        edits.forEach(edit -> items.put(edit.cluster() + " " + edit.key(), edit.after()));
    }

    private void landed(Call call) {
        Functions.Site site = current;
        if (site != null && call.caller().contains(":assumed-role/") && site.port() == Eks.class) {
            Invariant.INTENT_FIRST.require(
                    site.function() == Functions.Name.APPLY, () -> site.invocation() + " wrote to EKS");
            String token = call.token().orElseGet(() -> site.arguments().get(1).toString());
            rules.forEach(each -> each.landed(token, call));
        }
    }
}
