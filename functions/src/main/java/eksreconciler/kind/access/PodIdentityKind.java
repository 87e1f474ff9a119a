package eksreconciler.kind.access;

import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Kind;
import eksreconciler.plan.Ownership;
import eksreconciler.plan.Proposals;
import eksreconciler.plan.Risk;
import eksreconciler.plan.RoleCheck;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.Finding;
import eksreconciler.spec.PodIdentitySpec;
import eksreconciler.spec.ResourceKind;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.CreatePodIdentityAssociationRequest;
import software.amazon.awssdk.services.eks.model.DeletePodIdentityAssociationRequest;
import software.amazon.awssdk.services.eks.model.UpdatePodIdentityAssociationRequest;

/** Pod identity associations that no add-on owns. */
public final class PodIdentityKind implements Kind {
    @Override
    public void propose(World world, Proposals out) {
        for (PodIdentitySpec declared : world.spec().podIdentityAssociations()) {
            Optional<Live> live = world.live().find(declared.id());
            if (live.isEmpty()) {
                out.add(create(world, declared));
            } else if (live.get().fields().has(Field.OWNING_ADDON)) {
                out.add(
                        Finding.error(
                                "OWNED_BY_ADDON",
                                declared.id(),
                                "This association belongs to the add-on "
                                        + live.get().fields().get(Field.OWNING_ADDON) + ".",
                                "Declare it under that add-on's podIdentityAssociations, or first apply the add-on without it."));
            } else if (world.owns(live.get())) {
                Ownership.retag(world, out, live.get(), declared.tags());
                update(world, declared, live.get()).ifPresent(out::add);
            } else {
                out.add(Ownership.adopt(world, live.get()));
            }
        }
        Ownership.drop(
                world,
                out,
                ResourceKind.PODIDENTITY,
                live -> DeletePodIdentityAssociationRequest.builder()
                        .clusterName(world.cluster())
                        .associationId(live.fields().get(Field.ASSOCIATION_ID))
                        .build(),
                (live, step) -> step);
    }

    private static Fields.Builder settings(PodIdentitySpec declared) {
        return Fields.builder()
                .put(Field.ROLE, declared.roleArn())
                .put(Field.TARGET_ROLE, targetRole(declared))
                .put(Field.NO_SESSION_TAGS, declared.disableSessionTags());
    }

    private static boolean clearsTargetRole(PodIdentitySpec declared) {
        return "".equals(declared.targetRoleArn());
    }

    private static @Nullable String targetRole(PodIdentitySpec declared) {
        return clearsTargetRole(declared) ? null : declared.targetRoleArn();
    }

    private static Step create(World world, PodIdentitySpec declared) {
        CreatePodIdentityAssociationRequest request = CreatePodIdentityAssociationRequest.builder()
                .clusterName(world.cluster())
                .namespace(declared.namespace())
                .serviceAccount(declared.serviceAccount())
                .roleArn(declared.roleArn())
                .targetRoleArn(targetRole(declared))
                .disableSessionTags(declared.disableSessionTags())
                .tags(Ownership.tags(world, declared.tags()))
                .build();
        List<Change> changes = Change.toward(
                settings(declared).family(Field.TAGS, declared.tags()).build(), Fields.NONE);
        return Step.of(declared.id(), declared.id(), Action.CREATE, request, changes)
                .with(Risk.GUARDED)
                .checking(
                        findings -> RoleCheck.forPods(world, declared.id(), Field.ROLE, declared.roleArn(), findings));
    }

    private static Optional<Step> update(World world, PodIdentitySpec declared, Live live) {
        List<Change> changes = Change.all(
                Change.within(
                        "",
                        settings(declared).build(),
                        live.fields(),
                        field -> field.equals(Field.TARGET_ROLE) && clearsTargetRole(declared)),
                Risk.GUARDED);
        if (changes.isEmpty()) {
            return Optional.empty();
        }
        Fields after = Change.apply(changes, live.fields());
        UpdatePodIdentityAssociationRequest request = UpdatePodIdentityAssociationRequest.builder()
                .clusterName(world.cluster())
                .associationId(after.get(Field.ASSOCIATION_ID))
                .roleArn(declared.roleArn())
                // An omitted target role would stay. An empty one removes it.
                .targetRoleArn(
                        live.fields().has(Field.TARGET_ROLE)
                                ? after.text(Field.TARGET_ROLE)
                                : after.get(Field.TARGET_ROLE))
                .disableSessionTags(Boolean.parseBoolean(after.get(Field.NO_SESSION_TAGS)))
                .policy(after.get(Field.SESSION_POLICY))
                .build();
        return Optional.of(Step.of(declared.id(), declared.id(), Action.UPDATE, request, changes)
                .checking(
                        findings -> RoleCheck.forPods(world, declared.id(), Field.ROLE, declared.roleArn(), findings)));
    }
}
