package eksreconciler.plan;

import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Spec;
import java.util.List;
import java.util.Optional;

/**
 * The mode that the planner works in: previewing a person's request, or carrying on a run.
 *
 *
 * @param request present while a person's request is previewed. Applying it requests every step that the preview shows
 *
 * @param halt why nothing may start
 */
public record Stance(Run run, Optional<Request> request, Optional<Finding> halt) {
    /** The approvals that a person offers, and the spec that theirs replaces. */
    public record Request(List<Approval> offered, Spec previous) {}

    /** One force approval covers one step, even if the plan has several that could use it. */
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
