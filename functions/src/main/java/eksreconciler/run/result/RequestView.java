package eksreconciler.run.result;

import eksreconciler.plan.Action;
import eksreconciler.plan.Consent;
import eksreconciler.plan.RequestedChange;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A pending request, as a status shows it.
 *
 * @param physicalName present if EKS knows the resource by another name
 * @param arn absent if the resource does not exist yet
 * @param field absent if the request is for the whole resource
 * @param nodes how many nodes the plan said that it replaces or removes
 * @param forced whether it overrides disruption budgets or failing insights
 */
@Internal
public record RequestView(
        ResourceId resource,
        @Nullable String physicalName,
        @Nullable String arn,
        Action action,
        @Nullable String field,
        @Nullable String from,
        @Nullable String to,
        @Nullable Integer nodes,
        boolean forced,
        String by,
        Instant at) {

    public static RequestView of(RequestedChange request, Consent consent) {
        return new RequestView(
                request.resource(),
                StepView.physical(request.resource(), request.target().name()),
                request.arn(),
                request.action(),
                request.field(),
                request.from(),
                request.to(),
                request.nodes(),
                (request.action() == Action.ROLL || request.action() == Action.UPGRADE)
                        && request.approval() != null
                        && consent.granted().contains(request.approval()),
                request.by(),
                request.at());
    }
}
