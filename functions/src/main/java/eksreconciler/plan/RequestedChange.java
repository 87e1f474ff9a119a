package eksreconciler.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.Internal;
import eksreconciler.spec.Json;
import eksreconciler.spec.ResourceId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One change that a person saw in a plan and asked for, from the state that the plan showed. It is stored until
 * {@link RequestReview} sees that it is done or no longer applies.
 *
 * @param resource as the spec names it
 * @param target as EKS names it
 * @param arn null until the resource exists
 * @param field null if the step is about the whole resource, as a delete is
 * @param nodes how many nodes the plan said that it replaces or removes
 * @param dependsOn see {@link Step#dependsOn}
 * @param approval the {@link Consent#grant} that its step takes, whether or not that was given
 */
@Internal
public record RequestedChange(
        ResourceId resource,
        ResourceId target,
        @Nullable String arn,
        Action action,
        @Nullable String field,
        @Nullable String from,
        @Nullable String to,
        @Nullable Integer nodes,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<ResourceId> dependsOn,
        @Nullable String approval,
        String by,
        Instant at) {

    /** In {@code by}, for a release that the policy asked for. */
    public static final String AUTO_PATCH = "policy.autoPatch";
    /** In {@code from}, for a value that EKS picks during an earlier step of the same plan. */
    static final String CHOSEN_BY_EKS = "(chosen by EKS)";

    public RequestedChange {
        dependsOn = Json.listOrEmpty(dependsOn);
    }

    /** What a person asks for by accepting a plan that has this step. */
    static List<RequestedChange> of(Step step, World world) {
        // Repairing a failed create may mean making the resource again, under another ARN.
        boolean made = step.action().creates()
                || world.assumed().stream()
                        .anyMatch(earlier -> earlier.action() == Action.REPAIR
                                && earlier.target().equals(step.target()));
        String arn = world.live()
                .find(step.target())
                .map(Live::arn)
                .filter(found -> !made && !found.equals(Forecast.NEW_ARN))
                .orElse(null);
        Run run = world.stance().run();
        return new RequestedChange(
                        step.id(),
                        step.target(),
                        arn,
                        step.action(),
                        null,
                        null,
                        null,
                        step.nodes().map(Step.Nodes::count).orElse(null),
                        step.dependsOn(),
                        step.need().map(world.consent()::grant).orElse(null),
                        run.by(),
                        run.startedAt())
                .forEach(step.changes());
    }

    /** What an operation that is under way was asked to do. */
    static List<RequestedChange> of(ResourceRecord record, Operation open) {
        Intent intent = open.intent();
        Run run = open.origin().run();
        return new RequestedChange(
                        record.declaredAs(),
                        record.id(),
                        intent.arn(),
                        intent.action(),
                        null,
                        null,
                        null,
                        null,
                        List.of(),
                        intent.approval(),
                        run.by(),
                        run.startedAt())
                .forEach(intent.changes());
    }

    /** Whether the requests for one field, taken in order, lead from one value to the other. */
    static boolean leadFromTo(List<RequestedChange> requests, @Nullable String from, @Nullable String to) {
        return after(requests, from).stream().anyMatch(request -> Objects.equals(request.to, to));
    }

    /** Of the requests for one field, those that are still ahead when it has this value. */
    static List<RequestedChange> after(List<RequestedChange> requests, @Nullable String value) {
        List<RequestedChange> ahead = new ArrayList<>();
        for (RequestedChange request : requests) {
            if (request.startsAt(value) || ahead.stream().anyMatch(earlier -> request.startsAt(earlier.to))) {
                ahead.add(request);
            }
        }
        return ahead;
    }

    boolean doneAt(@Nullable String value) {
        return addsNodes() ? number(value) >= number(to) : Objects.equals(to, value);
    }

    boolean isFor(Change change) {
        return change.field().equals(field);
    }

    /** Whether it asks for this action on the whole resource. Creating, replacing and repairing count as one. */
    boolean isFor(Action other) {
        return field == null && (action == other || (action.creates() && other.creates()));
    }

    public RequestedChange withValues(@Nullable String otherFrom, @Nullable String otherTo) {
        return new RequestedChange(
                resource, target, arn, action, field, otherFrom, otherTo, nodes, dependsOn, approval, by, at);
    }

    RequestedChange withArn(String other) {
        return new RequestedChange(
                resource, target, other, action, field, from, to, nodes, dependsOn, approval, by, at);
    }

    RequestedChange forWholeResource(Action other) {
        return new RequestedChange(resource, target, arn, other, null, null, null, nodes, dependsOn, approval, by, at);
    }

    boolean startsAnywhere() {
        return CHOSEN_BY_EKS.equals(from);
    }

    private boolean startsAt(@Nullable String value) {
        return Objects.equals(from, value) || startsAnywhere() || addsNodes();
    }

    /** An autoscaler may move the size meanwhile, and adding nodes is safe from any size. */
    private boolean addsNodes() {
        return Field.DESIRED_SIZE.equals(field) && !startsAnywhere() && number(to) > number(from);
    }

    /** A create lists its risky fields too, in case EKS makes the resource first and they have to be set on that. */
    private List<RequestedChange> forEach(List<Change> changes) {
        boolean whole = !action.changesFields() || changes.isEmpty();
        List<RequestedChange> requests = new ArrayList<>(whole ? List.of(this) : List.of());
        for (Change change : changes) {
            boolean unknown = Field.NEWEST_RELEASE.equals(change.from())
                    || (arn == null && change.from() == null && !Field.shared(change.field()));
            RequestedChange request = new RequestedChange(
                    resource,
                    target,
                    arn,
                    action,
                    change.field(),
                    unknown ? CHOSEN_BY_EKS : change.from(),
                    change.to(),
                    change.risk() == Risk.DISRUPTIVE ? nodes : null,
                    dependsOn,
                    approval,
                    by,
                    at);
            // When a lowered maxSize takes desiredSize down with it, the request for maxSize covers both.
            if (change.risk() != Risk.NONE || (!whole && (!change.autoscaled() || request.addsNodes()))) {
                requests.add(request);
            }
        }
        return requests;
    }

    private static int number(@Nullable String size) {
        return size == null ? 0 : Integer.parseInt(size);
    }
}
