package eksreconciler.simulation;

import eksreconciler.plan.live.Catalog;
import eksreconciler.run.Settings;
import eksreconciler.run.port.Eks;
import eksreconciler.runner.Functions;
import eksreconciler.runner.Stack;
import eksreconciler.simulation.oracle.Trace;
import eksreconciler.simulator.Disturbance;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Injects the platform's faults into the functions' calls, EKS's API and the delivery of events. */
final class Chaos {
    /** With {@link Functions#IN_FLIGHT}, this must fit between the Apply function's time-out and a send's deadline. */
    static final Duration LONGEST_READ_LAG = Duration.ofSeconds(4);

    private static final int MOST_NESTED = 3;
    private static final int MOST_INTERRUPTIONS = 3;

    private final Stack stack;
    private final SeededRandom dice;
    private final Set<Hazard> hazards;
    private final Trace trace;
    private final double rate;
    private final Consumer<Functions.Site> interloper;
    private Instant outageEnds = Instant.MIN;
    private boolean over;
    private int nested;
    private int interruptions;

    /** {@code interloper} makes someone else act just before a write. */
    Chaos(Stack stack, SeededRandom dice, Set<Hazard> hazards, Trace trace, Consumer<Functions.Site> interloper) {
        this.interloper = interloper;
        this.stack = stack;
        this.dice = dice;
        this.hazards = hazards;
        this.trace = trace;
        rate = dice.pick(List.of(0.03, 0.1, 0.2));
    }

    void start() {
        stack.functions.layer(this::around);
        if (hazards.contains(Hazard.THROTTLING)) {
            List.of(Disturbance.THROTTLED, Disturbance.SERVER_ERROR, Disturbance.SERVER_ERROR_AFTER_LANDING)
                    .forEach(disturbance -> stack.simulator.disturbAtRandom(disturbance, 0.005));
        }
        if (hazards.contains(Hazard.STALE_READS)) {
            stack.simulator.setReadLag(LONGEST_READ_LAG);
        }
        if (hazards.contains(Hazard.EVENTS)) {
            stack.routeEvents(event -> {
                for (int copies = over ? 0 : dice.below(3); copies > 0; copies--) {
                    stack.scheduler.after(dice.upTo(40), () -> stack.queue.send(event));
                }
            });
        }
        if (hazards.contains(Hazard.HAND_OVERS)) {
            Settings usual = stack.settings();
            stack.configure(new Settings(
                    usual.installation(), usual.retry(), 20 + dice.below(100), usual.sweep(), usual.applyRole()));
        }
    }

    void outage() {
        outageEnds = stack.scheduler.instant().plusSeconds(30 + dice.below(300));
        trace.note(() -> "every call from a function fails until " + Trace.time(outageEnds));
    }

    void throttleWrites() {
        stack.simulator.disturb(
                dice.pick(List.of(
                        Disturbance.THROTTLED, Disturbance.UNAVAILABLE, Disturbance.SERVER_ERROR_AFTER_LANDING)),
                dice.pick("Update*", "Create*", "Delete*", "Tag*"),
                1 + dice.below(2));
    }

    void stop() {
        over = true;
    }

    private @Nullable Object around(Functions.Site site, Supplier<@Nullable Object> call) {
        if (over || site.port() == Catalog.class) {
            return call.get();
        }
        if (site.writes()
                && nested < MOST_NESTED
                && interruptions < MOST_INTERRUPTIONS
                && dice.chance(isDelicate(site) ? 0.3 : 0.02)) {
            interleave(site);
        }
        if (stack.scheduler.instant().isBefore(outageEnds)) {
            return Fault.LOST_REQUEST.strike(stack, site, call, Duration.ZERO);
        }
        // Reads outnumber writes by far, and most races are about writes.
        double weight = !site.writes() ? 0.05 : site.port() == Eks.class ? 2 : 1;
        if (nested == MOST_NESTED || !dice.chance(rate * weight)) {
            return call.get();
        }
        nested++;
        try {
            if (dice.chance(0.4)) {
                return hazards.contains(Hazard.STALLS) ? stall(site, call) : call.get();
            }
            Fault fault = dice.pick(List.of(Fault.values()));
            if (!hazards.contains(Hazard.CRASHES) || !fault.suits(site)) {
                return call.get();
            }
            trace.note(() -> site.invocation() + ": " + fault + " at " + site);
            return fault.strike(stack, site, call, dice.upTo(35));
        } finally {
            nested--;
        }
    }

    /** The moments at which the lease changes hands or a call goes out are too brief for chance timing to hit. */
    private static boolean isDelicate(Functions.Site site) {
        return site.port() == Eks.class
                || Set.of("Report", "HandOver").contains(site.invocation().task());
    }

    private void interleave(Functions.Site site) {
        trace.note(() -> site.invocation() + ": is held up before " + site);
        interruptions++;
        nested++;
        interloper.accept(site);
        stack.scheduler.runFor(Duration.ofSeconds(1));
        nested--;
    }

    private @Nullable Object stall(Functions.Site site, Supplier<@Nullable Object> call) {
        Duration time = dice.upTo(45);
        int when = dice.below(3);
        trace.note(() -> site.invocation() + ": "
                + List.of("stalls before ", "stalls after ", "is invoked again after ")
                        .get(when) + site + ", " + Trace.seconds(time));
        if (when == 0) {
            stack.scheduler.runFor(time);
        }
        Object answer = call.get();
        if (when == 1) {
            stack.scheduler.runFor(time);
        } else if (when == 2) {
            stack.scheduler.after(time, () -> stack.functions.invoke(site.function(), site.payload()));
        }
        return answer;
    }
}
