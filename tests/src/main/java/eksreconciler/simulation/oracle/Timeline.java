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
    private record Moment(Instant since, Reality reality) {}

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
        Reality reality = Reality.of(stack.simulator);
        if (moments.isEmpty() || !reality.equals(latest())) {
            moments.add(new Moment(now, reality));
        }
        stack.simulator
                .nextChange()
                .filter(alarms::add)
                .ifPresent(due -> stack.scheduler.after(Duration.between(now, due), this::update));
    }

    Reality latest() {
        return moments.get(moments.size() - 1).reality();
    }

    /** Whether it went from being created straight to being deleted. */
    boolean neverCameUp(Thing thing) {
        return moments.stream()
                .flatMap(moment -> moment.reality().find(thing.resource()).stream())
                .filter(state -> state.arn().equals(thing.arn()))
                .allMatch(state -> state.status().matches("CREAT.*|DELET.*"));
    }

    /** The earliest moment that these reads could have shown. */
    Instant horizon(Span reads) {
        return reads.from().minus(lag);
    }

    /** The states that these reads could have shown, oldest first. */
    List<Reality> readable(Span reads) {
        return IntStream.range(0, moments.size())
                .filter(i -> !moments.get(i).since().isAfter(reads.to())
                        && (i + 1 == moments.size()
                                || !moments.get(i + 1).since().isBefore(horizon(reads))))
                .mapToObj(i -> moments.get(i).reality())
                .toList();
    }

    /** The same for one resource, which is empty while it does not exist. */
    List<Optional<Thing>> readable(Span reads, String resource) {
        return readable(reads).stream()
                .map(reality -> reality.find(resource))
                .distinct()
                .toList();
    }

    /** The same, and the end of a delete that was running, or of an update if EKS shows that early. */
    List<Optional<Thing>> shown(Span reads, String resource) {
        List<Optional<Thing>> states = readable(reads, resource);
        if (states.stream()
                .flatMap(Optional::stream)
                .anyMatch(thing -> thing.status().equals("DELETING"))) {
            return Stream.concat(states.stream(), Stream.of(Optional.<Thing>empty()))
                    .toList();
        }
        if (!earlyValues || !updating(states.get(states.size() - 1))) {
            return states;
        }
        Stream<Optional<Thing>> outcome = moments.stream()
                .filter(moment -> moment.since().isAfter(reads.to()))
                .map(moment -> moment.reality().find(resource))
                .filter(state -> !updating(state))
                .limit(1);
        return Stream.concat(states.stream(), outcome).toList();
    }

    static boolean updating(Optional<Thing> state) {
        return state.filter(thing -> thing.status().equals("UPDATING")).isPresent();
    }
}
