package eksreconciler.plan;

import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Spec;
import java.util.List;
import java.util.Optional;

/**
 * Whom the planner works for.
 *
 * @param request present while a person's request is previewed. Whatever that preview shows is thereby asked for
 * @param halt why nothing may start
 */
public record Stance(Run run, Optional<Request> request, Optional<Finding> halt) {
    /** A person's approvals, not yet bound, and the spec that theirs replaces. */
    public record Request(List<Approval> offered, Spec previous) {}

    /** A force is good for one attempt, however many the plan holds. */
    Stance after(Step step) {
        Optional<Request> left = request.map(asked -> new Request(
                asked.offered().stream()
                        .filter(offer -> offer.verb() != Approval.Verb.FORCE
                                || step.need()
                                        .filter(need -> need.verb() == offer.verb()
                                                && need.resource().equals(offer.resource()))
                                        .isEmpty())
                        .toList(),
                asked.previous()));
        return new Stance(run, left, halt);
    }
}
