package eksreconciler.kind.access;

import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Kind;
import eksreconciler.plan.Need;
import eksreconciler.plan.Ownership;
import eksreconciler.plan.Proposals;
import eksreconciler.plan.Risk;
import eksreconciler.plan.RoleCheck;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Admins;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.AccessEntrySpec;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.AssociateAccessPolicyRequest;
import software.amazon.awssdk.services.eks.model.CreateAccessEntryRequest;
import software.amazon.awssdk.services.eks.model.DeleteAccessEntryRequest;
import software.amazon.awssdk.services.eks.model.DisassociateAccessPolicyRequest;
import software.amazon.awssdk.services.eks.model.UpdateAccessEntryRequest;

/** Access entries and their policies. Only a person's request changes who may do what. */
public final class AccessEntryKind implements Kind {
    private static final int DEFAULT_QUOTA = 3000;

    @Override
    public void propose(World world, Proposals out) {
        String mode = world.spec().authenticationMode();
        if (!world.live().hasAccessEntries() && (mode == null || mode.equals("CONFIG_MAP"))) {
            if (!world.spec().accessEntries().isEmpty()) {
                out.add(Finding.error(
                        "ACCESS_ENTRIES_DISABLED",
                        world.spec().accessEntries().get(0).id(),
                        "The cluster's authentication mode is CONFIG_MAP, which has no access entries.",
                        "Set authenticationMode to API_AND_CONFIG_MAP or API."));
            }
            return;
        }
        for (AccessEntrySpec entry : world.spec().accessEntries()) {
            Optional<Live> live = world.live().find(entry.id());
            if (live.isEmpty()) {
                out.add(create(world, entry));
            } else if (world.owns(live.get())) {
                update(world, out, entry, live.get());
            } else if (madeForNodes(world, live.get())) {
                out.add(Finding.warning(
                        "ENTRY_MADE_BY_EKS",
                        entry.id(),
                        "EKS made this entry for a node role and looks after it, so it is left alone.",
                        "Remove it from the spec."));
            } else {
                Step adopt = Ownership.adopt(world, live.get());
                out.add(adoptionInMigration(world, entry)
                        .map(need -> adopt.needing(Optional.of(need)))
                        .orElse(adopt));
            }
        }
        Ownership.drop(
                world,
                out,
                ResourceKind.ACCESS,
                live -> DeleteAccessEntryRequest.builder()
                        .clusterName(world.cluster())
                        .principalArn(live.id().name())
                        .build(),
                (live, step) -> step.checking(findings -> {
                    keepAnAdmin(world, live, Fields.NONE, findings);
                    if (usedByNodes(world, live)) {
                        findings.accept(Finding.error(
                                "ENTRY_IN_USE",
                                live.id(),
                                "A node group's nodes join the cluster through this entry.",
                                "Release it instead, or delete the node group first."));
                    }
                }));
    }

    private static Fields settings(AccessEntrySpec entry) {
        return Fields.builder()
                .put(Field.USERNAME, entry.username())
                .list(Field.GROUPS, entry.kubernetesGroups())
                .build();
    }

    private static @Nullable Map<String, String> policies(AccessEntrySpec entry) {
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

    private static Step create(World world, AccessEntrySpec entry) {
        CreateAccessEntryRequest request = CreateAccessEntryRequest.builder()
                .clusterName(world.cluster())
                .principalArn(entry.principalArn())
                .type(entry.type())
                .username(entry.username())
                .kubernetesGroups(entry.kubernetesGroups())
                .tags(Ownership.tags(world, entry.tags()))
                .build();
        List<Change> changes = new ArrayList<>(Change.all(Change.toward(settings(entry), Fields.NONE), Risk.GUARDED));
        changes.addAll(Change.toward(
                Fields.builder()
                        .put(Field.TYPE, entry.type())
                        .family(Field.TAGS, entry.tags())
                        .build(),
                Fields.NONE));
        boolean migrating = world.assumed().stream().anyMatch(step -> step.action() == Action.AUTHENTICATE);
        Optional<Need> adoption = adoptionInMigration(world, entry)
                .filter(need -> migrating
                        || world.consent().granted().contains(world.consent().grant(need)));
        return Step.of(entry.id(), entry.id(), Action.CREATE, request, changes)
                .with(Risk.GUARDED)
                .needing(adoption)
                .checking(findings -> {
                    RoleCheck.named(world, entry.id(), "principalArn", entry.principalArn(), findings);
                    if (migrating && adoption.isEmpty()) {
                        findings.accept(
                                Finding.note(
                                        "CREATOR_ENTRY",
                                        world.spec().id(),
                                        "On leaving CONFIG_MAP, EKS makes an entry for whoever created the cluster. We cannot see who that was.",
                                        "If that principal is among accessEntries, approve adopt:access/ITS-ARN now, or the run will stop to ask."));
                    }
                    if (world.live().resources().size() >= DEFAULT_QUOTA
                            && world.live().all(ResourceKind.ACCESS).size() >= DEFAULT_QUOTA) {
                        findings.accept(Finding.warning(
                                "QUOTA",
                                world.spec().id(),
                                "This passes the default quota of " + DEFAULT_QUOTA + " access entries.",
                                "Check the account's quota in Service Quotas."));
                    }
                });
    }

    /** The entry that EKS makes for the cluster's creator has no ARN yet when the plan is approved. */
    private static Optional<Need> adoptionInMigration(World world, AccessEntrySpec entry) {
        Need need = new Need(
                Approval.Verb.ADOPT,
                entry.id(),
                "made on migrating " + Need.identity(world.live().cluster()),
                "EKS may make this entry itself.");
        boolean unbound = world.live().find(entry.id()).isEmpty() && world.approved(need);
        return unbound || world.consent().granted().contains(world.consent().grant(need))
                ? Optional.of(need)
                : Optional.empty();
    }

    private static void update(World world, Proposals out, AccessEntrySpec entry, Live live) {
        ResourceId id = entry.id();
        if (entry.type() != null && !entry.type().equals(live.fields().get(Field.TYPE))) {
            out.add(Finding.error(
                            "IMMUTABLE_FIELD",
                            id,
                            "EKS cannot change an entry's type from "
                                    + live.fields().get(Field.TYPE) + " to " + entry.type() + ".",
                            "Take the entry out of the spec and approve its delete, then add it again.")
                    .at(Field.TYPE));
        }
        Ownership.retag(world, out, live, entry.tags());
        List<Change> changes = Change.all(Change.toward(settings(entry), live.fields()), Risk.GUARDED);
        if (!changes.isEmpty()) {
            // The call replaces both settings, so the one that is not changing is sent as it is.
            Fields after = Change.apply(changes, live.fields());
            UpdateAccessEntryRequest request = UpdateAccessEntryRequest.builder()
                    .clusterName(world.cluster())
                    .principalArn(id.name())
                    .username(after.get(Field.USERNAME))
                    .kubernetesGroups(after.list(Field.GROUPS))
                    .build();
            out.add(Step.of(id, id, Action.UPDATE, request, changes));
        }
        for (Change change : Change.all(out.diffShared(live, Field.POLICIES, policies(entry)), Risk.GUARDED)) {
            out.add(policyStep(world, entry, change).checking(findings -> {
                Fields wanted =
                        Fields.builder().family(Field.POLICIES, policies(entry)).build();
                if (!Admins.includes(wanted)) {
                    keepAnAdmin(world, live, Change.apply(List.of(change), live.fields()), findings);
                }
            }));
        }
    }

    private static Step policyStep(World world, AccessEntrySpec entry, Change change) {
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

    private static void keepAnAdmin(World world, Live entry, Fields after, Consumer<Finding> findings) {
        if (Admins.includes(entry)
                && !Admins.includes(after)
                && world.live().all(ResourceKind.ACCESS).stream()
                        .noneMatch(other -> !other.equals(entry) && staysAdmin(world, other))) {
            findings.accept(Finding.error(
                    "LAST_ADMIN",
                    entry.id(),
                    "This would leave the cluster without an admin entry.",
                    "Give another entry AmazonEKSClusterAdminPolicy with the scope cluster; it is granted first."));
        }
    }

    /** Two admins who are removed side by side must not vouch for each other. */
    private static boolean staysAdmin(World world, Live entry) {
        if (!Admins.includes(entry) || !world.owns(entry)) {
            return Admins.includes(entry);
        }
        return world.spec().accessEntries().stream()
                .filter(declared -> declared.id().equals(entry.id()))
                .anyMatch(declared -> {
                    Map<String, String> policies = policies(declared);
                    Fields wanted =
                            Fields.builder().family(Field.POLICIES, policies).build();
                    return policies == null
                            || Admins.includes(Change.apply(
                                    Change.within(
                                            Field.POLICIES,
                                            wanted,
                                            entry.fields(),
                                            world.record(entry.id()).keys()::contains),
                                    entry.fields()));
                });
    }

    private static boolean madeForNodes(World world, Live entry) {
        return usedByNodes(world, entry) || entry.fields().text(Field.TYPE).equals("FARGATE_LINUX");
    }

    private static boolean usedByNodes(World world, Live entry) {
        return world.live().all(ResourceKind.NODEGROUP).stream()
                .anyMatch(group ->
                        group.fields().text(Field.NODE_ROLE).equals(entry.id().name()));
    }
}
