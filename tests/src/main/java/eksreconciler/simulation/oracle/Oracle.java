package eksreconciler.simulation.oracle;

import eksreconciler.run.AcceptTask;
import eksreconciler.run.state.Ledger;
import eksreconciler.runner.Execution;
import eksreconciler.runner.Functions;
import eksreconciler.runner.Invocation;
import eksreconciler.runner.Stack;
import eksreconciler.simulator.Call;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupVersionResponse;
import software.amazon.awssdk.services.eks.model.UpdateStatus;

/** Holds a simulation to the invariants, by the simulator's truth and what people asked for. It never asks the planner. */
public final class Oracle implements WriteRecorder.Rules {
    /** Well above what the largest spec here takes, with every retry. */
    private static final int MOST_WRITES_UNPROMPTED = 40;
    /** One fewer than Accept has attempts. */
    private static final int MOST_STALE_READS = 4;

    public final Requests requests = new Requests();
    public final OutsideActivity outsideActivity;
    public final HaltRules halts;

    private final Stack stack;
    private final WriteRecorder recorder;
    private final OperationRules operations;
    private final ApprovalRules consent;
    private final Set<String> stored = new HashSet<>();
    private final Map<String, Set<Integer>> accepts = new HashMap<>();
    /** The id of our last roll, by the group's ARN. */
    private final Map<String, String> rolledByUs = new HashMap<>();

    private final List<Instant> writes = new ArrayList<>();
    private Instant lastInput = Instant.MIN;
    private String lastOutcome = "";
    private boolean acceptedMidCall;

    public Oracle(Stack stack, Timeline timeline, Trace trace) {
        this.stack = stack;
        outsideActivity = new OutsideActivity(stack.scheduler);
        recorder = new WriteRecorder(stack);
        LeaseRules unusedLease = new LeaseRules(stack, recorder, trace);
        RequeueRules unusedWakes = new RequeueRules(stack, recorder);
        halts = new HaltRules(stack, recorder);
        stack.functions.onReply((invocation, reply) -> {
            if (invocation.task().equals("Accept")) {
                requireNoBug(reply.payload());
            }
        });
        operations = new OperationRules(stack, recorder, outsideActivity, trace, true);
        consent = new ApprovalRules(stack, recorder, timeline, requests, outsideActivity, operations);
        recorder.tell(this);
    }

    public int writes() {
        return writes.size();
    }

    /** The spec in force. */
    public Optional<DesiredState> desired() {
        return requests.desired();
    }

    public boolean owns(ResourceSnapshot thing) {
        return consent.owns(thing);
    }

    /** {@code undisturbed} says that nothing has happened which may rightly leave a person's request unfinished. */
    public void atRest(boolean undisturbed) {
        Invariant.SETTLES.require(
                operations.openOn().isEmpty(), () -> "operations stay open on " + operations.openOn());
        Invariant.SETTLES.require(
                recorder.holder(DesiredState.NAME).isEmpty(),
                () -> "the lease stays with " + recorder.holder(DesiredState.NAME));
        stack.functions
                .exceptions()
                .forEach(thrown -> Invariant.SETTLES.require(
                        thrown instanceof SdkException
                                || thrown instanceof Ledger.Conflict
                                || thrown instanceof AcceptTask.StaleRead,
                        () -> "a handler threw " + thrown + " at "
                                + Arrays.stream(thrown.getStackTrace()).limit(4).toList()));
        stack.log.forEach(Oracle::requireNoBug);
        for (Execution execution : stack.workflow.all()) {
            Invariant.SETTLES.require(
                    execution.taskErrors().stream()
                                    .filter(error -> error.contains("StaleRead"))
                                    .count()
                            <= MOST_STALE_READS,
                    () -> execution.name() + " kept waiting for a current read");
            // A rejection writes nothing, so it cannot fence out an earlier Accept of its own that is still in flight.
            Invariant.DRY_IS_DRY.require(
                    !execution.error().equals("REJECTED")
                            || !stored.contains(execution.name())
                            || accepts.getOrDefault(execution.name(), Set.of()).size() > 1,
                    () -> execution.name() + " was rejected, and stored all the same");
        }
        // A call that lands after a preview can call for a step that nobody saw, which is then reported and left.
        boolean overtaken = acceptedMidCall && lastOutcome.equals("DRIFTED");
        if (undisturbed
                && !halts.stopped()
                && !overtaken
                && !lastOutcome.equals("WAITING")
                && !lastOutcome.equals("FAILED")) {
            Map<String, String> left = differences();
            Invariant.SETTLES.require(
                    left.isEmpty(), () -> "the last run ended " + lastOutcome + " and left undone: " + left);
        }
    }

    @Override
    public void calling(Functions.Site site) {
        if (site.method().equals("range") && site.invocation().task().equals("Accept")) {
            accepts.computeIfAbsent(site.invocation().execution(), any -> new HashSet<>())
                    .add(site.invocation().number());
        }
    }

    @Override
    public void committed(Invocation by, List<WriteRecorder.Edit> edits) {
        Optional<Requests.Asked> asked = requests.of(by.execution());
        Invariant.DRY_IS_DRY.require(
                asked.filter(Requests.Asked::dryRun).isEmpty(), () -> by + " is a dry run, and stored something");
        for (WriteRecorder.Edit edit : edits) {
            if (edit.key().equals("state#spec")
                    && asked.isPresent()
                    && by.task().equals("Accept")) {
                stored.add(by.execution());
                acceptedMidCall = !operations.openOn().isEmpty();
                lastInput = stack.scheduler.instant();
                requests.accept(asked.get(), consent.arnsSoFar(), new ReadInterval(by.startedAt(), lastInput));
                consent.done(alreadyDone(by.startedAt()));
            } else if (edit.key().equals("last-run")) {
                lastOutcome = edit.after().at("/result/outcome").asText();
                if (lastOutcome.equals("CONVERGED")) {
                    converged(by);
                }
            }
        }
    }

    @Override
    public void landed(String token, Call call) {
        writes.add(call.time());
        Instant input = Collections.max(List.of(lastInput, outsideActivity.latest()));
        Invariant.BOUNDED.require(
                writes.stream().filter(input::isBefore).count() <= MOST_WRITES_UNPROMPTED,
                () -> "writes go on with no new input");
        ClusterSnapshot.of(stack.simulator).find(operations.resource(token)).ifPresent(thing -> {
            if (call.response() instanceof UpdateNodegroupVersionResponse roll) {
                rolledByUs.put(thing.arn(), roll.update().id());
            } else if (!consent.owns(thing)) {
                rolledByUs.remove(thing.arn());
            }
        });
    }

    /** The Trigger and a pause catch whatever is thrown, and only say so. */
    private static void requireNoBug(String said) {
        Invariant.SETTLES.require(
                !said.contains("java.lang.") && !said.contains("java.util."), () -> "a handler caught a bug: " + said);
    }

    private void converged(Invocation by) {
        Map<String, String> differences = differences();
        differences.keySet().removeIf(resource -> outsideActivity.since(resource, by.startedAt()));
        Invariant.CONVERGED_IS_TRUE.require(differences.isEmpty(), () -> by + " says CONVERGED, but " + differences);
        Invariant.CONVERGED_IS_TRUE.require(
                operations.openOn().isEmpty(),
                () -> by + " says CONVERGED with operations open on " + operations.openOn());
        consent.done(requests.desired().orElseThrow().resources().keySet());
    }

    /** What a request finds in order and at rest, so that it asks for nothing there. */
    private Set<String> alreadyDone(Instant previewedAt) {
        Set<String> done =
                new TreeSet<>(requests.desired().orElseThrow().resources().keySet());
        done.removeAll(differences().keySet());
        done.removeIf(resource -> outsideActivity.ever(resource)
                || requests.desired().orElseThrow().followsLatest(resource));
        boolean still = operations.openOn().isEmpty()
                && (writes.isEmpty()
                        || writes.get(writes.size() - 1).plusSeconds(30).isBefore(previewedAt));
        return still ? done : Set.of();
    }

    /** How the truth departs from the spec in force, by the spec's name for each resource. */
    private Map<String, String> differences() {
        Map<String, String> differences = new TreeMap<>();
        requests.desired().ifPresent(desired -> {
            ClusterSnapshot snapshot = ClusterSnapshot.of(stack.simulator);
            desired.resources().keySet().stream()
                    .filter(resource -> snapshot.named(resource).stream()
                                    .filter(consent::owns)
                                    .count()
                            != 1)
                    .forEach(resource -> differences.put(resource, "is not exactly one resource of ours"));
            String version =
                    snapshot.named(DesiredState.CLUSTER).get(0).fields().getOrDefault("version", "");
            snapshot.things().stream()
                    .filter(consent::owns)
                    .forEach(thing -> difference(desired, thing, version)
                            .ifPresent(found -> differences.put(ResourceSnapshot.declaredAs(thing.resource()), found)));
        });
        return differences;
    }

    private boolean lastRollFailed(ResourceSnapshot group) {
        return Optional.ofNullable(rolledByUs.get(group.arn()))
                .flatMap(id -> stack.simulator.truth().update(DesiredState.NAME, id))
                .filter(update -> update.status() == UpdateStatus.FAILED)
                .isPresent();
    }

    private Optional<String> difference(DesiredState desired, ResourceSnapshot thing, String clusterVersion) {
        Map<String, String> wanted = new TreeMap<>(desired.fields(ResourceSnapshot.declaredAs(thing.resource())));
        if (!desired.resources().containsKey(ResourceSnapshot.declaredAs(thing.resource()))) {
            return Optional.of("is ours and no longer declared");
        }
        if (!thing.status().equals("ACTIVE") && !thing.status().equals("DEGRADED")) {
            return Optional.of("is " + thing.status());
        }
        if (rolledByUs.containsKey(thing.arn())
                && !outsideActivity.ever(thing.resource())
                && (stack.simulator.hasMixedNodes(DesiredState.NAME, thing.name()) || lastRollFailed(thing))) {
            return Optional.of("has not been rolled to the end");
        }
        // Nothing is ever rolled back, so a cluster that is ahead of its spec is as right as it can be.
        String version = desired.fields(DesiredState.CLUSTER).getOrDefault("version", "");
        wanted.remove("version");
        if (clusterVersion.compareTo(version) <= 0 && thing.fields().containsKey("version")) {
            wanted.put("version", version);
        }
        return Stream.concat(
                        wanted.keySet().stream(),
                        consent.keysSet(thing).stream()
                                .filter(key -> !"z".equals(thing.fields().get(key))))
                .filter(field ->
                        !Objects.equals(wanted.get(field), thing.fields().get(field)))
                .map(field -> "has " + field + " = " + thing.fields().get(field) + ", not " + wanted.get(field))
                .findFirst();
    }
}
