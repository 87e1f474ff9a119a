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
final class ConsentRules implements Witness.Rules {
    static final String OWNER_TAG = "eks-reconciler:owner";

    /** How things stood when a send was stored, which is the last moment at which it could have been withheld. */
    private record Standing(List<Requests.Accepted> generation, Set<String> done) {}

    private final Timeline timeline;
    private final Knowledge knowledge;
    private final ShownRules shown;
    private final CapacityRules capacity;
    private final Requests requests;
    private final Meddling meddling;
    private final OperationRules operations;
    private final Set<String> seen = new HashSet<>();
    private final Set<String> owned = new HashSet<>();
    private final Set<String> created = new HashSet<>();
    private final Set<String> stillborn = new HashSet<>();
    private final Map<String, Set<String>> keys = new HashMap<>();
    private final Map<String, Standing> standings = new HashMap<>();
    private Set<String> done = Set.of();
    private Reality before = new Reality(List.of());

    ConsentRules(
            Stack stack,
            Witness witness,
            Timeline timeline,
            Requests requests,
            Meddling meddling,
            OperationRules operations) {
        this.timeline = timeline;
        knowledge = new Knowledge(stack, witness, timeline, operations);
        shown = new ShownRules(stack, timeline, knowledge, meddling);
        capacity = new CapacityRules(timeline, knowledge);
        this.requests = requests;
        this.meddling = meddling;
        this.operations = operations;
        witness.tell(this);
        stack.simulator.onMutation(call -> {
            if (call.operation().startsWith("Create")) {
                timeline.latest().things().forEach(thing -> seen.add(thing.arn()));
            }
        });
    }

    boolean owns(Thing thing) {
        return thing.kind().equals("cluster") || owned.contains(thing.arn());
    }

    /** The labels, taints, tags and policies that our calls have named on it. */
    Set<String> keysSet(Thing thing) {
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
    public void committed(Invocation by, List<Witness.Edit> edits) {
        for (Witness.Edit edit : edits) {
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
        Thing thing = (operation.startsWith("Create") ? timeline.latest() : before)
                .find(resource)
                .orElseThrow();
        Write write = new Write(
                token, operation, request, thing, call.time(), operations.planned(token), standing.generation());
        // A successor takes over what others set on the group that it replaces.
        Invariant.ONLY_OURS.require(
                operation.startsWith("Create") || !request.toString().contains(Meddling.THEIR_KEY),
                () -> operation + " names someone else's key: " + request);
        Invariant.RESTRAINED.require(
                !standing.done().contains(Thing.declaredAs(resource))
                        || !risky(operation, request, thing)
                        || (write.rolls() && write.wish().patches())
                        || stillborn.contains(thing.arn()),
                () -> "nobody asked for " + operation + " " + request);
        if (operation.startsWith("Create")) {
            owned.add(thing.arn());
            created.add(thing.arn());
        } else if (!owns(thing) && request.path("tags").has(OWNER_TAG)) {
            requireApproval(standing, thing, "adopt");
            owned.add(thing.arn());
        } else if (!owns(thing)) {
            // EKS takes names, not ARNs, so a namesake made after our last read cannot be told from what we read.
            Invariant.ONLY_OURS.require(
                    meddling.since(resource, write.planned().from()),
                    () -> operation + " changed a stranger's " + resource);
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
        knowledge.add(write);
        remember(thing, request);
        if (operation.startsWith("Create")) {
            disownInherited(standing, thing);
        }
    }

    /** A successor takes over the old group's keys, and those that were not ours there are not ours now. */
    private void disownInherited(Standing standing, Thing made) {
        String name = Thing.declaredAs(made.resource());
        keysSet(made)
                .removeIf(key ->
                        !standing.generation().get(0).wish().fields(name).containsKey(key)
                                && before.named(name).stream()
                                        .anyMatch(old -> old.fields().containsKey(key)
                                                && !keysSet(old).contains(key)));
    }

    private void requireApproval(Standing standing, Thing thing, String... verbs) {
        Invariant.APPROVED.require(
                standing.generation().stream()
                        .filter(accepted -> accepted.arns().contains(thing.arn()) || created.contains(thing.arn()))
                        .anyMatch(accepted -> Stream.of(verbs)
                                .anyMatch(verb -> accepted.approves(verb, Thing.declaredAs(thing.resource())))),
                () -> "nobody approved the " + verbs[0] + " of " + thing.arn());
    }

    private void remember(Thing thing, JsonNode request) {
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

    private static boolean risky(String operation, JsonNode request, Thing thing) {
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
