package eksreconciler.simulation;

import eksreconciler.runner.Stack;
import eksreconciler.simulation.oracle.DesiredState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** A request waits while others act on the very thing that it is to change. Of the hours, only a few sweeps are run. */
record LongWait(Stack stack, SeededRandom dice, Edits edits, People people, Consumer<Hazard> strike) {
    private enum Reason {
        WINDOW,
        PAUSE,
        RETRY
    }

    void run() {
        Reason reason = dice.pick(List.of(Reason.WINDOW, Reason.WINDOW, Reason.PAUSE, Reason.RETRY));
        if (dice.chance(0.6)) {
            strike.accept(Hazard.AUTOSCALER);
        }
        switch (reason) {
            case WINDOW -> edits.keepToWindow("22:00");
            case PAUSE -> people.act("pause");
            case RETRY -> stack.simulator.blockRolls(DesiredState.NAME, "*");
        }
        stack.scheduler.runFor(Duration.ofSeconds(10));
        people.applyARiskyEdit(reason == Reason.RETRY);
        stack.scheduler.runFor(Duration.ofMinutes(5));
        for (int acts = 1 + dice.below(3); acts > 0; acts--) {
            othersAct();
            if (dice.chance(0.6)) {
                sweep();
            }
        }
        switch (reason) {
            case WINDOW -> awaitWindow();
            case PAUSE -> people.act("resume");
            case RETRY -> {
                stack.simulator.unblockRolls(DesiredState.NAME, "*");
                stack.scheduler.runFor(Duration.ofHours(1));
            }
        }
        sweep();
        for (int acts = dice.below(3); acts > 0; acts--) {
            stack.scheduler.runFor(Duration.ofDays(dice.below(20)));
            othersAct();
            awaitWindow();
            sweep();
        }
    }

    private void othersAct() {
        for (Hazard hazard : List.of(Hazard.RESPONDERS, Hazard.AUTOSCALER, Hazard.WINDOWS)) {
            if (dice.chance(0.65)) {
                strike.accept(hazard);
            }
        }
        stack.scheduler.runFor(Duration.ofSeconds(60).minus(dice.upTo(60)));
    }

    private void awaitWindow() {
        Instant now = stack.scheduler.instant();
        stack.scheduler.runFor(Duration.between(now, edits.current().opening(now)));
    }

    private void sweep() {
        strike.accept(Hazard.SWEEPS);
        stack.scheduler.runFor(Duration.ofMinutes(5));
    }
}
