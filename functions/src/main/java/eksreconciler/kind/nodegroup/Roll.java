package eksreconciler.kind.nodegroup;

import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Need;
import eksreconciler.plan.Proposals;
import eksreconciler.plan.Risk;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Versions;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.ResourceKind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupVersionRequest;

/** The one roll that moves a group's Kubernetes version, AMI release and launch template version together. */
final class Roll {
    private final World world;
    private final NodegroupSpec group;
    private final Live live;
    private final Images images;
    private final KubernetesVersion cluster;
    private final KubernetesVersion current;

    Roll(World world, NodegroupSpec group, Live live) {
        this.world = world;
        this.group = group;
        this.live = live;
        images = new Images(world, group);
        cluster = world.live().version();
        current = live.version().orElse(cluster);
    }

    void propose(Proposals out) {
        KubernetesVersion declared = images.declaredVersion().orElse(current);
        KubernetesVersion target = live.customAmi() ? current : target(declared, out);
        Fields.Builder wanted = Fields.builder()
                .put(Field.TEMPLATE_VERSION, images.templateVersion(out::add).orElse(null));
        if (live.customAmi()) {
            refuseVersions(out);
        } else {
            wanted.put(Field.VERSION, target)
                    .put(Field.RELEASE, release(target, out::add).orElse(null));
        }
        List<Change> changes = Change.all(Change.toward(wanted.build(), live.fields()), Risk.DISRUPTIVE);
        // The control plane is about to be upgraded, and the group after it. That one roll then makes these changes
        // too.
        boolean rollsLater =
                (movesWithControlPlane() && (live.customAmi() || !hasFollowerThatCannotWait())) || canaryRollsLater();
        if (world.record(live.id()).attempts().partial()) {
            out.add(step(rollsLater && live.customAmi() ? List.of() : changes, target));
        } else if (!changes.isEmpty() && !rollsLater) {
            out.add(step(changes, target));
        }
    }

    private boolean movesWithControlPlane() {
        return current.equals(cluster)
                && images.declaredVersion().orElse(current).after(cluster)
                && world.finalVersion().after(cluster);
    }

    /** A new custom AMI always waits for the control plane, so the groups that roll after it must wait too. */
    private boolean canaryRollsLater() {
        Set<String> canaries = world.spec().canariesOf(group.name());
        return !canaries.isEmpty()
                && world.owned(ResourceKind.NODEGROUP).stream()
                        .filter(other -> other.customAmi()
                                && canaries.contains(world.nameOf(other).name()))
                        .flatMap(other -> world
                                .spec()
                                .nodegroup(world.nameOf(other).name())
                                .map(declared -> new Roll(world, declared, other))
                                .stream())
                        .anyMatch(canary -> canary.movesWithControlPlane()
                                && canary.images
                                        .templateVersion(finding -> {})
                                        .filter(version -> !version.equals(
                                                canary.live.fields().get(Field.TEMPLATE_VERSION)))
                                        .isPresent());
    }

    /** Whether a group that rolls after this one cannot wait for the control plane, so that this one cannot either. */
    private boolean hasFollowerThatCannotWait() {
        return world.spec().nodegroups().stream()
                .filter(follower -> world.spec().canariesOf(follower.name()).contains(group.name()))
                .anyMatch(follower -> world.owned(ResourceKind.NODEGROUP).stream()
                        .filter(other -> world.nameOf(other).equals(follower.id()))
                        .anyMatch(
                                other -> other.version().filter(cluster::after).isPresent()
                                        || (follower.version() != null
                                                && !follower.version().after(cluster))));
    }

    /** If the spec itself says CUSTOM, the offline rules have reported this already. */
    private void refuseVersions(Proposals out) {
        if (group.version() != null && !"CUSTOM".equals(group.amiType())) {
            out.add(TemplateCheck.notWithCustomAmi(group.id(), Field.VERSION));
        }
        if (group.releaseVersion() != null && !"CUSTOM".equals(group.amiType())) {
            out.add(TemplateCheck.notWithCustomAmi(group.id(), Field.RELEASE));
        }
    }

    /** EKS accepts only the cluster's version or the group's own. */
    private KubernetesVersion target(KubernetesVersion declared, Proposals out) {
        unreachable(declared).map(finding -> finding.at(Field.VERSION)).ifPresent(out::add);
        return cluster.after(current) && !cluster.after(declared) ? cluster : current;
    }

    private Optional<Finding> unreachable(KubernetesVersion declared) {
        if (declared.after(world.finalVersion())) {
            // If the spec has a top-level version, the offline rules have reported this already.
            return Optional.of(Finding.error(
                            "VERSION_AHEAD_OF_CLUSTER",
                            group.id(),
                            "Nodes cannot run " + declared + " under a control plane on " + cluster + ".",
                            "Set the spec's top-level version too."))
                    .filter(any -> world.spec().version() == null);
        }
        if (current.after(declared)) {
            return Optional.of(Finding.warning(
                    "NODEGROUP_AHEAD",
                    group.id(),
                    "It runs " + current + ", ahead of the spec's " + declared + ". It is never rolled back.",
                    "Raise the version in the spec."));
        }
        if (declared.after(current) && cluster.after(declared)) {
            String message = "It runs " + current + ", and EKS can move it only to the cluster's " + cluster
                    + ", not to " + declared + ".";
            String fix = "Set the version to \"" + cluster + "\".";
            return Optional.of(
                    group.version() == null
                            ? Finding.warning("VERSION_UNREACHABLE", group.id(), message, fix)
                            : Finding.error("VERSION_UNREACHABLE", group.id(), message, fix));
        }
        return Optional.empty();
    }

    /** A group that is already past what {@code latest} meant is left there. */
    private Optional<String> release(KubernetesVersion target, Consumer<Finding> findings) {
        boolean mayBeBehind = "latest".equals(group.releaseVersion()) && target.equals(current);
        return images.release(target, Optional.of(live), findings)
                .filter(release ->
                        !mayBeBehind || Versions.compare(release, live.fields().text(Field.RELEASE)) >= 0);
    }

    /** An omitted release means the newest and an omitted template version the default, so both are always spelled out. */
    private Step step(List<Change> changes, KubernetesVersion target) {
        Fields after = Change.apply(changes, Surge.without(world, group, live));
        boolean newestRelease =
                !target.equals(current) && release(target, finding -> {}).isEmpty();
        Optional<Need> force =
                Optional.of(Need.force(group.id(), live, changes)).filter(world::approved);
        UpdateNodegroupVersionRequest request = UpdateNodegroupVersionRequest.builder()
                .clusterName(world.cluster())
                .nodegroupName(live.id().name())
                .launchTemplate(RequestParts.launchTemplate(after))
                .version(live.customAmi() ? null : target.toString())
                .releaseVersion(live.customAmi() || newestRelease ? null : after.get(Field.RELEASE))
                .force(force.isPresent() ? true : null)
                .build();
        return Step.of(group.id(), live.id(), Action.ROLL, request, changes)
                .implying(Surge.noting(after)
                        .put(Field.VERSION, live.customAmi() ? cluster : null)
                        .put(Field.RELEASE, newestRelease ? Field.NEWEST_RELEASE : null)
                        .build())
                .needing(force)
                .affecting(after.number(Field.DESIRED_SIZE), atATime(after))
                .checking(findings -> RollCheck.check(world, group, live, after, findings))
                .checking(findings -> warnOfEmptyCanary(after, findings))
                .checking(findings -> force.ifPresent(need -> findings.accept(Finding.warning(
                        "FORCED_ROLL",
                        group.id(),
                        "Pods that a disruption budget protects are deleted after 15 minutes.",
                        "Leave the force approval out to honour budgets."))));
    }

    private void warnOfEmptyCanary(Fields after, Consumer<Finding> findings) {
        if (after.number(Field.DESIRED_SIZE) == 0
                && world.spec().nodegroups().stream()
                        .anyMatch(follower ->
                                Json.listOrEmpty(follower.rollAfter()).contains(group.name()))) {
            findings.accept(Finding.warning(
                    "EMPTY_CANARY",
                    group.id(),
                    "Other groups roll after this one, but it has no nodes, so its roll tests nothing.",
                    "Give it a minSize of at least 1."));
        }
    }

    private static int atATime(Fields fields) {
        int share = fields.number(Field.DESIRED_SIZE) * fields.number(Field.UPDATE_CONFIG + "maxUnavailablePercentage");
        return Math.max(1, Math.max(fields.number(Field.UPDATE_CONFIG + "maxUnavailable"), (share + 99) / 100));
    }
}
