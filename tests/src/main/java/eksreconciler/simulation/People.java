package eksreconciler.simulation;

import eksreconciler.runner.Execution;
import eksreconciler.runner.Stack;
import eksreconciler.simulation.oracle.DesiredState;
import eksreconciler.simulation.oracle.Oracle;
import eksreconciler.simulation.oracle.Requests;
import eksreconciler.simulation.oracle.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Those who start, stop and redrive executions. */
final class People {
    private final Stack stack;
    private final SeededRandom dice;
    private final Trace trace;
    private final Oracle oracle;
    private final Edits edits;
    private final Responder responder;
    private DesiredState shown = new DesiredState(new TreeMap<>());

    People(Stack stack, SeededRandom dice, Trace trace, Oracle oracle, Edits edits, Responder responder) {
        this.stack = stack;
        this.dice = dice;
        this.trace = trace;
        this.oracle = oracle;
        this.edits = edits;
        this.responder = responder;
    }

    /** Forgets an approval now and then, so some requests are rejected and some replacements wait. */
    void applyAnEdit() {
        DesiredState desired = edits.next();
        responder.hearsOf(desired);
        apply(desired, withForce(approvals(desired, 0.85)), dice.chance(0.07));
    }

    void applyARiskyEdit(boolean rolls) {
        DesiredState desired = edits.nextRisky(rolls);
        responder.hearsOf(desired);
        apply(desired, withForce(approvals(desired, 0.97)), false);
    }

    /** It is as if a spec with nothing in it came with every release approved. */
    void forget() {
        Execution execution = stack.start(Map.of("cluster", DesiredState.NAME, "action", "forget"));
        DesiredState nothing = new DesiredState(new TreeMap<>(Map.of(DesiredState.CLUSTER, new TreeMap<>())));
        List<String> releases = Stream.concat(Edits.RESOURCES.stream(), Stream.of(Edits.ADMIN))
                .map(resource -> "release:" + resource)
                .toList();
        oracle.requests.made(execution.name(), new Requests.Asked(Optional.of(nothing), releases, false));
        trace.note(() -> execution.name() + " asks to forget");
    }

    void reconcile() {
        List<String> approvals = withForce(approvals(edits.current(), 0.5));
        start(
                Map.of("cluster", DesiredState.NAME, "approve", approvals),
                new Requests.Asked(Optional.empty(), approvals, false));
    }

    Execution act(String action) {
        Execution execution = stack.start(Map.of("cluster", DesiredState.NAME, "action", action));
        oracle.halts.asked(action, execution);
        trace.note(() -> execution.name() + " asks to " + action);
        return execution;
    }

    void stopOrRedrive() {
        List<Execution> all = stack.workflow.all();
        Execution execution = all.get(all.size() - 1 - dice.below(Math.min(2, all.size())));
        if (execution.running()) {
            trace.note(() -> execution.name() + " is stopped");
            oracle.halts.stopping(execution);
            execution.stop();
        }
        if (dice.chance(0.5)) {
            stack.scheduler.after(dice.upTo(60), () -> {
                trace.note(() -> execution.name() + " is redriven");
                execution.redrive();
            });
        }
    }

    /** It has no window to wait for. */
    DesiredState lastDesired() {
        edits.dropWindow();
        return dice.chance(0.2) ? edits.next() : edits.current();
    }

    Execution apply(DesiredState desired, List<String> approvals, boolean dryRun) {
        return start(
                Map.of("spec", desired.spec(), "approve", approvals, "dryRun", dryRun),
                new Requests.Asked(Optional.of(desired), approvals, dryRun));
    }

    /** Each approval that the spec could need, with this probability. */
    List<String> approvals(DesiredState desired, double probability) {
        List<String> approvals = new ArrayList<>();
        for (String resource : resources()) {
            List<String> verbs = !desired.resources().containsKey(resource)
                    ? List.of(dice.chance(0.7) ? "delete" : "release")
                    : DesiredState.kind(resource).equals("nodegroup")
                            ? List.of("adopt", "replace", "retire", "shrink")
                            : List.of("adopt", "replace");
            verbs.stream()
                    .filter(verb -> dice.chance(probability))
                    .forEach(verb -> approvals.add(verb + ":" + resource));
        }
        if ("API".equals(desired.fields(DesiredState.CLUSTER).get("authenticationMode")) && dice.chance(probability)) {
            approvals.add("disable-aws-auth:" + DesiredState.CLUSTER);
        }
        return approvals;
    }

    private List<String> withForce(List<String> approvals) {
        Edits.GROUPS.stream().filter(any -> dice.chance(0.2)).forEach(group -> approvals.add("force:" + group));
        return approvals;
    }

    private List<String> resources() {
        return edits.current().resources().containsKey(Edits.ADMIN)
                ? Stream.concat(Edits.RESOURCES.stream(), Stream.of(Edits.ADMIN))
                        .toList()
                : Edits.RESOURCES;
    }

    private Execution start(Map<String, Object> input, Requests.Asked asked) {
        Execution execution = stack.start(input);
        oracle.requests.made(execution.name(), asked);
        trace.note(() -> execution.name()
                + asked.desired()
                        .map(desired -> (asked.dryRun() ? " previews " : " applies ") + desired.since(shown))
                        .orElse(" reconciles")
                + (asked.approvals().isEmpty()
                        ? ""
                        : "\n           approving " + String.join(", ", asked.approvals())));
        shown = asked.desired().orElse(shown);
        return execution;
    }
}
