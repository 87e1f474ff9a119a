package eksreconciler.crash;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.run.state.Ledger;
import eksreconciler.runner.Execution;
import eksreconciler.runner.Functions;
import eksreconciler.runner.Stack;
import eksreconciler.simulation.oracle.ClusterSnapshot;
import eksreconciler.simulation.oracle.Violation;
import eksreconciler.simulator.eks.Truth;
import eksreconciler.simulator.wire.SdkJson;
import eksreconciler.spec.Json;
import eksreconciler.spec.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where a scenario leaves things, without the ids and tokens that differ from run to run.
 *
 *
 * @param records the history of the calls that landed, the open operations, what is owned and whether the lease is held
 *
 * @param notified each kind of notification once, as a crash may repeat one
 *
 * @param failure what stopped the story, if anything did
 */
record EndState(
        List<String> truth,
        List<String> writes,
        List<String> records,
        List<String> outcomes,
        Set<String> notified,
        Optional<Throwable> failure) {
    private static final Pattern RANDOM =
            Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\\ba-[0-9a-z]{17}\\b|-[0-9a-f]{6}\\b");

    static EndState of(Stack stack, Set<String> landed, Optional<Throwable> failure) {
        Truth truth = stack.simulator.truth();
        return new EndState(
                plain(truth.clusters().stream()
                        .flatMap(cluster -> ClusterSnapshot.of(truth, cluster.name()).things().stream())
                        .map(thing -> thing.resource() + " " + thing.status() + " " + thing.fields())),
                plain(stack.simulator.writes().stream()
                        .filter(call -> call.caller().equals(Functions.Name.APPLY.caller()))
                        .map(call -> call.operation() + " " + SdkJson.write(call.request()))),
                plain(Ledger.fleet(stack.table).stream().flatMap(cluster -> records(stack, cluster, landed))),
                stack.workflow.all().stream()
                        .filter(execution -> execution.name().startsWith("person-"))
                        .map(stack.workflow::latest)
                        // A pause holds even if the status that it answers with could not be read.
                        .map(last -> last.result()
                                .filter(any -> !asksToPause(last))
                                .map(result -> result.outcome().name())
                                .orElse(last.status().name()))
                        .toList(),
                stack.notifications.stream()
                        .map(Stack.Notification::event)
                        .collect(Collectors.toCollection(TreeSet::new)),
                failure);
    }

    boolean sameAs(EndState other) {
        return truth.equals(other.truth)
                && writes.equals(other.writes)
                && records.equals(other.records)
                && outcomes.equals(other.outcomes)
                && notified.equals(other.notified)
                && failure.map(EndState::place).equals(other.failure.map(EndState::place));
    }

    /** A TagResource that changes nothing cannot be told from one that has landed, so a crash may spare it. */
    boolean sameOrWithFewerWrites(EndState other) {
        return less(writes, other.writes).isEmpty()
                && less(other.writes, writes).stream().allMatch(write -> write.startsWith("TagResource"))
                && less(records, other.records).isEmpty()
                && less(other.records, records).stream().allMatch(line -> line.matches("history (tag|adopt) .*"))
                && less(other.records, records).size()
                        <= less(other.writes, writes).size()
                && new EndState(truth, other.writes, other.records, outcomes, notified, failure).sameAs(other);
    }

    boolean violated() {
        return failure.filter(Violation.class::isInstance).isPresent();
    }

    /** What this has more (+) and less (-) than the other, for a person to read. */
    String apartFrom(EndState other) {
        return Stream.of(
                        less(lines(), other.lines()).stream().map("+ "::concat),
                        less(other.lines(), lines()).stream().map("- "::concat),
                        failure.stream().map(EndState::describe))
                .flatMap(lines -> lines)
                .collect(Collectors.joining("\n    ", "\n    ", "\n"));
    }

    private List<String> lines() {
        return Stream.of(truth, writes, records, List.of("outcomes " + outcomes, "notified " + notified))
                .flatMap(List::stream)
                .toList();
    }

    /** Read as plain JSON, so that a scenario may leave items that the engine refuses. */
    private static Stream<String> records(Stack stack, String cluster, Set<String> landed) {
        return stack.table.range(cluster, " ", "\uffff").stream().flatMap(item -> {
            JsonNode body = Json.read(item.body(), JsonNode.class);
            if (item.key().startsWith("history#")) {
                return Stream.of("history " + body.path("action").asText() + " "
                                + body.path("resource").asText() + " "
                                + body.at("/problems/0/code").asText("done"))
                        .filter(any -> landed.stream().anyMatch(item.key()::endsWith));
            }
            return Stream.of("holder", "operation", "arn")
                    .filter(body::has)
                    .filter(member -> !member.equals("arn") || !item.key().contains("#cluster/"))
                    .map(member -> item.key() + " has " + member);
        });
    }

    private static boolean asksToPause(Execution execution) {
        return Json.read(execution.input(), JsonNode.class)
                .path("action")
                .asText()
                .equals("pause");
    }

    private static String describe(Throwable failure) {
        return Text.cut(failure.toString().replaceAll("\\s+", " "), 400) + place(failure);
    }

    private static String place(Throwable failure) {
        return Stream.of(failure.getStackTrace())
                .filter(frame -> frame.getClassName().endsWith("Test"))
                .findFirst()
                .map(frame -> " at " + frame)
                .orElse("");
    }

    private static List<String> less(List<String> lines, List<String> others) {
        List<String> left = new ArrayList<>(lines);
        others.forEach(left::remove);
        return left;
    }

    private static List<String> plain(Stream<String> lines) {
        return lines.map(line -> RANDOM.matcher(line).replaceAll("*")).sorted().toList();
    }
}
