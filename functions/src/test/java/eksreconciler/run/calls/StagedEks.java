package eksreconciler.run.calls;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.plan.Action;
import eksreconciler.plan.Call;
import eksreconciler.plan.Change;
import eksreconciler.plan.Installation;
import eksreconciler.plan.Intent;
import eksreconciler.plan.Operation;
import eksreconciler.plan.Run;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Problem;
import eksreconciler.run.port.ClusterRef;
import eksreconciler.run.port.Eks;
import eksreconciler.run.port.Target;
import eksreconciler.spec.Json;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.Update;

/** An EKS that holds one node group and its updates, exactly as a test has staged them. */
final class StagedEks implements Eks {
    static final Instant NOW = Instant.parse("2026-01-05T09:00:00Z");
    static final ResourceId GROUP = ResourceId.parse("nodegroup/a");
    static final Installation US = new Installation("us", List.of("*"), List.of("*"));
    static final String ARN = "arn";

    final Map<String, Update> updates = new TreeMap<>();
    Optional<Live> group = Optional.empty();

    /** {@code text} is a status, followed by any of: changed, resized, ours and namesake. */
    static Optional<Live> group(@Nullable String text) {
        return Optional.ofNullable(text)
                .map(words -> new Live(
                        GROUP,
                        words.contains("namesake") ? "other" : ARN,
                        words.split(" ", -1)[0],
                        NOW,
                        Fields.builder()
                                .put("labels.team", words.contains("changed") ? "new" : "old")
                                .put(Field.DESIRED_SIZE, words.contains("resized") ? 7 : 1)
                                .put(Field.OWNER, words.contains("ours") ? US.name() : null)
                                .build(),
                        words.contains("FAILED") ? List.of(problem("Issue")) : List.of(),
                        false));
    }

    static Problem problem(String code) {
        return new Problem(code, "", List.of());
    }

    static Intent intent(Action action, Call call, String request, Change... changes) {
        return new Intent(
                action,
                call,
                Json.read(request.replace('\'', '"'), ObjectNode.class),
                List.of(changes),
                new TreeMap<>(),
                false,
                call.creates() ? null : ARN,
                null,
                List.of());
    }

    static Operation unsent(Intent intent, int sends, String... known) {
        Operation.Origin origin = new Operation.Origin(new Run("run", false, "ada", null, NOW), 1, "", null);
        return new Operation("token", intent, origin, NOW, Set.of(known), sends, Operation.Progress.UNSENT, false);
    }

    Target target() {
        return new Target(ClusterRef.ofKey("prod"), this, null, US, Runnable::run);
    }

    void addUpdate(String id, String type, String status) {
        updates.put(id, new Update(id, type, status, Map.of(), List.of(problem("Error"))));
    }

    @Override
    public Optional<Live> describe(String cluster, ResourceId id) {
        return group;
    }

    @Override
    public Set<String> updateIds(String cluster, ResourceId id) {
        return updates.keySet();
    }

    @Override
    public Optional<Update> update(String cluster, ResourceId id, String updateId) {
        return Optional.ofNullable(updates.get(updateId));
    }

    @Override
    public Map<ResourceId, Supplier<Optional<Live>>> list(String cluster, ResourceKind kind) {
        throw new AssertionError("A poll lists nothing");
    }

    @Override
    public Answer send(Intent intent, String token) {
        throw new AssertionError("A poll sends nothing");
    }
}
