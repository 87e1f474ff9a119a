package eksreconciler.kind.cluster;

import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Need;
import eksreconciler.plan.Proposals;
import eksreconciler.plan.Risk;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Admins;
import eksreconciler.plan.live.Field;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.Text;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import software.amazon.awssdk.services.eks.model.UpdateClusterConfigRequest;

/** The authentication mode, which moves one way and one hop at a time. */
final class Authentication {
    private static final List<String> MODES = List.of("CONFIG_MAP", "API_AND_CONFIG_MAP", "API");

    private Authentication() {}

    static void propose(World world, Proposals out) {
        String declared = world.spec().authenticationMode();
        String live = world.live().authenticationMode();
        ResourceId id = world.spec().id();
        if (declared == null || declared.equals(live)) {
            return;
        }
        if (!MODES.contains(live) || MODES.indexOf(declared) < MODES.indexOf(live)) {
            out.add(Finding.error(
                            "AUTHENTICATION_MODE_BACKWARDS",
                            id,
                            "The cluster's authentication mode is " + live + ", and EKS cannot take it back to "
                                    + declared + ".",
                            "Set authenticationMode to " + live + ", or leave it out.")
                    .at(Field.AUTHENTICATION_MODE));
            return;
        }
        String next = MODES.get(MODES.indexOf(live) + 1);
        UpdateClusterConfigRequest request = UpdateClusterConfigRequest.builder()
                .name(id.name())
                .accessConfig(access -> access.authenticationMode(next))
                .build();
        Step hop = Step.of(
                id,
                id,
                Action.AUTHENTICATE,
                request,
                List.of(new Change(Field.AUTHENTICATION_MODE, live, next, Risk.GUARDED)));
        out.add(next.equals("API") ? last(world, hop) : hop);
    }

    /** We cannot read aws-auth, so a person must confirm that the entries cover everyone in it who matters. */
    private static Step last(World world, Step hop) {
        Set<ResourceId> declared = world.spec().declared();
        SortedSet<String> remaining = new TreeSet<>();
        world.spec().accessEntries().forEach(entry -> remaining.add(entry.principalArn()));
        world.live().all(ResourceKind.ACCESS).stream()
                .filter(entry -> !world.owns(entry) || declared.contains(entry.id()))
                .forEach(entry -> remaining.add(entry.id().name()));
        String why =
                "API mode turns off the aws-auth ConfigMap for good, and whoever is only in it loses access. These keep access: "
                        + (remaining.isEmpty() ? "nobody that is declared" : Text.some(remaining, 50))
                        + ". So do the roles of managed node groups and Fargate profiles.";
        Need need = new Need(
                Approval.Verb.DISABLE_AWS_AUTH,
                hop.id(),
                Need.identity(world.live().cluster()),
                why);
        return hop.needing(Optional.of(need)).checking(findings -> {
            if (world.live().all(ResourceKind.ACCESS).stream().noneMatch(Admins::includes)) {
                findings.accept(Finding.error(
                                "NO_CLUSTER_ADMIN",
                                hop.id(),
                                "In API mode, nobody would be able to administer the cluster.",
                                "Add an access entry with AmazonEKSClusterAdminPolicy and the scope cluster.")
                        .at(Field.AUTHENTICATION_MODE));
            }
        });
    }
}
