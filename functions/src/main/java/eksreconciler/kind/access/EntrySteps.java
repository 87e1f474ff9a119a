package eksreconciler.kind.access;

import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Ownership;
import eksreconciler.plan.Proposals;
import eksreconciler.plan.Risk;
import eksreconciler.plan.RoleCheck;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.AccessEntrySpec;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.CreateAccessEntryRequest;
import software.amazon.awssdk.services.eks.model.UpdateAccessEntryRequest;

/** The calls that create and update one access entry. */
final class EntrySteps {
    private static final int DEFAULT_QUOTA = 3000;

    private EntrySteps() {}

    static Step create(World world, AccessEntrySpec entry) {
        CreateAccessEntryRequest request = CreateAccessEntryRequest.builder()
                .clusterName(world.cluster())
                .principalArn(entry.principalArn())
                .type(entry.type())
                .username(entry.username())
                .kubernetesGroups(forNodes(entry.type()) ? null : entry.kubernetesGroups())
                .tags(Ownership.tags(world, entry.tags()))
                .build();
        List<Change> changes =
                new ArrayList<>(Change.all(Change.toward(settings(entry, entry.type()), Fields.NONE), Risk.GUARDED));
        changes.addAll(Change.toward(
                Fields.builder()
                        .put(Field.TYPE, entry.type())
                        .family(Field.TAGS, entry.tags())
                        .build(),
                Fields.NONE));
        return Step.of(entry.id(), entry.id(), Action.CREATE, request, changes)
                .implying(Fields.builder().put(Field.TYPE, "STANDARD").build())
                .with(Risk.GUARDED)
                .checking(
                        findings -> RoleCheck.named(world, entry.id(), "principalArn", entry.principalArn(), findings))
                .checking(findings -> {
                    if ("EC2_LINUX".equals(entry.type()) || "EC2_WINDOWS".equals(entry.type())) {
                        RoleCheck.passable(world, entry.id(), "principalArn", entry.principalArn(), findings);
                    }
                })
                .checking(findings -> checkQuota(world, findings));
    }

    static void update(World world, Proposals out, AccessEntrySpec entry, Live live) {
        ResourceId id = entry.id();
        typeMismatch(world, entry, live).ifPresent(out::add);
        Ownership.retag(world, out, live, entry.tags());
        List<Change> changes =
                Change.all(Change.toward(settings(entry, live.fields().get(Field.TYPE)), live.fields()), Risk.GUARDED);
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
        AccessPolicies.propose(world, out, entry, live);
    }

    /** If the spec has no type, but has a username, a group or a policy that the live type cannot take, it means STANDARD. */
    static Optional<Finding> typeMismatch(World world, AccessEntrySpec entry, Live live) {
        String actual = live.fields().text(Field.TYPE);
        boolean needsStandard = entry.username() != null
                || !Json.listOrEmpty(entry.kubernetesGroups()).isEmpty()
                || (!Json.listOrEmpty(entry.accessPolicies()).isEmpty()
                        && actual.matches("EC2_LINUX|EC2_WINDOWS|FARGATE_LINUX"));
        String wanted = Objects.requireNonNullElse(entry.type(), needsStandard ? "STANDARD" : actual);
        if (wanted.equals(actual)) {
            return Optional.empty();
        }
        String fix = world.owns(live)
                        && AccessEntryKind.groupsUsing(world, entry.id()).isEmpty()
                ? "Take the entry out of the spec and approve its delete, then add it again."
                : "If " + actual
                        + " is right, declare that type alone. Otherwise run: aws eks delete-access-entry --cluster-name "
                        + world.cluster()
                        + " --principal-arn " + entry.principalArn()
                        + ", and apply again at once, as nodes with this role have no access in between.";
        return Optional.of(Finding.error(
                        "IMMUTABLE_FIELD",
                        entry.id(),
                        "EKS cannot change an entry's type from " + actual + " to " + wanted + ".",
                        fix)
                .at(Field.TYPE));
    }

    private static boolean forNodes(@Nullable String type) {
        return type != null && !type.equals("STANDARD");
    }

    /** EKS sets the username and the groups of an entry for nodes, and refuses any that are sent. */
    private static Fields settings(AccessEntrySpec entry, @Nullable String type) {
        if (forNodes(type)) {
            return Fields.NONE;
        }
        return Fields.builder()
                .put(Field.USERNAME, entry.username())
                .list(Field.GROUPS, entry.kubernetesGroups())
                .build();
    }

    private static void checkQuota(World world, Consumer<Finding> findings) {
        List<AccessEntrySpec> declared = world.spec().accessEntries();
        // The first test is cheap. It avoids counting all entries once for each new one.
        if (world.live().resources().size() + declared.size() > DEFAULT_QUOTA
                && world.live().all(ResourceKind.ACCESS).size()
                                + declared.stream()
                                        .filter(entry ->
                                                world.live().find(entry.id()).isEmpty())
                                        .count()
                        > DEFAULT_QUOTA) {
            findings.accept(Finding.warning(
                    "QUOTA",
                    world.spec().id(),
                    "This passes the default quota of " + DEFAULT_QUOTA + " access entries.",
                    "Check the account's quota in Service Quotas."));
        }
    }
}
