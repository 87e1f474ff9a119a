package eksreconciler.run.calls;

import eksreconciler.plan.Action;
import eksreconciler.plan.Attempts;
import eksreconciler.plan.Call;
import eksreconciler.plan.Change;
import eksreconciler.plan.Intent;
import eksreconciler.plan.Operation;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Problem;
import eksreconciler.run.calls.Diagnosis.Remedy;
import eksreconciler.spec.Text;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Classifies EKS's errors: whether to wait, retry or stop for a person, and what that person should do. */
final class EksErrors {

    private static final Set<String> TRANSIENT = Set.of(
            "IamThrottling",
            "IamNodeRoleNotFound",
            "AutoScalingGroupRateLimitExceeded",
            "InternalFailure",
            "ClusterUnreachable");
    private static final Pattern NO_OP = Pattern.compile(
            "(?i)no changes? (needed|found|detected)|already at the desired|mode update from (\\w+) to \\2\\b");
    private static final Pattern CLUSTER_BUSY =
            Pattern.compile("(?i)cluster .*(not in active|currently has (an )?update)");
    private static final Pattern BAD_STATE = Pattern.compile("(?i)_FAILED|\\bstat(e|us)\\b");
    /** Errors that pass by themselves: a role that is too new, a cluster in mid-upgrade, or an autoscaler that moved after our read. */
    private static final Pattern RACE = Pattern.compile(
            "(?i)does not exist|invalid principal|principalArn is invalid|should be equal to Cluster|greater than (desired|max)");

    private EksErrors() {}

    static Diagnosis ofRefusal(Intent intent, Operation.Refusal refusal, Optional<Live> live) {
        Problem problem = refusal.problem();
        String message = problem.message();
        List<Problem> problems = List.of(problem);
        boolean removal = intent.call().deletes()
                || intent.call() == Call.DisassociateAccessPolicy
                || intent.call() == Call.UntagResource;
        Optional<String> missingRight = Fixes.missingRight(message);
        if (missingRight.isPresent()) {
            return new Diagnosis(Remedy.PERSON, problems, missingRight.get());
        }
        // EKS has been seen to report a missing cluster as a bad request too.
        boolean notFound = refusal.status() == 404 || message.contains("No cluster found");
        if (NO_OP.matcher(message).find() || (notFound && removal)) {
            return new Diagnosis(Remedy.CONFIRM, problems, "");
        }
        if (refusal.status() == 429
                || problem.code().contains("Throttl")
                || CLUSTER_BUSY.matcher(message).find()) {
            return new Diagnosis(Remedy.WAIT, problems, "Wait until EKS is less busy.");
        }
        if (refusal.status() == 403) {
            return new Diagnosis(
                    Remedy.PERSON,
                    problems,
                    "Check the stack's AllowedClusters and PassableRoleArns, and any service control policy.");
        }
        if (intent.action() == Action.REPAIR
                && (refusal.status() == 409 || BAD_STATE.matcher(message).find())
                && live.filter(Live::failed).isPresent()) {
            return new Diagnosis(
                    Remedy.WAIT,
                    List.of(new Problem(Attempts.Deferral.NOT_REPAIRABLE, message, List.of())),
                    "Delete the add-on with preserve.");
        }
        // A failed or degraded resource can stay "not active" for ever, so a conflict on one is not waited out.
        if (refusal.status() == 409
                && (intent.call().creates()
                        || live.filter(found -> found.failed() || found.is(Live.DEGRADED))
                                .isEmpty())) {
            return new Diagnosis(
                    Remedy.WAIT, problems, Fixes.ofRefusal(problem).orElse("Wait until the other update has ended."));
        }
        boolean retryable =
                refusal.status() == 409 || notFound || RACE.matcher(message).find();
        return new Diagnosis(
                retryable ? Remedy.RETRY : Remedy.PERSON,
                problems,
                Fixes.ofRefusal(problem)
                        .orElse(
                                notFound
                                        ? "Find out who deletes what EKS's message names."
                                        : "Change the spec or the resource as EKS's message says."));
    }

    /** For a call that EKS accepted and that then failed. */
    static Diagnosis ofFailure(Intent intent, List<Problem> reported) {
        List<Problem> problems = reported.isEmpty()
                ? List.of(new Problem("Unknown", "EKS gave no reason.", List.of()))
                : reported.stream().limit(10).toList();
        String fix = Fixes.ofFailure(problems);
        if (intent.action() == Action.ROLL || intent.call().deletes()) {
            return new Diagnosis(
                    intent.action() == Action.CLEAN_UP ? Remedy.PERSON : Remedy.RETRY_SLOWLY, problems, fix);
        }
        return new Diagnosis(
                problems.stream().allMatch(problem -> TRANSIENT.contains(problem.code()))
                        ? Remedy.RETRY
                        : Remedy.PERSON,
                problems,
                fix);
    }

    static Diagnosis didNotTake(Intent intent, Optional<Live> live) {
        List<String> missing = intent.changes().stream()
                .filter(change -> !change.autoscaled()
                        && live.map(Live::fields).filter(change::showsIn).isEmpty())
                .map(Change::toString)
                .toList();
        String message = "EKS reported success, but two minutes later it still shows "
                + (missing.isEmpty()
                        ? "the status " + live.map(Live::status).orElse("(none)")
                        : "no sign of " + Text.some(missing, 5))
                + ".";
        return new Diagnosis(
                Remedy.RETRY_SLOWLY,
                List.of(new Problem("DidNotTake", message, List.of())),
                "Check whether another tool undoes it. If EKS cannot make this change in place, make it by hand or re-create the resource.");
    }

    static Diagnosis unanswered(int sends) {
        return new Diagnosis(
                Remedy.RETRY_SLOWLY,
                List.of(new Problem(
                        "NoAnswer", "The call was tried " + sends + " times and never reached EKS.", List.of())),
                "Read the Apply function's log.");
    }

    static Diagnosis vanished() {
        return new Diagnosis(
                Remedy.RETRY,
                List.of(new Problem(
                        "Vanished", "The resource or its update disappeared from EKS meanwhile.", List.of())),
                "Find out who deletes it.");
    }
}
