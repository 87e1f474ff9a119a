package eksreconciler.crash;

import eksreconciler.runner.Functions;
import eksreconciler.runner.Invocation;
import eksreconciler.runner.MemoryQueue;
import eksreconciler.runner.Stack;
import eksreconciler.simulation.Fault;
import eksreconciler.simulation.oracle.LeaseRules;
import eksreconciler.simulation.oracle.OperationRules;
import eksreconciler.simulation.oracle.OutsideActivity;
import eksreconciler.simulation.oracle.Trace;
import eksreconciler.simulation.oracle.WriteRecorder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One scenario, run without faults and then again with one fault at one call. */
final class Crashes {
    private static final Duration LATENESS = Duration.ofSeconds(20);
    /** What recovery can cost: a task's retry, a killed task's late call, a send's deadline, or a message's redelivery. */
    private static final List<Duration> RECOVERY_TIMES = Stream.concat(
                    Stream.of(2, 3, 20, 42, 45, 48).map(Duration::ofSeconds), Stream.of(MemoryQueue.VISIBILITY))
            .toList();

    enum Verdict {
        /** The scenario's own assertions hold, and it ends as the clean run does. */
        SAME,
        /** It ends as the clean run does, though something differs on the way, such as a count of notifications. */
        SAME_END,
        /** It ends as it does when the same task is merely late and nothing fails, so the scenario depends on timing. */
        AS_IF_LATE,

        WRONG
    }

    record Judgement(Verdict verdict, String detail) {}

    record Point(int index, Functions.Site site, Fault fault) {
        @Override
        public String toString() {
            return fault + " at call " + index + ", " + site + " in " + site.invocation();
        }
    }

    private final ScenarioMethod method;
    private final List<Functions.Site> sites = new ArrayList<>();
    private final Map<List<?>, EndState> lateEndings = new ConcurrentHashMap<>();
    private final EndState clean;
    private List<Invocation> staged = List.of();

    Crashes(ScenarioMethod method) {
        this.method = method;
        clean = method.play(false, scenario -> {
            staged = scenario.staged;
            scenario.stack.functions.layer((site, call) -> {
                sites.add(site);
                return call.get();
            });
            watch(scenario.stack);
        });
        if (clean.failure().isPresent()) {
            throw new AssertionError(
                    method + " fails with no fault at all", clean.failure().get());
        }
    }

    /** Every fault at every call, less those that cannot differ from another. An invocation that only repeats an earlier one's reads, as an idle poll does, is left out. A read has no effect, so a kill beside it is the kill at the nearest write, its lost reply is its lost request, and a duplicate invocation after it is the one before the next call. */
    List<Point> points() {
        Map<Integer, List<Integer>> byInvocation = IntStream.range(0, sites.size())
                .boxed()
                .collect(Collectors.groupingBy(
                        index -> sites.get(index).invocation().number(), TreeMap::new, Collectors.toList()));
        Set<List<String>> idle = new HashSet<>();
        List<Point> points = new ArrayList<>();
        for (List<Integer> indexes : byInvocation.values()) {
            List<Functions.Site> calls = indexes.stream().map(sites::get).toList();
            if (calls.stream().anyMatch(Functions.Site::writes)
                    || idle.add(calls.stream()
                            .map(site -> site.invocation().task() + site + site.arguments())
                            .toList())) {
                points.add(new Point(indexes.get(0), calls.get(0), Fault.KILLED_BEFORE));
                indexes.forEach(index -> faults(sites.get(index))
                        .forEach(fault -> points.add(new Point(index, sites.get(index), fault))));
            }
        }
        points.removeIf(point -> staged.contains(point.site().invocation()));
        return points;
    }

    Judgement judge(Point point) {
        EndState strict = crashed(point, false);
        if (strict.sameAs(clean)) {
            return new Judgement(Verdict.SAME, "");
        }
        EndState whole = strict.failure().isEmpty() || strict.violated() ? strict : crashed(point, true);
        if (whole.sameOrWithFewerWrites(clean)) {
            return new Judgement(Verdict.SAME_END, point + ": " + strict.apartFrom(clean));
        }
        boolean late = !whole.violated() && lateEndings(point).anyMatch(whole::sameAs);
        return new Judgement(late ? Verdict.AS_IF_LATE : Verdict.WRONG, point + ": " + whole.apartFrom(clean));
    }

    private EndState crashed(Point point, boolean toTheEnd) {
        return method.play(toTheEnd, scenario -> {
            int[] calls = {0};
            scenario.stack.functions.layer((site, call) -> calls[0]++ == point.index()
                    ? point.fault().strike(scenario.stack, site, call, LATENESS)
                    : call.get());
            watch(scenario.stack);
        });
    }

    private Stream<EndState> lateEndings(Point point) {
        int late = point.site().invocation().number();
        return RECOVERY_TIMES.stream()
                .filter(time ->
                        point.site().function() == Functions.Name.TRIGGER || !time.equals(MemoryQueue.VISIBILITY))
                .flatMap(time ->
                        Stream.of(new Functions.Delay(time, Duration.ZERO), new Functions.Delay(Duration.ZERO, time)))
                .map(delay -> lateEndings.computeIfAbsent(
                        List.of(late, delay),
                        any -> method.play(
                                true,
                                scenario -> scenario.stack.functions.delay(
                                        number -> number == late ? delay : Functions.Delay.NONE))));
    }

    /** The invariants that need no spec hold in every run, whatever its timing. */
    private static void watch(Stack stack) {
        WriteRecorder recorder = new WriteRecorder(stack);
        Trace silent = new Trace(stack, false);
        OutsideActivity outsideActivity = new OutsideActivity(stack.scheduler);
        LeaseRules unusedLease = new LeaseRules(stack, recorder, silent);
        OperationRules unusedOperations = new OperationRules(stack, recorder, outsideActivity, silent, false);
    }

    private static Stream<Fault> faults(Functions.Site site) {
        Stream<Fault> faults = site.writes()
                ? Stream.of(Fault.values())
                : Stream.of(Fault.LOST_REQUEST, Fault.DUPLICATE_BEFORE, Fault.QUERY_TORN_BY_DUPLICATE);
        return faults.filter(fault -> fault.suits(site));
    }
}
