package eksreconciler.kind.cluster;

import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Need;
import eksreconciler.plan.Proposals;
import eksreconciler.plan.RequestedChange;
import eksreconciler.plan.Risk;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Admins;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import software.amazon.awssdk.services.eks.model.UpdateClusterConfigRequest;

/** The authentication mode, which moves one way and one hop at a time. */
final class Authentication {
    private static final List<String> MODES = List.of("CONFIG_MAP", "API_AND_CONFIG_MAP", "API");

    /** Each role is one call to IAM, so the lookups end once this many are known to exist. */
    private static final int MOST_LISTED = 50;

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

    /** Of the entries that the approved plan said would keep access, those that are gone or whose role is. */
    static List<ResourceId> lostAccess(RequestedChange hop, World world) {
        List<ResourceId> lookedUp = hop.dependsOn().stream().limit(MOST_LISTED).toList();
        return hop.dependsOn().stream()
                .filter(entry -> world.settled(entry) && world.settled(hop.target()))
                .filter(entry -> world.live().find(entry).isEmpty()
                        ? world.consent().pending(entry).isEmpty()
                        : lookedUp.contains(entry) && world.principalGone(entry))
                .toList();
    }

    /** We cannot read aws-auth, so a person must confirm that the entries cover everyone in it who matters. */
    private static Step last(World world, Step hop) {
        Set<ResourceId> declared = world.spec().declared();
        List<Live> entries = world.live().all(ResourceKind.ACCESS).stream()
                .filter(entry -> !world.owns(entry) || declared.contains(entry.id()))
                .toList();
        Set<ResourceId> remaining = new TreeSet<>();
        world.spec().accessEntries().forEach(entry -> remaining.add(entry.id()));
        entries.forEach(entry -> remaining.add(entry.id()));
        remaining.stream()
                .limit(MOST_LISTED)
                .filter(world::principalGone)
                .toList()
                .forEach(remaining::remove);
        // The entries of node roles come and go with their groups.
        List<ResourceId> people = new ArrayList<>();
        for (Live entry : entries) {
            if (entry.fields().text(Field.TYPE).equals("STANDARD")) {
                if (people.size() < MOST_LISTED && world.principalGone(entry.id())) {
                    remaining.remove(entry.id());
                } else {
                    people.add(entry.id());
                }
            }
        }
        List<ResourceId> lost = world.consent().pending(hop.target()).stream()
                .flatMap(request -> lostAccess(request, world).stream())
                .toList();
        String why = (lost.isEmpty()
                        ? ""
                        : "Since this was approved, these entries or their roles were deleted: " + names(lost) + ". ")
                + "API mode turns off the aws-auth ConfigMap for good, and whoever is only in it loses access. These keep access: "
                + (remaining.isEmpty() ? "nobody that is declared" : names(remaining))
                + ". So do the roles of managed node groups and Fargate profiles.";

        Need need = new Need(
                Approval.Verb.DISABLE_AWS_AUTH,
                hop.id(),
                Need.identity(world.live().cluster()),
                why);
        return hop.needing(Optional.of(need)).dependingOn(people).checking(findings -> {
            if (world.live().all(ResourceKind.ACCESS).stream()
                    .noneMatch(entry -> Admins.includes(entry) && !world.principalGone(entry.id()))) {
                findings.accept(Finding.error(
                                "NO_CLUSTER_ADMIN",
                                hop.id(),
                                "In API mode, nobody would be able to administer the cluster.",
                                "Add an access entry for a role that exists, with AmazonEKSClusterAdminPolicy and the scope cluster.")
                        .at(Field.AUTHENTICATION_MODE));
            }
        });
    }

    private static String names(Collection<ResourceId> entries) {
        return Text.some(entries.stream().map(ResourceId::name).toList(), MOST_LISTED);
    }
}
