package eksreconciler.simulation.oracle;

import eksreconciler.runner.Functions;
import eksreconciler.runner.Invocation;
import eksreconciler.runner.Stack;
import eksreconciler.spec.ResourceKind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What the reconciler must know: the writes that it made, and what was there whenever it read the whole cluster. */
final class ObservedHistory implements WriteRecorder.Rules {
    private static final Duration LONGEST_LAG = Duration.ofSeconds(30);

    private final Timeline timeline;
    private final OperationRules operations;
    private final Set<Integer> reading = new HashSet<>();
    private final List<ReadInterval> looks = new ArrayList<>();
    private final List<Write> writes = new ArrayList<>();

    ObservedHistory(Stack stack, WriteRecorder recorder, Timeline timeline, OperationRules operations) {
        this.timeline = timeline;
        this.operations = operations;
        recorder.tell(this);
        stack.functions.onReply((invocation, reply) -> {
            // A task that dies or loses the lease can store nothing. A Trigger may leave the matter to a run.
            if (reading.remove(invocation.number())
                    && (WriteRecorder.planned(invocation, reply)
                            || (invocation.function() == Functions.Name.TRIGGER
                                    && reply.payload().equals("[]")
                                    && recorder.holder(DesiredState.NAME).isEmpty()))) {
                looks.add(new ReadInterval(invocation.startedAt(), stack.scheduler.instant()));
            }
        });
    }

    @Override
    public void calling(Functions.Site site) {
        if (site.method().equals("list") && site.arguments().contains(ResourceKind.NODEGROUP)) {
            reading.add(site.invocation().number());
        }
    }

    @Override
    public void committed(Invocation by, List<WriteRecorder.Edit> edits) {
        if (by.function() == Functions.Name.TRIGGER
                && edits.stream().anyMatch(edit -> edit.key().matches("state#(lease|mark)"))) {
            reading.remove(by.number());
        }
    }

    void add(Write write) {
        writes.add(write);
    }

    /** Our writes to a resource that had not ended when a request was previewed. Its plan starts from their result. */
    Stream<Write> writesSince(Requests.Accepted request, String resource) {
        Instant horizon = timeline.horizon(request.previewed());
        return writes.stream()
                .filter(write -> write.resource().equals(resource) && !operations.closedBefore(write.token(), horizon));
    }

    /** The same, and those that had ended so shortly before that the preview's read may have been from before them. */
    Stream<Write> writesUnconfirmedAt(Requests.Accepted request, String resource) {
        Instant horizon = request.previewed().from().minus(LONGEST_LAG);
        return writes.stream()
                .filter(write -> write.resource().equals(resource) && !operations.closedBefore(write.token(), horizon));
    }

    /** A call in doubt cannot be told from someone's change to the same value. */
    Stream<Instant> joinedOthers(Requests.Accepted request, String resource) {
        return operations.joinedOthers(resource, request.previewed());
    }

    /** Whether, after {@code since} and before it planned {@code next}, it must have seen such a value in a field. */
    boolean saw(Write next, String field, Predicate<String> value, Instant since) {
        return looks.stream()
                        .filter(look -> timeline.horizon(look).isAfter(since)
                                && look.to().isBefore(next.planned().from()))
                        .filter(look -> !justAfterOurWrite(look, next.resource()))
                        .anyMatch(look -> mustShow(look, next.resource(), field, value))
                || writes.stream()
                        .filter(write -> write.resource().equals(next.resource())
                                && write.landedAt().isAfter(since)
                                && operations.succeeded(write.token()))
                        .anyMatch(write -> write.sets(field).filter(value).isPresent());
    }

    /** AWS states no bound on read lag, so a reading that contradicts a write of this age need not be believed. */
    private boolean justAfterOurWrite(ReadInterval look, String resource) {
        return writes.stream()
                .anyMatch(write -> write.resource().equals(resource)
                        && write.landedAt().isBefore(look.to())
                        && !operations.closedBefore(write.token(), look.from().minus(LONGEST_LAG)));
    }

    /** While a resource is being made or updated, a read may show the old value or the new. */
    boolean mustShow(ReadInterval reads, String resource, String field, Predicate<String> value) {
        return timeline.readable(reads, resource).stream()
                .allMatch(state ->
                        state.filter(thing -> thing.status().endsWith("ING")).isEmpty()
                                && value.test(valueIn(state, field)));
    }

    static String valueIn(Optional<ResourceSnapshot> state, String field) {
        return state.map(thing -> thing.value(field)).orElse("");
    }
}
