package eksreconciler.run.report;

import eksreconciler.plan.Plan;
import eksreconciler.plan.World;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.LastRun;
import eksreconciler.run.state.Lease;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Internal;
import java.util.List;
import java.util.Optional;

/** Decides the outcome of a run, a status, a preview or a pause. An early exit, such as a rejection, names its own. */
@Internal
public final class Outcomes {
    private Outcomes() {}

    /** Of a run that has nothing more to start or to wait for. */
    static Outcome ofRun(Plan plan) {
        if (plan.failed()) {
            return Outcome.FAILED;
        }
        if (plan.parked() || plan.active()) {
            return Outcome.WAITING;
        }
        return plan.decisions().isEmpty() && plan.stuckBehind().isEmpty() ? Outcome.CONVERGED : Outcome.DRIFTED;
    }

    /** Drift that a run has yet to repair is drift, and not work that someone is waiting for. */
    static Outcome ofStatus(World world, Plan plan) {
        boolean onlyDrift = !plan.failed()
                && !plan.parked()
                && plan.moving().isEmpty()
                && !plan.decisions().isEmpty()
                && plan.decisions().stream().allMatch(decision -> StepViews.drift(decision, world));
        return onlyDrift ? Outcome.DRIFTED : ofRun(plan);
    }

    static Outcome ofPreview(List<Finding> findings) {
        return findings.stream().anyMatch(Finding::blocks) ? Outcome.REJECTED : Outcome.PLANNED;
    }

    /** The pause is stored by now, so nothing that is wrong with the cluster may read as the pause having failed. */
    static Outcome ofPause(Result status) {
        return status.outcome() == Outcome.CONVERGED ? Outcome.CONVERGED : Outcome.WAITING;
    }

    /** Going by the table alone. The last run's result holds only until another run begins. */
    public static Result lastKnown(Optional<Lease> lease, Optional<LastRun> last) {
        if (lease.filter(Lease::stopped).isPresent()) {
            return Result.of(Outcome.WAITING, null, "A person stopped the last execution.", List.of());
        }
        if (lease.filter(Lease::crashed).isPresent()) {
            return Result.of(Outcome.FAILED, null, "An execution crashed, and none has finished since.", List.of());
        }
        return last.filter(any -> lease.map(Lease::holder).isEmpty())
                .map(LastRun::result)
                .orElseGet(() -> Result.of(Outcome.WAITING, null, "A run is open.", List.of()));
    }
}
