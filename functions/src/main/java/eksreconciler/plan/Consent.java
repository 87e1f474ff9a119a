package eksreconciler.plan;

import eksreconciler.spec.Approval;
import eksreconciler.spec.Digest;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * What people have agreed to, as digests.
 *
 * @param round the run by a person that last asked. Each round may try once more what failed before it
 * @param asks the steps that a person saw in a plan and that are still to do, once for each time they occur
 * @param granted approvals that are bound to a resource and not yet used
 * @param spent approvals that were used. They outlive the generation, so one left in a spec never works again
 */
public record Consent(String round, List<String> asks, Set<String> granted, List<String> spent) {
    public static final Consent NONE = new Consent("", List.of(), Set.of(), List.of());
    private static final int MOST_SPENT = 5000;

    /** The digest under which this need is granted. Once that is spent, the same need has another. */
    public String grant(Need need) {
        return IntStream.iterate(0, uses -> uses + 1)
                .mapToObj(uses -> Digest.of(need.verb(), need.resource(), need.subject(), uses))
                .filter(digest -> !spent.contains(digest))
                .findFirst()
                .orElseThrow();
    }

    public Approval approval(Need need) {
        return new Approval(need.verb(), need.resource(), grant(need).substring(0, 6));
    }

    public Consent fulfilled(Intent intent) {
        List<String> left = new ArrayList<>(asks);
        intent.asks().forEach(left::remove);
        return new Consent(round, left, granted, spent).spending(intent);
    }

    public Consent spending(Intent intent) {
        String used = intent.approval();
        if (used == null) {
            return this;
        }
        Set<String> left = new TreeSet<>(granted);
        left.remove(used);
        List<String> all = new ArrayList<>(spent.subList(Math.max(0, spent.size() + 1 - MOST_SPENT), spent.size()));
        all.add(used);
        return new Consent(round, asks, left, all);
    }

    public Consent asking(List<String> others) {
        return new Consent(round, others, granted, spent);
    }

    public Consent granting(Set<String> others) {
        return new Consent(round, asks, others, spent);
    }
}
