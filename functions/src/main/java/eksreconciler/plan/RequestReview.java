package eksreconciler.plan;

import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.ResourceId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Compares the pending requests with a reading of EKS. A request ends when its target value is seen, whoever made the
 * change. It is void when a third value is seen, or when its resource is gone: what is left is then ordinary drift.
 */
final class RequestReview {
    private final World world;

    private RequestReview(World world) {
        this.world = world;
    }

    static List<RequestedChange> stillPending(World world) {
        RequestReview review = new RequestReview(world);
        return grouped(world.consent().pending().stream(), RequestedChange::target)
                .flatMap(requests -> review.ofResource(requests.get(0).target(), requests).stream())
                .toList();
    }

    private List<RequestedChange> ofResource(ResourceId target, List<RequestedChange> requests) {
        if (!comparable(target)) {
            return requests;
        }
        Optional<Live> found = world.live().find(target);
        boolean toBeCreated = requests.stream().anyMatch(request -> request.isFor(Action.CREATE));
        if (found.isEmpty()) {
            return requests.stream()
                    .filter(request -> toBeCreated && request.arn() == null)
                    .toList();
        }
        Live live = found.get();
        if (toBeCreated && live.failed()) {
            return requests.stream()
                    .filter(request -> request.arn() == null || live.arn().equals(request.arn()))
                    .toList();
        }
        boolean creatorEntry = Ownership.madeForClusterCreator(world, live)
                && requests.stream().anyMatch(request -> request.isFor(Action.CREATE) && request.approval() != null);
        List<RequestedChange> bound = requests.stream()
                .map(request -> request.arn() == null && (world.owns(live) || creatorEntry)
                        ? request.withArn(live.arn())
                        : request)
                .filter(request -> live.arn().equals(request.arn()))
                // Our create failed and someone has repaired the resource, so whatever it lacks now is their change.
                .filter(request -> !(request.action().creates()
                        && live.arn().equals(world.record(target).attempts().failedCreate())))
                .map(request ->
                        creatorEntry && request.isFor(Action.CREATE) ? request.forWholeResource(Action.ADOPT) : request)
                .toList();
        List<RequestedChange> left = Stream.concat(
                        bound.stream().filter(request -> request.field() == null && !done(request.action(), live)),
                        grouped(bound.stream().filter(request -> request.field() != null), RequestedChange::field)
                                .flatMap(ofField -> ofField(ofField, live).stream()))
                .toList();
        // A request for an AMI release, made when the group's release was not yet known, ends with its upgrade.
        boolean upgrading = left.stream().anyMatch(request -> Field.VERSION.equals(request.field()));
        return left.stream()
                .filter(request -> upgrading || !request.startsAnywhere() || !Field.RELEASE.equals(request.field()))
                .toList();
    }

    /** While our operation is open, the fields that it does not change can still be compared, unless it creates or deletes the resource. */
    private boolean comparable(ResourceId target) {
        Operation open = world.record(target).operation();
        Optional<Live> live = world.live().find(target);
        if (open == null) {
            return world.settled(target);
        }
        Call call = open.intent().call();
        return world.readIsReliable(target)
                && live.isPresent()
                && !call.deletes()
                && !(call.creates() && world.owns(live.get()));
    }

    /** Whether our open call may yet change the field from what the reading shows. */
    private boolean changing(Live live, String field) {
        Operation open = world.record(live.id()).operation();
        if (open == null) {
            return false;
        }
        Intent intent = open.intent();
        // A roll also moves the release and, while it surges, the sizes.
        return intent.action() == Action.ROLL
                || intent.changes().stream()
                        .anyMatch(change -> change.field().equals(field)
                                && (intent.call().startsUpdate()
                                        || Objects.equals(
                                                change.from(), live.fields().get(field))));
    }

    private List<RequestedChange> ofField(List<RequestedChange> requests, Live live) {
        RequestedChange last = requests.get(requests.size() - 1);
        String field = Objects.requireNonNull(last.field());
        if (last.action() == Action.REFRESH) {
            // Each refresh belongs to the upgrade hop that follows it.
            return requests.stream()
                    .filter(request ->
                            world.live().version().compareTo(KubernetesVersion.of(Objects.requireNonNull(request.to())))
                                    < 0)
                    .toList();
        }
        if (changing(live, field)) {
            return requests;
        }
        String seen = live.fields().get(field);
        if (!last.doneAt(seen)) {
            // What EKS chose when it made the resource is known by now, and any later value is someone's change.
            return RequestedChange.after(requests, seen).stream()
                    .map(request -> request.startsAnywhere() && !field.equals(Field.RELEASE)
                            ? request.withValues(seen, request.to())
                            : request)
                    .toList();
        }
        // After an update that failed midway, EKS can show the right value while nodes or pods still run another.
        boolean mayFailMidway = last.action() == Action.ROLL || last.action() == Action.UPDATE;
        return mayFailMidway && !done(last.action(), live) ? List.of(last.forWholeResource(last.action())) : List.of();
    }

    private boolean done(Action action, Live live) {
        if (action == Action.ROLL || action == Action.UPDATE) {
            return !live.failed() && !world.record(live.id()).attempts().partial();
        }
        return action.creates() || (action == Action.ADOPT && world.owns(live));
    }

    private static Stream<List<RequestedChange>> grouped(
            Stream<RequestedChange> requests, Function<RequestedChange, ?> key) {
        return requests.collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList())).values().stream();
    }
}
