package eksreconciler.simulation.oracle;

import eksreconciler.simulation.oracle.Requests.Accepted;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** No delete or shrink leaves less capacity than its plan said. Each group counts at the best that a read could show. */
final class CapacityRules {
    private final Timeline timeline;
    private final ObservedHistory observed;

    CapacityRules(Timeline timeline, ObservedHistory observed) {
        this.timeline = timeline;
        this.observed = observed;
    }

    void check(Write write) {
        List<ResourceSnapshot> states = timeline.readable(write.planned(), write.resource()).stream()
                .flatMap(Optional::stream)
                .toList();
        // A group that failed to be made, or is half deleted, has no capacity to lose.
        if (states.isEmpty() || states.stream().anyMatch(group -> group.status().endsWith("FAILED"))) {
            return;
        }
        if (write.operation().equals("UpdateNodegroupConfig")) {
            shrink(write, states.stream().mapToInt(write::removes).min().orElseThrow());
        } else if (write.operation().equals("DeleteNodegroup")) {
            if (write.desired().resources().containsKey(write.declaredAs())) {
                retire(
                        write,
                        states.stream()
                                .mapToInt(group -> group.number("desiredSize"))
                                .min()
                                .orElseThrow());
            } else {
                delete(write);
            }
        }
    }

    private void shrink(Write write, int removed) {
        Invariant.CAPACITY.require(
                removed == 0
                        || write.requests().stream()
                                .filter(request -> request.approves("shrink", write.declaredAs()))
                                .anyMatch(request -> removed <= Math.ceil(1.25 * shownRemoved(request, write))),
                () -> "the " + write + " removes " + removed + " nodes, and plans showed "
                        + write.requests().stream()
                                .map(request -> shownRemoved(request, write))
                                .toList());
    }

    private int shownRemoved(Accepted request, Write write) {
        Stream<String> read = timeline.shown(request.previewed(), write.resource()).stream()
                .flatMap(Optional::stream)
                .map(group -> group.value("desiredSize"));
        Stream<String> underWay =
                observed.writesSince(request, write.resource()).flatMap(ours -> ours.sets("desiredSize").stream());
        int most = Integer.parseInt(request.desired().fields(write.declaredAs()).getOrDefault("maxSize", "0"));
        return Stream.concat(read, underWay)
                .mapToInt(nodes -> Integer.parseInt(nodes) - most)
                .reduce(0, Math::max);
    }

    private void retire(Write write, int nodes) {
        Invariant.CAPACITY.require(
                asDeclared(write.planned(), write.desired(), write.declaredAs())
                        .filter(group -> !group.resource().equals(write.resource()) && working(group))
                        .anyMatch(group -> group.number("desiredSize") >= Math.min(nodes, group.number("maxSize"))),
                () -> "the " + write + " ends " + nodes + " nodes, and no healthy successor has room for them");
    }

    private void delete(Write write) {
        Invariant.CAPACITY.require(
                write.requests().stream()
                        .anyMatch(request -> request.desired().resources().keySet().stream()
                                .filter(name -> DesiredState.kind(name).equals("nodegroup")
                                        && asDeclared(request.previewed(), request.desired(), name)
                                                .findAny()
                                                .isEmpty())
                                .allMatch(name -> asDeclared(write.planned(), request.desired(), name)
                                        .anyMatch(CapacityRules::working))),
                () -> "the " + write + " goes ahead though a group that its plan creates is missing or unhealthy");
    }

    /** The groups of this name that need no replacement, in each state that these reads could have shown. */
    private Stream<ResourceSnapshot> asDeclared(ReadInterval reads, DesiredState desired, String name) {
        return timeline.readable(reads).stream()
                .flatMap(snapshot -> snapshot.named(name).stream())
                .filter(group ->
                        group.value("capacityType").equals(desired.fields(name).get("capacityType")));
    }

    /** An update keeps a group's nodes, and a read may not show it yet. */
    private static boolean working(ResourceSnapshot group) {
        return group.status().matches("ACTIVE|UPDATING") && group.number("desiredSize") > 0;
    }
}
