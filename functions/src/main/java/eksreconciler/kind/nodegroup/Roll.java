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
import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.NodegroupSpec;
import java.util.List;
import java.util.Optional;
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
        if (!live.customAmi()) {
            wanted.put(Field.VERSION, target);
            images.release(target, Optional.of(live), out::add)
                    .filter(release ->
                            !"latest".equals(group.releaseVersion()) || !target.equals(current) || !older(release))
                    .ifPresent(release -> wanted.put(Field.RELEASE, release));
        } else if (group.releaseVersion() != null) {
            out.add(Preflight.notWithCustomAmi(group.id(), Field.RELEASE));
        }
        List<Change> changes = Change.all(Change.toward(wanted.build(), live.fields()), Risk.DISRUPTIVE);

        // The control plane is about to move and the group with it, so one roll afterwards does for both.
        boolean rollsLater = current.equals(cluster)
                && declared.after(cluster)
                && world.finalVersion().after(cluster);
        if (world.record(live.id()).attempts().partial()) {
            out.add(step(rollsLater && live.customAmi() ? List.of() : changes, target));
        } else if (!changes.isEmpty() && !rollsLater) {
            out.add(step(changes, target));
        }
    }

    /** EKS accepts only the cluster's version or the group's own. */
    private KubernetesVersion target(KubernetesVersion declared, Proposals out) {
        if (declared.after(world.finalVersion())) {
            out.add(Preflight.aheadOfCluster(group.id(), declared, world.finalVersion()));
        } else if (current.after(declared)) {
            out.add(Finding.warning(
                            "NODEGROUP_AHEAD",
                            group.id(),
                            "It runs " + current + ", ahead of the spec's " + declared + ". It is never rolled back.",
                            "Raise the version in the spec.")
                    .at(Field.VERSION));
        } else if (declared.after(current) && cluster.after(declared)) {
            String message = "It runs " + current + ", and EKS can move it only to the cluster's " + cluster
                    + ", not to " + declared + ".";
            String fix = "Set the version to \"" + cluster + "\".";
            out.add((group.version() == null
                            ? Finding.warning("VERSION_UNREACHABLE", group.id(), message, fix)
                            : Finding.error("VERSION_UNREACHABLE", group.id(), message, fix))
                    .at(Field.VERSION));
        }
        return cluster.after(current) && !cluster.after(declared) ? cluster : current;
    }

    private boolean older(String release) {
        return Versions.compare(release, live.fields().text(Field.RELEASE)) < 0;
    }

    /** An omitted release means the newest and an omitted template version the default, so both are always spelled out. */
    private Step step(List<Change> changes, KubernetesVersion target) {
        Fields after = Change.apply(changes, live.fields());
        boolean newestRelease = !target.equals(current)
                && images.release(target, Optional.of(live), finding -> {}).isEmpty();
        Optional<Need> force = Optional.of(Need.force(group.id(), live)).filter(world::approved);
        UpdateNodegroupVersionRequest request = UpdateNodegroupVersionRequest.builder()
                .clusterName(world.cluster())
                .nodegroupName(live.id().name())
                .launchTemplate(Shapes.launchTemplate(after))
                .version(live.customAmi() ? null : target.toString())
                .releaseVersion(live.customAmi() || newestRelease ? null : after.get(Field.RELEASE))
                .force(force.isPresent() ? true : null)
                .build();
        int nodes = after.number(Field.DESIRED_SIZE);
        int percentage = after.number(Field.UPDATE_CONFIG + "maxUnavailablePercentage");
        int count = Shapes.withoutRivals(after, Declared.blocks(group)).number(Field.UPDATE_CONFIG + "maxUnavailable");
        return Step.of(group.id(), live.id(), Action.ROLL, request, changes)
                .implying(Fields.builder()
                        .put(Field.VERSION, live.customAmi() ? cluster : null)
                        .put(Field.RELEASE, newestRelease ? "(newest)" : null)
                        .build())
                .needing(force)
                .affecting(nodes, count > 0 ? count : Math.max(1, (nodes * percentage + 99) / 100))
                .checking(findings -> {
                    new Preflight(world, group, findings).roll(live, after, force.isPresent());
                    if (target.equals(current) && !live.customAmi() && older(after.text(Field.RELEASE))) {
                        findings.accept(Finding.error(
                                        "RELEASE_BACKWARDS",
                                        group.id(),
                                        "It runs the release " + live.fields().get(Field.RELEASE)
                                                + ", and EKS does not go back to " + after.get(Field.RELEASE) + ".",
                                        "Declare the release that it runs or a later one. To go back, add a group under a new name.")
                                .at(Field.RELEASE));
                    }
                });
    }
}
