package eksreconciler.kind.access;

import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Proposals;
import eksreconciler.plan.Risk;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Admins;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.AccessEntrySpec;
import eksreconciler.spec.Json;
import eksreconciler.spec.ResourceId;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.AssociateAccessPolicyRequest;
import software.amazon.awssdk.services.eks.model.DisassociateAccessPolicyRequest;

/** An entry's policy associations, one call each. Grants come before removals. */
final class AccessPolicies {
    private AccessPolicies() {}

    static void propose(World world, Proposals out, AccessEntrySpec entry, Live live) {
        for (Change change : Change.all(out.diffShared(live, Field.POLICIES, scopes(entry)), Risk.GUARDED)) {
            out.add(LastAdmin.guard(
                    world, live, Change.apply(List.of(change), live.fields()), step(world, entry, change)));
        }
    }

    static boolean declaresAdmin(AccessEntrySpec entry) {
        return Admins.includes(declared(entry));
    }

    /** The entry's fields once its policies are as the spec says. */
    static Fields outcome(World world, AccessEntrySpec entry, Live live) {
        return entry.accessPolicies() == null
                ? live.fields()
                : Change.apply(
                        Change.within(
                                Field.POLICIES,
                                declared(entry),
                                live.fields(),
                                world.record(live.id()).keys()::contains),
                        live.fields());
    }

    private static Fields declared(AccessEntrySpec entry) {
        return Fields.builder().family(Field.POLICIES, scopes(entry)).build();
    }

    private static @Nullable Map<String, String> scopes(AccessEntrySpec entry) {
        if (entry.accessPolicies() == null) {
            return null;
        }
        Map<String, String> scopes = new TreeMap<>();
        entry.accessPolicies()
                .forEach(policy -> scopes.put(
                        policy.policyArn(),
                        Field.scope(
                                policy.accessScope().type(),
                                policy.accessScope().namespaces())));
        return scopes;
    }

    private static Step step(World world, AccessEntrySpec entry, Change change) {
        String arn = change.field().substring(Field.POLICIES.length());
        ResourceId id = entry.id();
        return Json.listOrEmpty(entry.accessPolicies()).stream()
                .filter(policy -> policy.policyArn().equals(arn))
                .findFirst()
                .map(policy -> Step.of(
                        id,
                        id,
                        Action.ASSOCIATE,
                        AssociateAccessPolicyRequest.builder()
                                .clusterName(world.cluster())
                                .principalArn(id.name())
                                .policyArn(arn)
                                .accessScope(
                                        scope -> scope.type(policy.accessScope().type())
                                                .namespaces(policy.accessScope().namespaces()))
                                .build(),
                        List.of(change)))
                .orElseGet(() -> Step.of(
                        id,
                        id,
                        Action.DISASSOCIATE,
                        DisassociateAccessPolicyRequest.builder()
                                .clusterName(world.cluster())
                                .principalArn(id.name())
                                .policyArn(arn)
                                .build(),
                        List.of(change)));
    }
}
