package eksreconciler.plan;

import eksreconciler.spec.Approval;
import eksreconciler.spec.Digest;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's pending requests, and the approvals that were given for them.
 *
 *
 * @param round the id of the latest manual run. Each manual run may retry once what failed before it
 *
 * @param asks requests as format 1 stored them; see {@link Format1Requests}
 *
 * @param granted approvals that were given and are not yet used
 *
 * @param spent approvals that were used or whose change is over, and fingerprints in a spec that matched no step. They outlive the generation, so one left in a spec never works again
 *
 * @param requests those still pending, each field's in the order of their steps; null in format 1
 */
public record Consent(
        String round,
        List<String> asks,
        Set<String> granted,
        List<String> spent,
        @Internal @Nullable List<RequestedChange> requests) {

    public static final Consent NONE = new Consent("", List.of(), Set.of(), List.of());
    private static final int MOST_SPENT = 5000;
    private static final int FINGERPRINT = 6;

    public Consent(String round, List<String> asks, Set<String> granted, List<String> spent) {
        this(round, asks, granted, spent, null);
    }

    /** The digest under which this approval is stored. Once a digest is spent, the same approval gets a new one. */
    public String grant(Need need) {
        return IntStream.iterate(0, uses -> uses + 1)
                .mapToObj(uses -> Digest.of(need.verb(), need.resource(), need.subject(), uses))
                .filter(digest -> !spent.contains(digest) && !spent.contains(digest.substring(0, FINGERPRINT)))
                .findFirst()
                .orElseThrow();
    }

    public Approval approval(Need need) {
        return new Approval(need.verb(), need.resource(), grant(need).substring(0, FINGERPRINT));
    }

    @Internal
    public List<RequestedChange> pending() {
        return requests == null ? List.of() : requests;
    }

    /** Those for one resource, by its name in EKS. */
    @Internal
    public List<RequestedChange> pending(ResourceId target) {
        return pending().stream()
                .filter(request -> request.target().equals(target))
                .toList();
    }

    /** The id that this step's failures are counted under. Each release that autoPatch takes gets its own retries. */
    @Internal
    public String round(ResourceId target, Action action) {
        return pending().stream()
                .filter(request -> action == Action.ROLL
                        && request.by().equals(RequestedChange.AUTO_PATCH)
                        && request.target().equals(target))
                .reduce((earlier, later) -> later)
                .map(patch -> round + " " + patch.to())
                .orElse(round);
    }

    public Consent fulfilled(Intent intent) {
        List<String> left = new ArrayList<>(asks);
        intent.asks().forEach(left::remove);
        return asking(left).spending(intent);
    }

    /** After our call on {@code target} has succeeded. */
    @Internal
    public Consent fulfilled(ResourceId target, Intent intent) {
        List<RequestedChange> left = new ArrayList<>(pending());
        left.removeAll(carriedOutBy(target, intent));
        // Our call set an intermediate value that the plan did not predict. That must not void the request.
        for (Change change : intent.changes()) {
            List<RequestedChange> rest = ofField(left, target, change);
            if (!rest.isEmpty()
                    && RequestedChange.after(rest, change.to()).isEmpty()
                    && !RequestedChange.after(rest, change.from()).isEmpty()) {
                left.set(
                        left.indexOf(rest.get(0)),
                        rest.get(0).withValues(change.to(), rest.get(0).to()));
            }
        }
        return fulfilled(intent).withPending(left);
    }

    /** The requests that are done if this call succeeds. */
    @Internal
    public List<RequestedChange> carriedOutBy(ResourceId target, Intent intent) {
        List<RequestedChange> all = pending(target);
        List<RequestedChange> done = new ArrayList<>(
                all.stream().filter(request -> request.isFor(intent.action())).toList());
        for (Change change : intent.changes()) {
            List<RequestedChange> ofField = ofField(all, target, change);
            done.addAll(ofField.subList(
                    0, ofField.stream().map(RequestedChange::to).toList().lastIndexOf(change.to()) + 1));
        }
        return done;
    }

    public Consent spending(Intent intent) {
        return intent.approval() == null ? this : spending(List.of(intent.approval()));
    }

    /** These approvals never work again. */
    @Internal
    public Consent spending(Collection<String> approvals) {
        if (approvals.isEmpty()) {
            return this;
        }
        Set<String> left = new TreeSet<>(granted);
        approvals.forEach(left::remove);
        Set<String> all = new LinkedHashSet<>(spent);
        all.addAll(approvals);
        return new Consent(
                round,
                asks,
                left,
                all.stream().skip(Math.max(0, all.size() - MOST_SPENT)).toList(),
                requests);
    }

    /** With these requests in place of the pending ones. An approval ends with the last request that takes it. */
    @Internal
    public Consent withPending(List<RequestedChange> others) {
        if (others.equals(pending())) {
            return this;
        }
        Set<String> ended = approvals(pending());
        ended.removeAll(approvals(others));
        return new Consent(round, asks, granted, spent, List.copyOf(others)).spending(ended);
    }

    public Consent asking(List<String> others) {
        return new Consent(round, others, granted, spent, requests);
    }

    public Consent granting(Set<String> others) {
        return new Consent(round, asks, others, spent, requests);
    }

    static List<RequestedChange> ofField(List<RequestedChange> requests, ResourceId target, Change change) {
        return requests.stream()
                .filter(request -> request.isFor(change) && request.target().equals(target))
                .toList();
    }

    private static Set<String> approvals(List<RequestedChange> requests) {
        return requests.stream()
                .map(RequestedChange::approval)
                .filter(Objects::nonNull)
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
