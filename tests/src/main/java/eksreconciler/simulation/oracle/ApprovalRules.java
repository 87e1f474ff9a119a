package eksreconciler.simulation.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.run.port.Eks;
import eksreconciler.runner.Functions;
import eksreconciler.runner.Invocation;
import eksreconciler.runner.Stack;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Call;
import eksreconciler.simulator.wire.SdkJson;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What may be touched, deleted, adopted or disrupted. Ownership is worked out from the calls that EKS took. */
final class ApprovalRules implements WriteRecorder.Rules {
    static final String OWNER_TAG = "eks-reconciler:owner";

    /** How things stood when a send was stored, which is the last moment at which it could have been withheld. */
    private record Standing(List<Requests.Accepted> generation, Set<String> done) {}

    private final Timeline timeline;
    private final ObservedHistory observed;
    private final RequestRules shown;
    private final CapacityRules capacity;
    private final Requests requests;
    private final OutsideActivity outsideActivity;
    private final OperationRules operations;
    private final Set<String> seen = new HashSet<>();
    private final Set<String> owned = new HashSet<>();
    private final Set<String> created = new HashSet<>();
    private final Set<String> stillborn = new HashSet<>();
    private final Map<String, Set<String>> keys = new HashMap<>();
    private final Map<String, Standing> standings = new HashMap<>();
    private Set<String> done = Set.of();
    private ClusterSnapshot before = new ClusterSnapshot(List.of());

    ApprovalRules(
            Stack stack,
            WriteRecorder recorder,
            Timeline timeline,
            Requests requests,
            OutsideActivity outsideActivity,
            OperationRules operations) {
        this.timeline = timeline;
        observed = new ObservedHistory(stack, recorder, timeline, operations);
        shown = new RequestRules(stack, timeline, observed, outsideActivity);
        capacity = new CapacityRules(timeline, observed);
        this.requests = requests;
        this.outsideActivity = outsideActivity;
        this.operations = operations;
        recorder.tell(this);
        stack.simulator.onMutation(call -> {
            if (call.operation().startsWith("Create")) {
                timeline.latest().things().forEach(thing -> seen.add(thing.arn()));
            }
        });
    }

    boolean owns(ResourceSnapshot thing) {
        return thing.kind().equals("cluster") || owned.contains(thing.arn());
    }

    /** The labels, taints, tags and policies that our calls have named on it. */
    Set<String> keysSet(ResourceSnapshot thing) {
        return keys.getOrDefault(thing.arn(), Set.of());
    }

    Set<String> arnsSoFar() {
        return seen;
    }

    /** No person is waiting for anything on these resources, so whatever differs on them from now on is drift. */
    void done(Set<String> resources) {
        done = resources;
    }

    @Override
    public void calling(Functions.Site site) {
        if (site.port() == Eks.class && site.writes()) {
            timeline.update();
            before = timeline.latest();
            before.things().stream()
                    .filter(thing -> thing.status().equals("CREATE_FAILED")
                            || (thing.status().equals("DELETE_FAILED") && timeline.neverCameUp(thing)))
                    .forEach(thing -> stillborn.add(thing.arn()));
        }
    }

    @Override
    public void committed(Invocation by, List<WriteRecorder.Edit> edits) {
        for (WriteRecorder.Edit edit : edits) {
            if (edit.sends()) {
                standings.put(edit.after().at("/operation/token").asText(), new Standing(requests.generation(), done));
            }
        }
    }

    @Override
    public void landed(String token, Call call) {
        String resource = operations.resource(token);
        String operation = call.operation();
        JsonNode request = SdkJson.write(call.request());
        Standing standing = Objects.requireNonNull(standings.get(token));
        ResourceSnapshot thing = (operation.startsWith("Create") ? timeline.latest() : before)
                .find(resource)
                .orElseThrow();
        Write write = new Write(
                token, operation, request, thing, call.time(), operations.planned(token), standing.generation());
        // A successor takes over what others set on the group that it replaces.
        Invariant.ONLY_OURS.require(
                operation.startsWith("Create") || !request.toString().contains(OutsideActivity.THEIR_KEY),
                () -> operation + " names someone else's key: " + request);
        Invariant.RESTRAINED.require(
                !standing.done().contains(ResourceSnapshot.declaredAs(resource))
                        || !risky(operation, request, thing)
                        || (write.rolls() && write.desired().patches())
                        || stillborn.contains(thing.arn()),
                () -> "nobody asked for " + operation + " " + request);
        if (operation.startsWith("Create")) {
            owned.add(thing.arn());
            created.add(thing.arn());
        } else if (!owns(thing) && request.path("tags").has(OWNER_TAG)) {
            requireApproval(standing, thing, "adopt");
            owned.add(thing.arn());
        } else if (!owns(thing)) {
            // EKS takes names, not ARNs, so a resource recreated after our last read cannot be told from what we read.
            Invariant.ONLY_OURS.require(
                    outsideActivity.since(resource, write.planned().from()),
                    () -> operation + "  changed the unowned " + resource);
        } else if (request.path("tagKeys").toString().contains(OWNER_TAG)) {
            requireApproval(standing, thing, "release");
            owned.remove(thing.arn());
            keys.remove(thing.arn());
        } else if (operation.startsWith("Delete") && !stillborn.contains(thing.arn())) {
            requireApproval(standing, thing, "delete", "retire");
        } else if (operation.startsWith("Delete") && !created.contains(thing.arn())) {
            requireApproval(standing, thing, "delete", "retire", "replace");
        }
        shown.check(write);
        capacity.check(write);
        observed.add(write);
        // What a call sets on a recreated resource is not known to be ours, even if that is adopted later.
        if (owns(thing)) {
            remember(thing, request);
        }
        if (operation.startsWith("Create")) {
            disownInherited(standing, thing);
        }
    }

    /** A successor or a recreated group takes over the old group's keys, and those that were not ours there are not ours now. */
    private void disownInherited(Standing standing, ResourceSnapshot made) {
        String name = ResourceSnapshot.declaredAs(made.resource());
        keysSet(made)
                .removeIf(key ->
                        !standing.generation().get(0).desired().fields(name).containsKey(key)
                                && (before.named(name).isEmpty()
                                        || before.named(name).stream()
                                                .anyMatch(old -> old.fields().containsKey(key)
                                                        && !keysSet(old).contains(key))));
    }

    private void requireApproval(Standing standing, ResourceSnapshot thing, String... verbs) {
        Invariant.APPROVED.require(
                standing.generation().stream()
                        .filter(accepted -> accepted.arns().contains(thing.arn()) || created.contains(thing.arn()))
                        .anyMatch(accepted -> Stream.of(verbs)
                                .anyMatch(verb ->
                                        accepted.approves(verb, ResourceSnapshot.declaredAs(thing.resource())))),
                () -> "nobody approved the " + verbs[0] + " of " + thing.arn());
    }

    private void remember(ResourceSnapshot thing, JsonNode request) {
        Set<String> ours = keys.computeIfAbsent(thing.arn(), any -> new TreeSet<>());
        request.path("tags").fieldNames().forEachRemaining(key -> ours.add("tags." + key));
        ours.removeIf(key -> key.startsWith("tags.eks-reconciler:"));
        JsonNode labels = request.path("labels");
        (labels.has("addOrUpdateLabels") ? labels.path("addOrUpdateLabels") : labels)
                .fieldNames()
                .forEachRemaining(key -> ours.add("labels." + key));
        request.path("taints")
                .findParents("effect")
                .forEach(taint -> ours.add("taints." + taint.path("key").asText() + ":"
                        + taint.path("effect").asText()));
        if (request.has("accessScope")) {
            ours.add("policies." + Arns.lastSegment(request.path("policyArn").asText()));
        } else if (request.has("policyArn")) {
            // Once we have taken a policy away, whoever associates it again owns it.
            ours.remove("policies." + Arns.lastSegment(request.path("policyArn").asText()));
        }
    }

    private static boolean risky(String operation, JsonNode request, ResourceSnapshot thing) {
        boolean lowers = request.path("scalingConfig")
                .propertyStream()
                .anyMatch(size -> size.getValue().asInt()
                        < Integer.parseInt(thing.fields().getOrDefault(size.getKey(), "0")));
        return operation.matches(
                        "Delete.*|Update.*Version|Associate.*|(Create|Update)(AccessEntry|PodIdentityAssociation)")
                || (operation.equals("UpdateNodegroupConfig")
                        && (lowers
                                || request.at("/taints/addOrUpdateTaints")
                                        .toString()
                                        .contains("NO_EXECUTE")));
    }
}
