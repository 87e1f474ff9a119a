package eksreconciler.simulation;

import eksreconciler.plan.Action;
import eksreconciler.plan.Intent;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.runner.Execution;
import eksreconciler.runner.Functions;
import eksreconciler.runner.MemoryQueue;
import eksreconciler.runner.Stack;
import eksreconciler.simulation.oracle.ClusterSnapshot;
import eksreconciler.simulation.oracle.DesiredState;
import eksreconciler.simulation.oracle.Invariant;
import eksreconciler.simulation.oracle.Oracle;
import eksreconciler.simulation.oracle.OutsideActivity;
import eksreconciler.simulation.oracle.Timeline;
import eksreconciler.simulation.oracle.Trace;
import eksreconciler.simulation.oracle.Violation;
import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Quirk;
import eksreconciler.simulator.Simulator;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;

/** One seed: a period of edits and faults, and then a quiet one in which everything must converge. */
public final class Simulation {
    private static final Duration LONGEST_CALM = Duration.ofHours(1);

    /** {@code violation} is empty if every invariant held. */
    public record Report(long seed, Optional<Violation> violation, List<String> trace, int writes) {}

    private final long seed;
    private final Stack stack;
    private final SeededRandom dice;
    private final Set<Hazard> hazards;
    private final Set<Hazard> struck = EnumSet.noneOf(Hazard.class);
    private final Set<Quirk> quirks;
    private final Trace trace;
    private final Chaos chaos;
    private final Oracle oracle;
    private final People people;
    private final OutsideChanges outsiders;
    private final Timeline timeline;
    private final Edits edits;
    private final Responder responder;

    private Simulation(long seed, boolean traced) {
        this.seed = seed;
        // Random's first outputs are alike for neighbouring seeds.
        SplittableRandom seeds = new SplittableRandom(seed);
        stack = new Stack(seeds.nextLong());
        dice = new SeededRandom(new Random(seeds.nextLong()));
        hazards = Hazard.randomSubset(dice.random());
        quirks = Quirk.randomSubset(dice.random());
        trace = new Trace(stack, traced);
        arrange(stack.simulator);
        chaos = new Chaos(stack, dice, hazards, trace, this::interleave);
        chaos.start();
        timeline = new Timeline(
                stack,
                hazards.contains(Hazard.STALE_READS) ? Chaos.LONGEST_READ_LAG : Duration.ZERO,
                quirks.contains(Quirk.NEW_VALUES_SHOW_DURING_UPDATE));
        oracle = new Oracle(stack, timeline, trace);
        edits = new Edits(dice);
        outsiders = new OutsideChanges(stack.simulator, dice, trace, oracle.outsideActivity, timeline);
        responder = new Responder(stack.simulator, dice, outsiders);
        people = new People(stack, dice, trace, oracle, edits, responder);
    }

    /** A trace costs time and changes nothing else. */
    public static Report run(long seed, boolean traced) {
        return new Simulation(seed, traced).run();
    }

    private Report run() {
        Optional<Violation> violation = Optional.empty();
        try {
            storm();
            if (hazards.contains(Hazard.LONG_WAITS)) {
                new LongWait(stack, dice, edits, people, this::strike).run();
            }
            calm();
            lastApply();
            if (dice.chance(0.05)) {
                remakeTheCluster();
            }
        } catch (Violation e) {
            violation = Optional.of(e);
        } catch (AssertionError e) {
            violation = Optional.of(new Violation(Invariant.LIMITS, String.valueOf(e.getMessage())));
        } catch (RuntimeException e) {
            throw new IllegalStateException("The simulation itself broke on seed " + seed, e);
        }
        return new Report(seed, violation, trace.lines(), oracle.writes());
    }

    private void arrange(Simulator eks) {

        trace.note(() -> "hazards " + hazards);
        trace.note(() -> "EKS's quirks " + quirks);
        eks.setQuirks(quirks);
        for (Activity activity : Activity.values()) {
            eks.setDuration(activity, Duration.ofSeconds(1).plus(dice.upTo(OutsideActivity.LONGEST_ACTIVITY - 1)));
        }
        eks.seedCluster(
                DesiredState.NAME,
                "1.32",
                dice.chance(0.1) ? AuthenticationMode.CONFIG_MAP : AuthenticationMode.API_AND_CONFIG_MAP);
        Edits.ROLES.forEach(eks.account()::addRole);
        for (int versions = 0; versions < 3; versions++) {
            eks.account().addTemplateVersion(Edits.TEMPLATE, null, "m6i.large");
        }
    }

    /** Everything is scheduled first, so that it also happens while a task stands still. */
    private void storm() {
        Duration length = Duration.ZERO;
        if (hazards.contains(Hazard.WINDOWS)) {
            // The faults start at 09:00, so the window opens or closes while they go on.
            edits.keepToWindow(dice.pick("08:01", "08:03", "09:01"));
        }
        for (int applies = hazards.contains(Hazard.LONG_WAITS) ? 1 + dice.below(2) : 2 + dice.below(3);
                applies > 0;
                applies--) {
            stack.scheduler.after(length, people::applyAnEdit);

            for (Hazard hazard : hazards) {
                for (int times = dice.below(
                                hazard == Hazard.CONSOLE_EDITS || hazard == Hazard.RESPONDERS || hazard == Hazard.SWEEPS
                                        ? 3
                                        : 2);
                        times > 0;
                        times--) {
                    stack.scheduler.after(
                            length.plus(dice.upTo(hazard == Hazard.TWO_PEOPLE ? 3 : 50))
                                    .plusMillis(1),
                            () -> strike(hazard));
                }
            }
            length = length.plusSeconds(1).plus(dice.upTo(120));
        }
        stack.scheduler.runFor(length.plusSeconds(60));
    }

    private void interleave(Functions.Site site) {
        if (hazards.contains(Hazard.CONSOLE_EDITS)
                && site.arguments().get(0) instanceof Intent intent
                && intent.call().creates()) {
            struck.add(Hazard.CONSOLE_EDITS);
            outsiders.createWithSameName(intent.request());
        } else {
            List<Hazard> sudden = hazards.stream().filter(Hazard::sudden).toList();
            strike(sudden.isEmpty() ? Hazard.SWEEPS : dice.pick(sudden));
        }
    }

    private void strike(Hazard hazard) {
        struck.add(hazard);
        switch (hazard) {
            case TWO_PEOPLE -> {
                if (dice.chance(0.7)) {
                    people.applyAnEdit();
                } else {
                    people.reconcile();
                }
            }
            case OUTAGES -> chaos.outage();
            case THROTTLING -> chaos.throttleWrites();
            case SWEEPS -> stack.queue.send(Stack.SCHEDULED_EVENT);
            case STOPS -> people.stopOrRedrive();
            case PAUSES -> {
                people.act("pause");
                stack.scheduler.after(dice.upTo(60), () -> people.act("resume"));
            }
            case AUTOSCALER -> outsiders.autoscale();
            case CONSOLE_EDITS -> outsiders.consoleEdit();
            case FOREIGN_UPDATES -> outsiders.foreignUpdate();
            case FAILING_OPERATIONS -> outsiders.failSomething();
            case RESPONDERS -> responder.act();
            case WINDOWS -> outsiders.publishRelease();
            case FORGETTING -> people.forget();
            default -> {}
        }
    }

    /** With no person's help, one sweep must settle all that the faults left open. */
    private void calm() {
        trace.note(() -> "the faults stop");
        chaos.stop();
        stack.simulator.clearFaults();
        stack.scheduler.runFor(MemoryQueue.VISIBILITY.plusMinutes(1));
        rest();
        Instant now = stack.scheduler.instant();
        oracle.desired().ifPresent(desired -> stack.scheduler.runFor(Duration.between(now, desired.opening(now))));
        sweep();
        oracle.atRest(Collections.disjoint(
                struck,
                EnumSet.of(Hazard.AUTOSCALER, Hazard.CONSOLE_EDITS, Hazard.RESPONDERS, Hazard.FAILING_OPERATIONS)));
    }

    /** Whatever came before, an apply with every approval does what its preview says, and another does nothing. */
    private void lastApply() {
        stack.simulator.setReadLag(Duration.ZERO);
        if (hazards.contains(Hazard.PAUSES) || hazards.contains(Hazard.LONG_WAITS)) {
            finish(people.act("resume"));
        }
        DesiredState desired = people.lastDesired();
        // An old, unowned group or add-on would rightly hold an upgrade back.
        ClusterSnapshot.of(stack.simulator).things().stream()
                .filter(thing ->
                        thing.kind().equals("nodegroup") || thing.kind().equals("addon"))
                .filter(thing -> !oracle.owns(thing)
                        && (!desired.resources().containsKey(thing.resource())
                                || thing.status().endsWith("FAILED")))
                .forEach(thing -> OutsideChanges.delete(stack.simulator.setup(), thing));
        timeline.update();
        // As the plan's finding says to do once the cause of a failing insight is gone.
        stack.simulator.setup().startInsightsRefresh(request -> request.clusterName(DesiredState.NAME));
        // One that is released would hold an upgrade back too.
        List<String> approvals = people.approvals(desired, 1).stream()
                .map(approval -> approval.replaceFirst("release:(nodegroup|addon)", "delete:$1"))
                .toList();
        Result first = finish(people.apply(desired, approvals, true));
        boolean adoptsAFailedRoll =
                first.findings().stream().anyMatch(finding -> finding.code().equals("LAST_ROLL_FAILED"));
        if (adoptsAFailedRoll) {
            // Adopting such a group does not roll it, and the plan says to ask once more.
            finish(people.apply(desired, approvals, false));
        }
        Result preview = adoptsAFailedRoll ? finish(people.apply(desired, approvals, true)) : first;
        int before = oracle.writes();
        Result result = finish(people.apply(desired, approvals, false));
        if (result.text().contains("cannot be downgraded")) {
            // Whether EKS allows that is a quirk, which no preview can know.
            oracle.atRest(false);
            return;
        }
        Invariant.SETTLES.require(
                result.outcome() == Outcome.CONVERGED, () -> "the last apply ended: " + result.text());
        // So is whether it repairs a failed add-on in place.
        boolean refusedRepair = quirks.contains(Quirk.FAILED_ADDON_CREATE_REFUSES_UPDATE)
                && preview.steps().stream().anyMatch(step -> step.action() == Action.REPAIR);
        Invariant.AS_PREVIEWED.require(
                refusedRepair
                        || (steps(preview).equals(steps(result))
                                && oracle.writes() - before == preview.steps().size()),
                () -> "previewed " + steps(preview) + ", but took " + steps(result) + " in "
                        + (oracle.writes() - before) + " writes");
        if (!preview.steps().isEmpty()) {
            int settled = oracle.writes();
            Result again = finish(people.apply(desired, List.of(), false));
            Invariant.SETTLES.require(
                    again.outcome() == Outcome.CONVERGED && oracle.writes() == settled,
                    () -> "one more run: " + again.text());
        }
        oracle.atRest(true);
    }

    private void remakeTheCluster() {
        trace.note(() -> "someone deletes the cluster and makes another of its name");
        stack.simulator.recreateCluster(DesiredState.NAME);
        int before = oracle.writes();
        sweep();
        Invariant.RESTRAINED.require(oracle.writes() == before, () -> "the sweep wrote to a cluster that is new");
    }

    private void sweep() {
        stack.queue.send(Stack.SCHEDULED_EVENT);
        stack.scheduler.runFor(Duration.ofSeconds(1));
        rest();
    }

    private Result finish(Execution execution) {
        rest();
        return stack.await(execution);
    }

    private void rest() {
        Invariant.SETTLES.require(
                stack.scheduler.runUntil(
                        () -> stack.workflow.all().stream().noneMatch(Execution::running), LONGEST_CALM),
                () -> "an execution still runs an hour after the faults stopped");
    }

    private static List<String> steps(Result result) {
        return result.steps().stream()
                .map(step -> step.action() + " " + step.resource())
                .sorted()
                .toList();
    }
}
