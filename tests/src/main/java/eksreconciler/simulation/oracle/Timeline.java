package eksreconciler.simulation.oracle;

import eksreconciler.runner.Stack;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Every state that the cluster has truly been in. It says what a read could have shown, and so what can be excused. */
public final class Timeline {
    private record Moment(Instant since, ClusterSnapshot snapshot) {}

    private final Stack stack;
    private final Duration lag;
    private final boolean earlyValues;
    private final List<Moment> moments = new ArrayList<>();
    private final Set<Instant> alarms = new HashSet<>();

    /** With {@code earlyValues}, reads show an update's new values while it still runs. */
    public Timeline(Stack stack, Duration lag, boolean earlyValues) {
        this.stack = stack;
        this.lag = lag;
        this.earlyValues = earlyValues;
        stack.simulator.onMutation(call -> update());
        update();
    }

    /** To be called after a change that EKS does not announce, such as an autoscaler's. */
    public void update() {
        Instant now = stack.scheduler.instant();
        ClusterSnapshot snapshot = ClusterSnapshot.of(stack.simulator);
        if (moments.isEmpty() || !snapshot.equals(latest())) {
            moments.add(new Moment(now, snapshot));
        }
        stack.simulator
                .nextChange()
                .filter(alarms::add)
                .ifPresent(due -> stack.scheduler.after(Duration.between(now, due), this::update));
    }

    ClusterSnapshot latest() {
        return moments.get(moments.size() - 1).snapshot();
    }

    /** Whether it went from being created straight to being deleted. */
    boolean neverCameUp(ResourceSnapshot thing) {
        return moments.stream()
                .flatMap(moment -> moment.snapshot().find(thing.resource()).stream())
                .filter(state -> state.arn().equals(thing.arn()))
                .allMatch(state -> state.status().matches("CREAT.*|DELET.*"));
    }

    /** The earliest moment that these reads could have shown. */
    Instant horizon(ReadInterval reads) {
        return reads.from().minus(lag);
    }

    /** The states that these reads could have shown, oldest first. */
    List<ClusterSnapshot> readable(ReadInterval reads) {
        return IntStream.range(0, moments.size())
                .filter(i -> !moments.get(i).since().isAfter(reads.to())
                        && (i + 1 == moments.size()
                                || !moments.get(i + 1).since().isBefore(horizon(reads))))
                .mapToObj(i -> moments.get(i).snapshot())
                .toList();
    }

    /** The same for one resource, which is empty while it does not exist. */
    List<Optional<ResourceSnapshot>> readable(ReadInterval reads, String resource) {
        return readable(reads).stream()
                .map(snapshot -> snapshot.find(resource))
                .distinct()
                .toList();
    }

    /** The same, and the end of a delete that was running, or of an update if EKS shows that early. */
    List<Optional<ResourceSnapshot>> shown(ReadInterval reads, String resource) {
        List<Optional<ResourceSnapshot>> states = readable(reads, resource);
        if (states.stream()
                .flatMap(Optional::stream)
                .anyMatch(thing -> thing.status().equals("DELETING"))) {
            return Stream.concat(states.stream(), Stream.of(Optional.<ResourceSnapshot>empty()))
                    .toList();
        }
        if (!earlyValues || !updating(states.get(states.size() - 1))) {
            return states;
        }
        Stream<Optional<ResourceSnapshot>> outcome = moments.stream()
                .filter(moment -> moment.since().isAfter(reads.to()))
                .map(moment -> moment.snapshot().find(resource))
                .filter(state -> !updating(state))
                .limit(1);
        return Stream.concat(states.stream(), outcome).toList();
    }

    static boolean updating(Optional<ResourceSnapshot> state) {
        return state.filter(thing -> thing.status().equals("UPDATING")).isPresent();
    }
}
