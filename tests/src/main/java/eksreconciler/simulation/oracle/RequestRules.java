package eksreconciler.simulation.oracle;

import eksreconciler.runner.Stack;
import eksreconciler.simulation.oracle.Requests.Accepted;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupVersionResponse;
import software.amazon.awssdk.services.eks.model.UpdateStatus;

/**
 * A write that disturbs workloads or grants access is one that a person was shown, from the state that they were shown,
 * and nobody has changed that field since. What they were shown is the gap between their spec and the truth of the time.
 */
final class RequestRules {
    private record Roll(String group, String id, Instant startedAt, boolean ours) {}

    private record Force(Accepted request, String resource) {}

    private final Stack stack;
    private final Timeline timeline;
    private final ObservedHistory observed;
    private final OutsideActivity outsideActivity;
    private final List<Roll> rolls = new ArrayList<>();
    /** The token that used each approval of force. */
    private final Map<Force, String> forced = new HashMap<>();

    RequestRules(Stack stack, Timeline timeline, ObservedHistory observed, OutsideActivity outsideActivity) {
        this.stack = stack;
        this.timeline = timeline;
        this.observed = observed;
        this.outsideActivity = outsideActivity;
        stack.simulator.onMutation(call -> {
            if (call.response() instanceof UpdateNodegroupVersionResponse roll) {
                String name = call.request()
                        .getValueForField("nodegroupName", String.class)
                        .orElseThrow();
                rolls.add(new Roll(
                        "nodegroup/" + name,
                        roll.update().id(),
                        call.time(),
                        call.caller().contains(":assumed-role/")));
            }
        });
    }

    /** EKS has no conditional writes, so a write is judged by the best of the states that its plan could have read. */
    void check(Write write) {
        List<Optional<ResourceSnapshot>> states = timeline.readable(write.planned(), write.resource()).stream()
                .filter(state -> write.creates() || state.isPresent())
                .toList();
        if (states.isEmpty()) {
            return;
        }
        // A state in which the call has nothing to do is not the one that it was planned from.
        List<Optional<ResourceSnapshot>> likely = states.stream()
                .filter(state -> write.operation().matches("Update(Addon|Nodegroup.*)")
                        || !changes(write, state).isEmpty())
                .toList();
        Invariant.AS_SHOWN.require(
                likely.isEmpty()
                        || likely.stream()
                                .anyMatch(state ->
                                        write.requests().stream().anyMatch(request -> covers(request, write, state))),
                () -> "nobody was shown, or someone has since changed, what the " + write + " does: "
                        + describe(write, likely.get(likely.size() - 1)));
        if (write.request().path("force").asBoolean()) {
            Invariant.AS_SHOWN.require(
                    write.requests().stream()
                            .filter(request -> request.approves("force", write.declaredAs())
                                    && states.stream().anyMatch(state -> asksForAll(request, write, state)))
                            .anyMatch(request -> forced.computeIfAbsent(
                                            new Force(request, write.declaredAs()), any -> write.token())
                                    .equals(write.token())),
                    () -> "nobody approved force for this " + write + ": " + describe(write, states.get(0)));
        }
        if ("API".equals(write.targets().get("authenticationMode"))) {
            Invariant.AS_SHOWN.require(
                    write.requests().stream()
                            .anyMatch(request -> request.approves("disable-aws-auth", DesiredState.CLUSTER)
                                    && keepAccess(request, write)),
                    () -> "aws-auth is turned off without approval, or without an entry that was to keep access");
        }
        Invariant.RESTRAINED.require(
                write.desired().allowsDisruption(write.planned())
                        || !states.stream().allMatch(state -> disrupts(write, state)),
                () -> "the " + write + " starts outside the roll window");
    }

    private static boolean disrupts(Write write, Optional<ResourceSnapshot> state) {
        return switch (write.operation()) {
            case "UpdateNodegroupVersion", "UpdateClusterVersion" -> true;
            case "DeleteNodegroup" -> !state.orElseThrow().status().endsWith("FAILED");
            case "DeleteAddon" -> !write.request().path("preserve").asBoolean();
            case "UpdateNodegroupConfig" ->
                write.removes(state.orElseThrow()) > 0
                        || changes(write, state).stream().anyMatch(field -> field.startsWith("taints."));
            default -> false;
        };
    }

    /** The fields that the write changes in a way that takes a person. Deletes and sizes have rules of their own. */
    private static List<String> changes(Write write, Optional<ResourceSnapshot> state) {
        return write.targets().entrySet().stream()
                .filter(target -> {
                    String from = ObservedHistory.valueIn(state, target.getKey());
                    String to = target.getValue();
                    if (to.isEmpty() || to.equals(from)) {
                        return false;
                    }
                    return switch (target.getKey()) {
                        case "desiredSize" -> false;
                        case "minSize", "maxSize" -> Integer.parseInt(to) < Integer.parseInt(from);
                        case "addonVersion" -> to.compareTo(from) < 0;
                        case ResourceSnapshot.EXISTS ->
                            write.resource().matches("(access|podidentity)/.*")
                                    || write.request().has("serviceAccountRoleArn");
                        // Another Kubernetes version brings its own AMI.
                        case "release" ->
                            write.desired().followsLatest(write.declaredAs())
                                    || to.startsWith(ObservedHistory.valueIn(state, "version"));
                        default -> true;
                    };
                })
                .map(Map.Entry::getKey)
                .toList();
    }

    private boolean covers(Accepted request, Write write, Optional<ResourceSnapshot> state) {
        List<String> changes = changes(write, state);
        return (changes.isEmpty() && write.rolls())
                ? finishesARoll(request, write)
                : changes.stream()
                        .allMatch(field -> asksFor(request, write, state, field)
                                || (field.equals("release") && patches(write, state)));
    }

    private boolean asksForAll(Accepted request, Write write, Optional<ResourceSnapshot> state) {
        return changes(write, state).stream().allMatch(field -> asksFor(request, write, state, field));
    }

    private boolean asksFor(Accepted request, Write write, Optional<ResourceSnapshot> state, String field) {
        String from = ObservedHistory.valueIn(state, field);
        boolean anyArn = field.equals(ResourceSnapshot.EXISTS);
        Optional<String> arn = state.map(ResourceSnapshot::arn);
        Stream<Instant> shownAt = timeline.shown(request.previewed(), write.resource()).stream()
                .filter(shown -> ObservedHistory.valueIn(shown, field).equals(from)
                        && (anyArn || shown.map(ResourceSnapshot::arn).equals(arn)))
                .map(shown -> request.previewed().to());
        Stream<Instant> setByUsAt = observed.writesUnconfirmedAt(request, write.resource())
                .filter(ours -> ours.sets(field).equals(Optional.of(from))
                        && (anyArn || arn.equals(Optional.of(ours.subject().arn()))))
                .map(Write::landedAt);
        return wants(request, write, state, field)
                && Stream.of(shownAt, setByUsAt, observed.joinedOthers(request, write.resource()))
                        .flatMap(times -> times)
                        .max(Comparator.naturalOrder())
                        .filter(since -> !observed.saw(write, field, seen -> !seen.equals(from), since))
                        .isPresent();
    }

    /** Whether the write's value is the spec's, or a hop on the way there. */
    private boolean wants(Accepted request, Write write, Optional<ResourceSnapshot> state, String field) {
        DesiredState desired = request.desired();
        String to = write.sets(field).orElseThrow();
        String wanted = desired.fields(field.equals("version") ? DesiredState.CLUSTER : write.declaredAs())
                .getOrDefault(field, "");
        return switch (field) {
            case ResourceSnapshot.EXISTS -> desired.resources().containsKey(write.declaredAs());
            case "version" -> to.compareTo(wanted) <= 0;
            case "authenticationMode" -> to.equals(wanted) || wanted.equals("API");
            case "addonVersion" -> to.equals(wanted) || wanted.isEmpty();
            case "release" ->
                desired.followsLatest(write.declaredAs())
                        && to.compareTo(ObservedHistory.valueIn(state, field)) > 0
                        && !outsideActivity.publishedAfter(
                                to, request.previewed().to());
            default -> to.equals(wanted);
        };
    }

    /** autoPatch is a standing request for any newer release but one that someone went back from. */
    private boolean patches(Write write, Optional<ResourceSnapshot> state) {
        String to = write.sets("release").orElseThrow();
        ReadInterval applied = write.requests().get(0).previewed();
        // What an earlier group of this name once ran says nothing about this one.
        Instant since = observed.writesSince(write.requests().get(0), write.resource())
                .filter(Write::creates)
                .map(Write::landedAt)
                .reduce(applied.to(), (one, other) -> one.isAfter(other) ? one : other);
        return write.desired().patches()
                && write.desired().followsLatest(write.declaredAs())
                && to.compareTo(ObservedHistory.valueIn(state, "release")) > 0
                && !observed.mustShow(applied, write.resource(), "release", to::equals)
                && !observed.saw(write, "release", to::equals, since);
    }

    /** A roll that changes no field mends a failed one: ours, or one from before the request. Nobody has done so yet. */
    private boolean finishesARoll(Accepted request, Write write) {
        boolean unfinished = false;
        for (Roll roll : rolls) {
            if (roll.group().equals(write.resource())
                    && roll.startedAt().isBefore(write.planned().to())) {
                if (failed(roll)) {
                    unfinished |= roll.ours()
                            || roll.startedAt().isBefore(request.previewed().to());
                } else if (roll.startedAt()
                        .plusSeconds(OutsideActivity.LONGEST_ACTIVITY)
                        .isBefore(timeline.horizon(write.planned()))) {
                    unfinished = false;
                }
            }
        }
        return unfinished;
    }

    private boolean failed(Roll roll) {
        return stack.simulator
                .truth()
                .update(DesiredState.NAME, roll.id())
                .filter(update -> update.status() == UpdateStatus.FAILED)
                .isPresent();
    }

    /** Whether the declared entries, and the others that a plan lists as keeping access, are all there. */
    private boolean keepAccess(Accepted request, Write write) {
        List<ClusterSnapshot> shown = timeline.readable(request.previewed());
        Stream<String> others = shown.get(0).things().stream()
                .filter(thing -> !thing.fields().containsKey("tags." + ApprovalRules.OWNER_TAG)
                        && thing.fields().containsKey("policies.AmazonEKSClusterAdminPolicy"))
                .map(ResourceSnapshot::resource)
                .filter(entry ->
                        shown.stream().allMatch(snapshot -> snapshot.find(entry).isPresent()));
        return Stream.concat(request.desired().resources().keySet().stream(), others)
                .filter(resource -> DesiredState.kind(resource).equals("access"))
                .allMatch(entry ->
                        timeline.readable(write.planned(), entry).stream().anyMatch(Optional::isPresent));
    }

    private static List<String> describe(Write write, Optional<ResourceSnapshot> state) {
        return changes(write, state).stream()
                .map(field -> field + " '" + ObservedHistory.valueIn(state, field) + "' -> '"
                        + write.sets(field).orElseThrow() + "'")
                .toList();
    }
}
