package eksreconciler.simulation.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.plan.Intent;
import eksreconciler.plan.live.Live;
import eksreconciler.run.port.Eks;
import eksreconciler.runner.Functions;
import eksreconciler.runner.Invocation;
import eksreconciler.runner.Stack;
import eksreconciler.simulator.Call;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.Update;
import software.amazon.awssdk.services.eks.model.UpdateStatus;

/** No operation is lost, repeated or misreported. These rules need no spec, so they hold for any scenario. */
public final class OperationRules implements WriteRecorder.Rules {
    /** What is known of one token. */
    private static final class Attempt {
        final String cluster;
        final String resource;
        final Instant intendedAt;
        final List<Call> landings = new ArrayList<>();
        ReadInterval planned;
        Instant closedAt = Instant.MAX;
        boolean open = true;
        boolean succeeded;

        /** Each send was a delete of what was DELETE_FAILED already, and no Plan saw it run. Failing leaves no trace. */
        boolean traceless = true;

        Attempt(String cluster, String resource, Instant intendedAt) {
            this.cluster = cluster;
            this.resource = resource;
            this.intendedAt = intendedAt;
            planned = new ReadInterval(intendedAt, intendedAt);
        }
    }

    private final Stack stack;
    private final WriteRecorder recorder;
    private final OutsideActivity outsideActivity;
    private final Trace trace;
    private final boolean faithful;
    private final Map<String, Attempt> attempts = new LinkedHashMap<>();
    /** By invocation, the deletes that it has seen running. */
    private final Map<Integer, List<Attempt>> seenDeleting = new HashMap<>();

    /** EKS is {@code faithful} if nothing but the recorded outside activity can undo a call or hide its effect. */
    public OperationRules(
            Stack stack, WriteRecorder recorder, OutsideActivity outsideActivity, Trace trace, boolean faithful) {
        this.faithful = faithful;
        this.stack = stack;
        this.recorder = recorder;
        this.outsideActivity = outsideActivity;
        this.trace = trace;
        recorder.tell(this);
        stack.functions.onReply((invocation, reply) -> {
            List<Attempt> seen = seenDeleting.remove(invocation.number());
            if (seen != null && WriteRecorder.planned(invocation, reply)) {
                seen.forEach(attempt -> attempt.traceless = false);
            }
        });
    }

    @Override
    public void answered(Functions.Site site, @Nullable Object answer) {
        if (answer instanceof Optional<?> found && found.orElse(null) instanceof Live live && live.is(Live.DELETING)) {
            attempts.values().stream()
                    .filter(attempt -> attempt.open
                            && !attempt.landings.isEmpty()
                            && attempt.cluster.equals(site.arguments().get(0))
                            && attempt.resource.equals(live.id().toString()))
                    .forEach(seenDeleting.computeIfAbsent(site.invocation().number(), any -> new ArrayList<>())::add);
        }
    }

    @Override
    public void calling(Functions.Site site) {
        Attempt attempt = site.port() == Eks.class && site.writes()
                ? attempts.get(site.arguments().get(1).toString())
                : null;
        if (attempt != null) {
            attempt.traceless &= ((Intent) site.arguments().get(0)).call().deletes() && failedToDelete(attempt);
        }
    }

    @Override
    public void committed(Invocation by, List<WriteRecorder.Edit> edits) {
        for (WriteRecorder.Edit edit : edits) {
            String before = edit.before().at("/operation/token").asText();
            String after = edit.after().at("/operation/token").asText();
            if (!before.isEmpty() && !before.equals(after)) {
                close(by, before, edits);
            }
            if (!after.isEmpty()) {
                String resource = edit.key().substring(WriteRecorder.RESOURCE.length());
                Attempt attempt =
                        attempts.computeIfAbsent(after, any -> new Attempt(edit.cluster(), resource, by.startedAt()));
                Invariant.ONCE.require(attempt.open, () -> by + " reopened a finished operation on " + resource);
                JsonNode progress = edit.after().at("/operation/progress");
                boolean plannedAgain = !edit.after()
                        .at("/operation/sends")
                        .equals(edit.before().at("/operation/sends"));
                if (progress.isEmpty()
                        && (plannedAgain || !progress.equals(edit.before().at("/operation/progress")))) {
                    attempt.planned = new ReadInterval(by.startedAt(), stack.scheduler.instant());
                }
                trace.note(() -> by + " stores "
                        + edit.after().at("/operation/intent/call").asText() + " " + resource + " "
                        + after.substring(0, 8) + " as " + stage(progress));
            }
        }
    }

    @Override
    public void landed(String token, Call call) {
        Attempt attempt = attempts.get(token);
        Invariant.INTENT_FIRST.require(
                attempt != null && attempt.open, () -> call.operation() + " landed with no open intent");
        Objects.requireNonNull(attempt).landings.add(call);
        JsonNode stored = recorder.item(attempt.cluster, WriteRecorder.RESOURCE + attempt.resource)
                .path("operation");
        Invariant.INTENT_FIRST.require(
                stored.at("/intent/call").asText().equals(call.operation())
                        && stored.at("/progress/deadline").isTextual(),
                () -> call.operation() + " landed on " + attempt.resource + " while the table held no such send");
        // If someone undoes a call before we read it, nothing can show that it landed.
        Invariant.ONCE.require(
                attempt.landings.size() == 1
                        || attempt.traceless
                        || outsideActivity.since(attempt.resource, attempt.intendedAt),
                () -> call.operation() + " landed twice on " + attempt.resource);
    }

    /** The reads on which this token's latest send rests. */
    ReadInterval planned(String token) {
        return Objects.requireNonNull(attempts.get(token)).planned;
    }

    /** When each operation ended that was open during these reads, never reached EKS, and took someone's matching change for its own. */
    Stream<Instant> joinedOthers(String resource, ReadInterval reads) {
        return attempts.values().stream()
                .filter(attempt -> attempt.resource.equals(resource)
                        && attempt.succeeded
                        && attempt.landings.isEmpty()
                        && attempt.intendedAt.isBefore(reads.to())
                        && attempt.closedAt.isAfter(reads.from()))
                .map(attempt -> attempt.closedAt);
    }

    boolean closedBefore(String token, Instant time) {
        return Objects.requireNonNull(attempts.get(token)).closedAt.isBefore(time);
    }

    /** Whether it is in the history as a success. */
    boolean succeeded(String token) {
        return Objects.requireNonNull(attempts.get(token)).succeeded;
    }

    String resource(String token) {
        return Objects.requireNonNull(attempts.get(token)).resource;
    }

    public List<String> openOn() {
        return attempts.values().stream()
                .filter(attempt -> attempt.open)
                .map(attempt -> attempt.resource)
                .toList();
    }

    private static String stage(JsonNode progress) {
        if (progress.has("start")) {
            return progress.path("start").has("doneAt") ? "done, but not yet shown by a read" : "started";
        }
        if (progress.has("refusal")) {
            return "refused";
        }
        return progress.has("deadline")
                ? "sent, and in doubt until "
                        + Trace.time(Instant.parse(progress.path("deadline").asText()))
                : "intended";
    }

    private boolean failedToDelete(Attempt attempt) {
        return status(attempt).equals("DELETE_FAILED");
    }

    private String status(Attempt attempt) {
        return ClusterSnapshot.of(stack.simulator.truth(), attempt.cluster)
                .find(attempt.resource)
                .map(ResourceSnapshot::status)
                .orElse("gone");
    }

    private void close(Invocation by, String token, List<WriteRecorder.Edit> edits) {
        Attempt attempt = attempts.get(token);
        if (attempt == null) {
            return;
        }
        attempt.open = false;
        attempt.closedAt = stack.scheduler.instant();
        Optional<JsonNode> problems = edits.stream()
                .filter(edit -> edit.key().startsWith("history#") && edit.key().endsWith(token))
                .map(edit -> edit.after().path("problems"))
                .findFirst();
        attempt.succeeded = problems.filter(JsonNode::isEmpty).isPresent();
        trace.note(() -> by + " closes " + attempt.resource + " " + token.substring(0, 8) + " "
                + problems.map(found -> found.isEmpty() ? "as a success" : "as failed: " + found)
                        .orElse("unsent"));
        // What was done to a cluster that is gone, or was made again, no longer matters.
        if (stack.simulator
                        .truth()
                        .cluster(attempt.cluster)
                        .filter(cluster -> !cluster.createdAt().isAfter(attempt.intendedAt))
                        .isEmpty()
                || outsideActivity.since(attempt.resource, attempt.intendedAt)) {
            return;
        }
        String code = problems.map(found -> found.at("/0/code").asText()).orElse("Dropped");
        if (attempt.landings.isEmpty()) {
            Invariant.ONCE.require(
                    !code.isEmpty() || !faithful,
                    () -> "a call on " + attempt.resource + " never reached EKS, and was recorded as a success");
            return;
        }
        Call call = attempt.landings.get(0);
        String what = call.operation() + " of " + attempt.resource;
        if (faithful && call.operation().matches("(Create|Delete).*")) {
            String status = status(attempt);
            boolean done =
                    call.operation().startsWith("Create") ? status.matches("ACTIVE|DEGRADED") : status.equals("gone");
            Invariant.ONCE.require(
                    code.isEmpty() ? done : status.endsWith("_FAILED"),
                    () -> what + " left it " + status + ", and was recorded as "
                            + (code.isEmpty() ? "a success" : code));
        }
        Optional<Update> update = Objects.requireNonNull(call.response())
                .getValueForField("update", Update.class)
                .flatMap(started -> stack.simulator.truth().update(attempt.cluster, started.id()));
        Invariant.ONCE.require(
                (!code.equals("Dropped") && !code.equals("NoAnswer")) || (attempt.traceless && failedToDelete(attempt)),
                () -> what + " landed, and was closed as if it had not");
        // Left alone, the simulator does all that it has accepted, and shows it in time.
        Invariant.ONCE.require(
                !code.equals("DidNotTake") || !faithful,
                () -> what + " took effect, and was recorded as if it had not");
        update.map(Update::status)
                .ifPresent(status -> Invariant.ONCE.require(
                        status
                                == (code.isEmpty() || code.equals("DidNotTake")
                                        ? UpdateStatus.SUCCESSFUL
                                        : UpdateStatus.FAILED),
                        () -> what + " is " + status + ", and was recorded as "
                                + (code.isEmpty() ? "a success" : code)));
    }
}
